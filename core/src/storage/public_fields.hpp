// The tags of the core's commands and events, and of their parts.
#pragma once

#include "riposte/commands.hpp"
#include "riposte/events.hpp"
#include "storage/schema.hpp"

namespace riposte {

RIPOSTE_FIELDS(Position, (1, x), (2, y), (3, z))
RIPOSTE_FIELDS(GroundPoint, (1, x), (2, z))
RIPOSTE_FIELDS(Pose, (1, at), (2, yaw))
RIPOSTE_FIELDS(Moment, (1, tick), (2, fraction))
RIPOSTE_FIELDS(Wall, (1, points), (2, thickness), (3, base), (4, top), (5, name))

RIPOSTE_FIELDS(Spawn, (1, archetype), (2, team), (3, pose), (4, npc), (5, attributes))
RIPOSTE_FIELDS(Despawn, (1, entity))
RIPOSTE_FIELDS(Walk, (1, entity), (2, direction))
RIPOSTE_FIELDS(Stride, (1, entity), (2, direction))
RIPOSTE_FIELDS(ClaimMove, (1, entity), (2, pose), (3, heard))
RIPOSTE_FIELDS(Move, (1, entity), (2, pose))
RIPOSTE_FIELDS(Pardon, (1, entity))
RIPOSTE_FIELDS(Accuse, (1, entity), (2, offence))
RIPOSTE_FIELDS(Route, (1, entity), (2, waypoints))
RIPOSTE_FIELDS(Attack, (1, entity), (2, target))
RIPOSTE_FIELDS(Cancel, (1, entity))
RIPOSTE_FIELDS(Face, (1, entity), (2, yaw))
RIPOSTE_FIELDS(Guard, (1, entity), (2, raised))
RIPOSTE_FIELDS(Teleport, (1, entity), (2, pose))
RIPOSTE_FIELDS(SwitchCollider, (1, entity), (2, collider), (3, on))
RIPOSTE_FIELDS(SetSkill, (1, entity), (2, skill), (3, rank))
RIPOSTE_FIELDS(SetAttribute, (1, entity), (2, attribute), (3, value))
RIPOSTE_FIELDS(SetHealth, (1, entity), (2, health))
RIPOSTE_FIELDS(SetResource, (1, entity), (2, resource), (3, amount))
RIPOSTE_FIELDS(Rewind, (1, claimed), (2, round_trip), (3, queueing), (4, behind))
RIPOSTE_FIELDS(Cast, (1, entity), (2, skill), (3, aim), (4, sequence), (5, rewind))
RIPOSTE_FIELDS(ClaimHits, (1, entity), (2, cast), (3, targets), (4, rewind))
RIPOSTE_FIELDS(DealDamage, (1, entity), (2, amount), (3, type), (4, source))
RIPOSTE_FIELDS(GiveHealing, (1, entity), (2, amount), (3, source))
RIPOSTE_FIELDS(Revive, (1, entity), (2, pose), (3, health))
RIPOSTE_FIELDS(SetTeam, (1, entity), (2, team))
RIPOSTE_FIELDS(SetCooldown, (1, entity), (2, skill), (3, left))
RIPOSTE_FIELDS(GiveStatus, (1, entity), (2, status), (3, duration), (4, rank), (5, source))
RIPOSTE_FIELDS(EndStatus, (1, entity), (2, status))
RIPOSTE_FIELDS(PoseCollider, (1, entity), (2, collider), (3, pose))
RIPOSTE_FIELDS(Reveal, (1, entity), (2, team), (3, duration))
RIPOSTE_FIELDS(SetWall, (1, wall))
RIPOSTE_FIELDS(NewEpoch, (1, epoch))

RIPOSTE_FIELDS(Spawned, (1, entity), (2, command))
RIPOSTE_FIELDS(Despawned, (1, entity))
RIPOSTE_FIELDS(CommandRefused, (1, command), (2, reason))
RIPOSTE_FIELDS(CastId, (1, caster), (2, skill), (3, sequence))
RIPOSTE_FIELDS(CastStarted, (1, cast), (2, aim), (3, target), (4, claimed), (5, used))
RIPOSTE_FIELDS(CastRefused, (1, cast), (2, reason))
RIPOSTE_FIELDS(CastInterrupted, (1, cast))
RIPOSTE_FIELDS(Hit, (1, cast), (2, victim), (3, hurtbox), (4, outcome), (5, damage), (6, health),
               (7, absorbed), (8, healing), (9, critical), (10, status))
RIPOSTE_FIELDS(Died, (1, entity), (2, killer), (3, skill), (4, assists))
RIPOSTE_FIELDS(StatusChanged, (1, entity), (2, status), (3, stacks))
RIPOSTE_FIELDS(LimitReached, (1, cast), (2, reason))
RIPOSTE_FIELDS(HitJudged, (1, cast), (2, target), (3, refusal), (4, miss))
RIPOSTE_FIELDS(Violation, (1, entity), (2, offence), (3, excess), (4, score))
RIPOSTE_FIELDS(Flagged, (1, entity), (2, alarm), (3, offence), (4, score))
RIPOSTE_FIELDS(Respawned, (1, entity))
RIPOSTE_FIELDS(ColliderId, (1, entity), (2, index))
RIPOSTE_FIELDS(Contact, (1, own), (2, other), (3, entered))

}  // namespace riposte
