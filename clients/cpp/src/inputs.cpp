#include "inputs.hpp"

#include "base/match.hpp"
#include "wire/geometry.hpp"

namespace riposte::client {
namespace {

void encode_cast(const CastOrder& order, v1::Cast& out) {
  out.set_skill(wire::number(order.skill));
  out.set_pitch(order.pitch.count);
  if (order.then_yaw) out.set_then_yaw(order.then_yaw->count);
  match(
      order.aim, [](std::monostate) {}, [&](Angle yaw) { out.set_yaw(yaw.count); },
      [&](Position point) { wire::encode(point, *out.mutable_point()); },
      [&](EntityId unit) { out.set_unit(wire::number(unit)); });
}

}  // namespace

void encode(const Input& input, v1::Input& out) {
  match(
      input.walk, [](std::monostate) {}, [&](Angle yaw) { out.set_walk(yaw.count); },
      [&](Stand) { out.mutable_stand(); },
      [&](const Waypoints& waypoints) {
        v1::Input::Route& route = *out.mutable_route();
        for (const GroundPoint point : waypoints) wire::encode(point, *route.add_waypoints());
      },
      [&](EntityId unit) { out.set_attack(wire::number(unit)); },
      [&](Pose pose) { wire::encode(pose, *out.mutable_claim()); },
      [&](Destination place) {
        wire::encode(place.at, place.fights ? *out.mutable_attack_move() : *out.mutable_go_to());
      });
  if (input.hits) {
    out.mutable_hits()->set_cast(input.hits->cast);
    for (const EntityId target : input.hits->targets)
      out.mutable_hits()->add_targets(wire::number(target));
  }
  if (input.message) out.set_message(*input.message);
  out.set_entity(wire::number(input.summon));
  out.set_cancel(input.cancel);
  out.set_jump(input.jump);
  out.set_dive(input.dive);
  if (input.face) out.set_face(input.face->count);
  if (input.guard) out.set_guard(*input.guard);
  if (input.cast) encode_cast(*input.cast, *out.mutable_cast());
}

}  // namespace riposte::client
