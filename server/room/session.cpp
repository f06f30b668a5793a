#include "room/session.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

/// One that is out of sight is answered like one that does not exist.
EntityId in_sight(std::uint64_t unit, const Viewer& viewer) {
  return viewer.sees(EntityId{unit}) ? EntityId{unit} : EntityId::none;
}

Route route_of(EntityId entity, const v1::Input::Route& message) {
  Route route{entity};
  for (const v1::GroundPoint& point : message.waypoints())
    route.waypoints.push_back(wire::decode(point));
  return route;
}

AimedAt aim_of(const v1::Cast& cast, const Viewer& viewer) {
  switch (cast.aim_case()) {
    case v1::Cast::kYaw: return Angle(cast.yaw());
    case v1::Cast::kPoint: return wire::decode(cast.point());
    case v1::Cast::kUnit: return in_sight(cast.unit(), viewer);
    case v1::Cast::AIM_NOT_SET: break;
  }
  return {};
}

}  // namespace

Session::Session(std::shared_ptr<Link> link, std::string name, Spawn spawn, wire::Deframer unread)
    : link_(std::move(link)),
      name_(std::move(name)),
      team_(spawn.team),
      deframer_(std::move(unread)),
      orders_{{spawn}} {}

std::optional<Dismissal> Session::receive(std::string_view bytes, Instant now,
                                          const SendTimes& sent) {
  deframer_.feed(bytes);
  while (const auto message = deframer_.next()) {
    if (auto dismissal = take(*message, now, sent)) return dismissal;
  }
  return deframer_.oversized() ? std::optional(oversized()) : std::nullopt;
}

std::optional<Dismissal> Session::take(std::string_view message, Instant now,
                                       const SendTimes& sent) {
  if (!allowance_.spend()) {
    return Dismissal{
        v1::Farewell::REASON_FLOODING,
        fmt::format("it sent more than the limit of {} messages a second", max_messages_a_second)};
  }
  static thread_local v1::ClientMessage parsed;
  if (!wire::parse(message, parsed)) return malformed("a message is not a ClientMessage");
  silence_ = {};
  switch (parsed.kind_case()) {
    case v1::ClientMessage::kHello: return malformed("it sent a second Hello");
    case v1::ClientMessage::KIND_NOT_SET:
      return malformed("a message holds nothing that this server knows");
    case v1::ClientMessage::kPing: ping_ = parsed.ping().token(); break;
    case v1::ClientMessage::kInput:
      parsed.mutable_input()->DiscardUnknownFields();
      return take(parsed.input(), now, sent);
  }
  return std::nullopt;
}

std::optional<Dismissal> Session::take(const v1::Input& input, Instant now, const SendTimes& sent) {
  if (input.sequence() <= last_received_) {
    ++replays_;
    return std::nullopt;
  }
  last_received_ = input.sequence();
  predicts_ |= input.stride() || input.has_claim();
  inputs_.push(input, now);
  const Tick acknowledged = wire::tick_of(input.acknowledged());
  if (const auto time = acknowledged > acknowledged_ ? sent.of(acknowledged) : std::nullopt) {
    acknowledged_ = acknowledged;
    round_trip_.add(now - *time);
  }
  return std::nullopt;
}

std::span<const Order> Session::take_orders(const World& world, Instant now) {
  // Inputs that came with the hello wait for the entity.
  if (entity_ == EntityId::none) return orders_;
  for (; replays_ > 0; --replays_) orders_.push_back({Accuse{entity_, Offence::replay}});
  static thread_local std::vector<InputQueue::Waiting> taken;
  if (std::exchange(stalled_, false)) orders_.push_back({Pardon{entity_}});
  inputs_.take(world.saved_strides(entity_), casting_, world.game().tick_rate, taken);
  for (auto& [input, arrived, skipped] : taken) {
    if (skipped) {
      input.clear_stride();
      if (input.has_walk()) input.clear_movement();
    }
    queue(input, std::chrono::ceil<Duration>(now - arrived));
    last_applied_ = input.sequence();
  }
  return orders_;
}

void Session::queue(const v1::Input& input, Duration queueing) {
  if (input.entity() != 0 && EntityId{input.entity()} != entity_) {
    refuse(input.sequence(), Refusal::unknown_entity);
    orders_.push_back({Accuse{entity_, Offence::authority}});
    return;
  }
  const auto order = [&](Command command) {
    orders_.push_back({std::move(command), input.sequence()});
  };
  if (input.cancel()) order(Cancel{entity_});
  if (input.stride())
    order(Stride{entity_, input.has_walk() ? std::optional(Angle(input.walk())) : std::nullopt});
  if (input.has_walk() && !input.stride()) order(Walk{entity_, Angle(input.walk())});
  if (input.has_stand()) order(Walk{entity_});
  if (input.has_claim()) {
    order(ClaimMove{entity_, wire::decode(input.claim()),
                    input.acknowledged() == 0
                        ? std::nullopt
                        : std::optional(wire::tick_of(input.acknowledged()))});
  }
  if (input.has_route()) order(route_of(entity_, input.route()));
  if (input.has_attack()) order(Attack{entity_, in_sight(input.attack(), viewer_)});
  if (input.has_face()) order(Face{entity_, Angle(input.face())});
  if (input.has_guard()) order(Guard{entity_, input.guard()});
  const auto rewind_of = [&](const auto& message) {
    return message.has_shown()
               ? std::optional(Rewind{wire::decode(message.shown()), round_trip_.bound(), queueing})
               : std::nullopt;
  };
  if (input.has_cast())
    order(Cast{entity_, SkillId{input.cast().skill()}, aim_of(input.cast(), viewer_),
               input.sequence(), rewind_of(input.cast())});
  if (!input.has_hits()) return;
  ClaimHits claim{entity_,
                  input.hits().cast() == 0 ? input.sequence() : input.hits().cast(),
                  {},
                  rewind_of(input.hits())};
  for (const std::uint64_t target : input.hits().targets())
    claim.targets.push_back(in_sight(target, viewer_));
  order(std::move(claim));
}

std::optional<Dismissal> Session::update(const Frame& frame, const Limits& limits,
                                         const Greeting& greeting) {
  if (kicked_)
    return Dismissal{v1::Farewell::REASON_CHEATING, "it broke the game's rules too often"};
  if (link_->backlog() > limits.max_backlog + greeting.size()) {
    return Dismissal{
        v1::Farewell::REASON_NOT_READING,
        fmt::format("it left more than {} bytes unread (--max-backlog)", limits.max_backlog)};
  }
  silence_ += Tick{1};
  if (silence_ > frame.world().game().ticks(limits.idle_timeout)) {
    return Dismissal{v1::Farewell::REASON_SILENT,
                     fmt::format("it sent nothing for {} (--idle-timeout)",
                                 format_duration(limits.idle_timeout))};
  }

  static thread_local std::string bytes;
  bytes.clear();
  if (viewer_.tick() == Tick{}) greeting.append_for(entity_, bytes);
  viewer_.update(frame, entity_, last_applied_, predicts_, refusals_, bytes);
  const EntityView* self = frame.find(entity_);
  casting_ = self != nullptr && self->casting;
  if (const auto token = std::exchange(ping_, std::nullopt)) {
    v1::ServerMessage message;
    message.mutable_pong()->set_token(*token);
    wire::append_frame(bytes, message);
  }
  link_->send(bytes);
  orders_.clear();
  refusals_.clear();
  return std::nullopt;
}

}  // namespace riposte
