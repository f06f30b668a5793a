#include "wire/events.hpp"

#include "riposte/v1/session.pb.h"
#include "text/text.hpp"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"

namespace riposte::wire {
namespace {

void write(const CastId& cast, v1::CastId& out) {
  out.set_caster(number(cast.caster));
  out.set_skill(number(cast.skill));
  out.set_sequence(cast.sequence);
}

void write(const Spawned& /*event*/, v1::Event& /*out*/) {}
void write(const Despawned& /*event*/, v1::Event& /*out*/) {}
void write(const ScriptFailed& /*event*/, v1::Event& /*out*/) {}
void write(const ScriptReported& /*event*/, v1::Event& /*out*/) {}
void write(const PropertyChanged& /*event*/, v1::Event& /*out*/) {}

void write(const MatchEnded& event, v1::Event& out) {
  out.mutable_match_ended()->set_winner(number(event.winner));
}

void write(const CommandRefused& event, v1::Event& out) {
  out.mutable_input_refused()->set_sequence(event.command);
  out.mutable_input_refused()->set_reason(static_cast<v1::Refusal>(event.reason));
}

void write(const CastStarted& event, v1::Event& out) {
  v1::CastStarted& started = *out.mutable_cast_started();
  write(event.cast, *started.mutable_cast());
  encode(event.aim, *started.mutable_aim());
  started.set_target(number(event.target));
  if (event.claimed) encode(*event.claimed, *started.mutable_claimed());
  if (event.used != Moment{}) encode(event.used, *started.mutable_used());
  started.set_pitch(event.pitch.count);
}

void write(const CastRefused& event, v1::Event& out) {
  write(event.cast, *out.mutable_cast_refused()->mutable_cast());
  out.mutable_cast_refused()->set_reason(static_cast<v1::Refusal>(event.reason));
}

void write(const CastInterrupted& event, v1::Event& out) {
  write(event.cast, *out.mutable_cast_interrupted()->mutable_cast());
}

void write(const Hit& event, v1::Event& out) {
  v1::Hit& hit = *out.mutable_hit();
  write(event.cast, *hit.mutable_cast());
  hit.set_victim(number(event.victim));
  hit.set_hurtbox(event.hurtbox);
  hit.set_outcome(static_cast<v1::Outcome>(event.outcome));
  hit.set_damage(event.damage.count);
  hit.set_health(event.health.count);
  hit.set_absorbed(event.absorbed.count);
  hit.set_healing(event.healing.count);
  hit.set_critical(event.critical);
  if (event.status) hit.set_status(number(*event.status));
  if (event.impact) encode(*event.impact, *hit.mutable_impact());
}

void write(const Died& event, v1::Event& out) {
  v1::Died& died = *out.mutable_died();
  died.set_entity(number(event.entity));
  died.set_killer(number(event.killer));
  died.set_skill(number(event.skill));
  for (const EntityId assist : event.assists) died.add_assists(number(assist));
}

void write(const StatusChanged& event, v1::Event& out) {
  v1::StatusChanged& changed = *out.mutable_status_changed();
  changed.set_entity(number(event.entity));
  changed.set_status(number(event.status));
  changed.set_stacks(event.stacks);
}

void write(const LimitReached& event, v1::Event& out) {
  write(event.cast, *out.mutable_limit_reached()->mutable_cast());
  out.mutable_limit_reached()->set_reason(static_cast<v1::Refusal>(event.reason));
}

void write(const HitJudged& event, v1::Event& out) {
  v1::HitJudged& judged = *out.mutable_hit_judged();
  write(event.cast, *judged.mutable_cast());
  judged.set_target(number(event.target));
  if (event.refusal) judged.set_refusal(static_cast<v1::Refusal>(*event.refusal));
  judged.set_miss(event.miss.count);
}

void write(const Violation& /*event*/, v1::Event& /*out*/) {}
void write(const Flagged& event, v1::Event& out) {
  out.mutable_flagged()->set_entity(number(event.entity));
}

void write(const Respawned& event, v1::Event& out) {
  out.mutable_respawned()->set_entity(number(event.entity));
}

void write(const Contact& event, v1::Event& out) {
  v1::Contact& contact = *out.mutable_contact();
  contact.set_entity(number(event.own.entity));
  contact.set_collider(event.own.index);
  contact.set_other(number(event.other.entity));
  contact.set_other_collider(event.other.index);
  contact.set_entered(event.entered);
}

void write(const PathPlanned& event, v1::Event& out) {
  v1::PathPlanned& planned = *out.mutable_path_planned();
  planned.set_entity(number(event.entity));
  planned.set_reaches(event.reaches);
  planned.set_partial(event.partial);
  for (const Position waypoint : event.waypoints) encode(waypoint, *planned.add_waypoints());
}

/// A crowd has hundreds of thousands a second, too many to go through protobuf's classes.
void append_hit(Writer& writer, const Hit& hit) {
  const auto put_hit = [&] {
    writer.put_nested(v1::Hit::kCastFieldNumber, [&] {
      writer.put(v1::CastId::kCasterFieldNumber, number(hit.cast.caster));
      writer.put(v1::CastId::kSkillFieldNumber, number(hit.cast.skill));
      writer.put(v1::CastId::kSequenceFieldNumber, hit.cast.sequence);
    });
    writer.put(v1::Hit::kVictimFieldNumber, number(hit.victim));
    writer.put(v1::Hit::kHurtboxFieldNumber, hit.hurtbox);
    writer.put(v1::Hit::kOutcomeFieldNumber, static_cast<std::uint64_t>(hit.outcome));
    writer.put(v1::Hit::kDamageFieldNumber, static_cast<std::uint64_t>(hit.damage.count));
    writer.put(v1::Hit::kHealthFieldNumber, static_cast<std::uint64_t>(hit.health.count));
    writer.put(v1::Hit::kAbsorbedFieldNumber, static_cast<std::uint64_t>(hit.absorbed.count));
    writer.put(v1::Hit::kHealingFieldNumber, static_cast<std::uint64_t>(hit.healing.count));
    writer.put(v1::Hit::kCriticalFieldNumber, hit.critical ? 1U : 0U);
    if (hit.status) writer.put_always(v1::Hit::kStatusFieldNumber, number(*hit.status));
    if (hit.impact) append_position(writer, v1::Hit::kImpactFieldNumber, *hit.impact);
  };
  writer.put_nested(v1::Update::kEventsFieldNumber,
                    [&] { writer.put_nested(v1::Event::kHitFieldNumber, put_hit); });
}

CastId read(const v1::CastId& cast) {
  return {EntityId{cast.caster()}, SkillId{cast.skill()}, cast.sequence()};
}

Event read(const v1::InputRefused& event) {
  return CommandRefused{event.sequence(), static_cast<Refusal>(event.reason())};
}

Event read(const v1::CastStarted& event) {
  return CastStarted{read(event.cast()),
                     decode(event.aim()),
                     EntityId{event.target()},
                     event.has_claimed() ? std::optional(decode(event.claimed())) : std::nullopt,
                     decode(event.used()),
                     Angle(event.pitch())};
}

Event read(const v1::CastRefused& event) {
  return CastRefused{read(event.cast()), static_cast<Refusal>(event.reason())};
}

Event read(const v1::CastInterrupted& event) { return CastInterrupted{read(event.cast())}; }

Event read(const v1::Hit& event) {
  return Hit{.cast = read(event.cast()),
             .victim = EntityId{event.victim()},
             .hurtbox = event.hurtbox(),
             .outcome = static_cast<Outcome>(event.outcome()),
             .damage = Health(event.damage()),
             .health = Health(event.health()),
             .absorbed = Health(event.absorbed()),
             .healing = Health(event.healing()),
             .critical = event.critical(),
             .status = event.has_status() ? std::optional(StatusId{event.status()}) : std::nullopt,
             .impact = event.has_impact() ? std::optional(decode(event.impact())) : std::nullopt};
}

Event read(const v1::Died& event) {
  Died died{EntityId{event.entity()}, EntityId{event.killer()}, SkillId{event.skill()}};
  for (const std::uint64_t assist : event.assists()) died.assists.push_back(EntityId{assist});
  return died;
}

Event read(const v1::StatusChanged& event) {
  return StatusChanged{EntityId{event.entity()}, StatusId{event.status()}, event.stacks()};
}

Event read(const v1::LimitReached& event) {
  return LimitReached{read(event.cast()), static_cast<Refusal>(event.reason())};
}

Event read(const v1::HitJudged& event) {
  const bool confirmed = event.refusal() == v1::REFUSAL_UNSPECIFIED;
  return HitJudged{read(event.cast()), EntityId{event.target()},
                   confirmed ? std::nullopt : std::optional(static_cast<Refusal>(event.refusal())),
                   Length(event.miss())};
}

Event read(const v1::PathPlanned& event) {
  PathPlanned planned{EntityId{event.entity()}, event.reaches(), event.partial()};
  for (const v1::Position& waypoint : event.waypoints())
    planned.waypoints.push_back(decode(waypoint));
  return planned;
}

Event read(const v1::Flagged& event) { return Flagged{EntityId{event.entity()}, Alarm::warn}; }

Event read(const v1::Respawned& event) { return Respawned{EntityId{event.entity()}}; }

Event read(const v1::Contact& event) {
  return Contact{{EntityId{event.entity()}, event.collider()},
                 {EntityId{event.other()}, event.other_collider()},
                 event.entered()};
}

}  // namespace

void encode(const Event& event, v1::Event& out) {
  out.Clear();
  std::visit([&](const auto& kind) { write(kind, out); }, event);
}

void append_event(Writer& out, const Event& event) {
  if (const auto* hit = std::get_if<Hit>(&event)) {
    append_hit(out, *hit);
    return;
  }
  static thread_local v1::Event message;
  encode(event, message);
  out.put_message(v1::Update::kEventsFieldNumber, message);
}

std::optional<Event> decode(const v1::Event& event) {
  switch (event.kind_case()) {
    case v1::Event::kInputRefused: return read(event.input_refused());
    case v1::Event::kCastStarted: return read(event.cast_started());
    case v1::Event::kCastRefused: return read(event.cast_refused());
    case v1::Event::kCastInterrupted: return read(event.cast_interrupted());
    case v1::Event::kHit: return read(event.hit());
    case v1::Event::kDied: return read(event.died());
    case v1::Event::kRespawned: return read(event.respawned());
    case v1::Event::kContact: return read(event.contact());
    case v1::Event::kStatusChanged: return read(event.status_changed());
    case v1::Event::kLimitReached: return read(event.limit_reached());
    case v1::Event::kHitJudged: return read(event.hit_judged());
    case v1::Event::kFlagged: return read(event.flagged());
    case v1::Event::kPathPlanned: return read(event.path_planned());
    case v1::Event::kMatchEnded: return MatchEnded{TeamId{event.match_ended().winner()}};
    case v1::Event::kMessage:
    case v1::Event::KIND_NOT_SET: break;
  }
  return std::nullopt;
}

std::string name_of(v1::Farewell::Reason reason) {
  if (!v1::Farewell::Reason_IsValid(reason)) return "unknown";
  return lower_case(v1::Farewell::Reason_Name(reason)).substr(std::string_view("reason_").size());
}

}  // namespace riposte::wire
