// Lists the fields of the core's public types, for hashing and storing them. A field that is added
// to a listed struct fails the build until it is listed too. Stored data names fields and
// alternatives by their places, so a new one must come last.
#pragma once

#include <concepts>
#include <tuple>
#include <type_traits>

#include "riposte/commands.hpp"
#include "riposte/events.hpp"

#define RIPOSTE_FIELDS(Type, ...)                           \
  template <class Value>                                    \
    requires std::same_as<std::remove_const_t<Value>, Type> \
  auto fields_of(Value& listed) {                           \
    auto& [__VA_ARGS__] = listed;                           \
    return std::tie(__VA_ARGS__);                           \
  }

namespace riposte {

RIPOSTE_FIELDS(Position, x, y, z)
RIPOSTE_FIELDS(GroundPoint, x, z)
RIPOSTE_FIELDS(Pose, at, yaw)
RIPOSTE_FIELDS(Moment, tick, fraction)
RIPOSTE_FIELDS(Wall, points, thickness, base, top, name)

RIPOSTE_FIELDS(Spawn, archetype, team, pose, npc, attributes)
RIPOSTE_FIELDS(Despawn, entity)
RIPOSTE_FIELDS(Walk, entity, direction)
RIPOSTE_FIELDS(Stride, entity, direction)
RIPOSTE_FIELDS(ClaimMove, entity, pose, heard)
RIPOSTE_FIELDS(Move, entity, pose)
RIPOSTE_FIELDS(Pardon, entity)
RIPOSTE_FIELDS(Accuse, entity, offence)
RIPOSTE_FIELDS(Route, entity, waypoints)
RIPOSTE_FIELDS(Attack, entity, target)
RIPOSTE_FIELDS(Cancel, entity)
RIPOSTE_FIELDS(Face, entity, yaw)
RIPOSTE_FIELDS(Guard, entity, raised)
RIPOSTE_FIELDS(Teleport, entity, pose)
RIPOSTE_FIELDS(SwitchCollider, entity, collider, on)
RIPOSTE_FIELDS(SetSkill, entity, skill, rank)
RIPOSTE_FIELDS(SetAttribute, entity, attribute, value)
RIPOSTE_FIELDS(SetHealth, entity, health)
RIPOSTE_FIELDS(SetResource, entity, resource, amount)
RIPOSTE_FIELDS(Rewind, claimed, round_trip, queueing, behind)
RIPOSTE_FIELDS(Cast, entity, skill, aim, sequence, rewind)
RIPOSTE_FIELDS(ClaimHits, entity, cast, targets, rewind)
RIPOSTE_FIELDS(DealDamage, entity, amount, type, source)
RIPOSTE_FIELDS(GiveHealing, entity, amount, source)
RIPOSTE_FIELDS(Revive, entity, pose, health)
RIPOSTE_FIELDS(SetTeam, entity, team)
RIPOSTE_FIELDS(SetCooldown, entity, skill, left)
RIPOSTE_FIELDS(GiveStatus, entity, status, duration, rank, source)
RIPOSTE_FIELDS(EndStatus, entity, status)
RIPOSTE_FIELDS(PoseCollider, entity, collider, pose)
RIPOSTE_FIELDS(Reveal, entity, team, duration)
RIPOSTE_FIELDS(SetWall, wall)
RIPOSTE_FIELDS(NewEpoch, epoch)

RIPOSTE_FIELDS(Spawned, entity, command)
RIPOSTE_FIELDS(Despawned, entity)
RIPOSTE_FIELDS(CommandRefused, command, reason)
RIPOSTE_FIELDS(CastId, caster, skill, sequence)
RIPOSTE_FIELDS(CastStarted, cast, aim, target, claimed, used)
RIPOSTE_FIELDS(CastRefused, cast, reason)
RIPOSTE_FIELDS(CastInterrupted, cast)
RIPOSTE_FIELDS(Hit, cast, victim, hurtbox, outcome, damage, health, absorbed, healing, critical,
               status)
RIPOSTE_FIELDS(Died, entity, killer, skill, assists)
RIPOSTE_FIELDS(StatusChanged, entity, status, stacks)
RIPOSTE_FIELDS(LimitReached, cast, reason)
RIPOSTE_FIELDS(HitJudged, cast, target, refusal, miss)
RIPOSTE_FIELDS(Violation, entity, offence, excess, score)
RIPOSTE_FIELDS(Flagged, entity, alarm, offence, score)
RIPOSTE_FIELDS(Respawned, entity)
RIPOSTE_FIELDS(ColliderId, entity, index)
RIPOSTE_FIELDS(Contact, own, other, entered)

}  // namespace riposte
