#include "session/input_commands.hpp"

#include "wire/geometry.hpp"

namespace riposte {
namespace {

/// One that is out of sight is answered like one that does not exist.
EntityId in_sight(std::uint64_t unit, PlayerView view) {
  const Slot slot = view.snapshot.entities().slot_of(EntityId{unit});
  return view.interest.sees(slot, view.snapshot) ? EntityId{unit} : EntityId::none;
}

Route route_of(EntityId entity, const v1::Input::Route& message) {
  Route route{entity};
  for (const v1::GroundPoint& point : message.waypoints())
    route.waypoints.push_back(wire::decode(point));
  return route;
}

AimedAt aim_of(const v1::Cast& cast, PlayerView view) {
  switch (cast.aim_case()) {
    case v1::Cast::kYaw: return Angle(cast.yaw());
    case v1::Cast::kPoint: return wire::decode(cast.point());
    case v1::Cast::kUnit: return in_sight(cast.unit(), view);
    case v1::Cast::AIM_NOT_SET: break;
  }
  return {};
}

}  // namespace

void append_commands(const v1::Input& input, EntityId entity, PlayerView view, Rewind measured,
                     std::vector<Command>& commands) {
  const auto order = [&](Command command) { commands.push_back(std::move(command)); };
  if (input.cancel()) order(Cancel{entity});
  if (input.stride()) {
    order(Stride{entity, input.has_walk() ? std::optional(Angle(input.walk())) : std::nullopt,
                 input.jump(), input.dive()});
  } else if (input.jump()) {
    order(Jump{entity});
  }
  if (input.has_walk() && !input.stride()) order(Walk{entity, Angle(input.walk())});
  if (input.has_stand()) order(Walk{entity});
  if (input.has_claim()) {
    order(ClaimMove{entity, wire::decode(input.claim()),
                    input.acknowledged() == 0
                        ? std::nullopt
                        : std::optional(wire::tick_of(input.acknowledged()))});
  }
  if (input.has_route()) order(route_of(entity, input.route()));
  if (input.has_go_to()) order(GoTo{entity, wire::decode(input.go_to())});
  if (input.has_attack_move()) order(AttackMove{entity, {wire::decode(input.attack_move())}});
  if (input.has_attack()) order(Attack{entity, in_sight(input.attack(), view)});
  if (input.has_face()) order(Face{entity, Angle(input.face())});
  if (input.has_guard()) order(Guard{entity, input.guard()});

  const auto rewind_of = [&](const auto& message) {
    measured.claimed = wire::decode(message.shown());
    return message.has_shown() ? std::optional(measured) : std::nullopt;
  };
  if (input.has_cast())
    order(Cast{entity, SkillId{input.cast().skill()}, aim_of(input.cast(), view), input.sequence(),
               rewind_of(input.cast()), Angle(input.cast().pitch()),
               input.cast().has_then_yaw() ? std::optional(Angle(input.cast().then_yaw()))
                                           : std::nullopt});
  if (!input.has_hits()) return;
  ClaimHits claim{entity,
                  input.hits().cast() == 0 ? input.sequence() : input.hits().cast(),
                  {},
                  rewind_of(input.hits())};
  for (const std::uint64_t target : input.hits().targets())
    claim.targets.push_back(in_sight(target, view));
  order(std::move(claim));
}

}  // namespace riposte
