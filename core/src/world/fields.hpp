// Lists the fields of every part of the state, for hashing it. A field that is added to one of
// these structs fails the build until it is listed here.
#pragma once

#include <concepts>
#include <tuple>
#include <type_traits>

#include "world/step.hpp"

#define RIPOSTE_FIELDS(Type, ...)                           \
  template <class Value>                                    \
    requires std::same_as<std::remove_const_t<Value>, Type> \
  auto fields_of(Value& value) {                            \
    auto& [__VA_ARGS__] = value;                            \
    return std::tie(__VA_ARGS__);                           \
  }

namespace riposte {

RIPOSTE_FIELDS(Position, x, y, z)
RIPOSTE_FIELDS(GroundPoint, x, z)
RIPOSTE_FIELDS(Pose, at, yaw)
RIPOSTE_FIELDS(Heading, x, z)
RIPOSTE_FIELDS(Remainder, x, z)
RIPOSTE_FIELDS(CastId, caster, skill, sequence)
RIPOSTE_FIELDS(Moment, tick, fraction)
RIPOSTE_FIELDS(Rewind, claimed, round_trip, queueing)
RIPOSTE_FIELDS(Cast, entity, skill, aim, sequence, rewind)
RIPOSTE_FIELDS(Beat, first, interval, times, active)
RIPOSTE_FIELDS(Timing, beats, recovers, ends)
RIPOSTE_FIELDS(Source, cast, team, rank, depth, began)
RIPOSTE_FIELDS(Touch, victim, strike, hitbox, last_held)
RIPOSTE_FIELDS(Casting, under_way, source, aim, target, timing, touches, paid, owed, lag)
RIPOSTE_FIELDS(OpenZone, id, source, strike, aim, follows, sizes, beat)
RIPOSTE_FIELDS(Flight, id, source, strike, at, from, to, along, flown, range, speed, radius, pierce,
               homing, victims, lag)
RIPOSTE_FIELDS(Held, status, source, stacks, ends, next_pulse, pulse, reacts_from, slow, shield,
               amounts)
RIPOSTE_FIELDS(Glide, to, left, own)
RIPOSTE_FIELDS(Pursuit, target, skill, chases)
RIPOSTE_FIELDS(Learnt, rank, spent, recharges, period)
RIPOSTE_FIELDS(Queued, cast, expires, tried)
RIPOSTE_FIELDS(Attacker, entity, last_hit)
RIPOSTE_FIELDS(Leeway, ground, up, down)
RIPOSTE_FIELDS(Suspicion, score, as_of, sounded)
RIPOSTE_FIELDS(Posed, collider, pose)
RIPOSTE_FIELDS(Entity, id, archetype, team, health, pose, pose_before, placed, heading, remainder,
               turning_to, route, strides, saved_strides, leeway, displaced, glide, colliders_on,
               posed, speed, traits, tags, attributes, unsettled, base_attributes, statuses, pools,
               staggered_at, staggered_until, guard_held, parry_began, attackers, born, respawns,
               home, casting, skills, global_ready, queued, pursuit, npc, suspicion)
RIPOSTE_FIELDS(Random, state)
RIPOSTE_FIELDS(Roster::Listing, id, slot)
inline auto fields_of(const Roster& roster) { return roster.fields(); }
RIPOSTE_FIELDS(Departed, entity, attributes)
RIPOSTE_FIELDS(State, tick, random, roster, echoes, zones, flights, last_hazard, departed)

}  // namespace riposte
