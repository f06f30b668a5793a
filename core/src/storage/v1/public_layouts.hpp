// Frozen. The order in which release 1 stored the members of the core's public structs. A member
// that was added later is not listed, and keeps its default.
#pragma once

#include "riposte/referee.hpp"
#include "storage/v1/decoder.hpp"

namespace riposte::storage::v1 {

RIPOSTE_V1_LAYOUT(Position, x, y, z)
RIPOSTE_V1_LAYOUT(GroundPoint, x, z)
RIPOSTE_V1_LAYOUT(Pose, at, yaw)
RIPOSTE_V1_LAYOUT(Moment, tick, fraction)
RIPOSTE_V1_LAYOUT(Wall, points, thickness, base, top, name)

RIPOSTE_V1_LAYOUT(Spawn, archetype, team, pose, npc, attributes)
RIPOSTE_V1_LAYOUT(Despawn, entity)
RIPOSTE_V1_LAYOUT(Walk, entity, direction)
RIPOSTE_V1_LAYOUT(Stride, entity, direction)
RIPOSTE_V1_LAYOUT(ClaimMove, entity, pose, heard)
RIPOSTE_V1_LAYOUT(Move, entity, pose)
RIPOSTE_V1_LAYOUT(Pardon, entity)
RIPOSTE_V1_LAYOUT(Accuse, entity, offence)
RIPOSTE_V1_LAYOUT(Route, entity, waypoints)
RIPOSTE_V1_LAYOUT(Attack, entity, target)
RIPOSTE_V1_LAYOUT(Cancel, entity)
RIPOSTE_V1_LAYOUT(Face, entity, yaw)
RIPOSTE_V1_LAYOUT(Guard, entity, raised)
RIPOSTE_V1_LAYOUT(Teleport, entity, pose)
RIPOSTE_V1_LAYOUT(SwitchCollider, entity, collider, on)
RIPOSTE_V1_LAYOUT(SetSkill, entity, skill, rank)
RIPOSTE_V1_LAYOUT(SetAttribute, entity, attribute, value)
RIPOSTE_V1_LAYOUT(SetHealth, entity, health)
RIPOSTE_V1_LAYOUT(SetResource, entity, resource, amount)
RIPOSTE_V1_LAYOUT(Rewind, claimed, round_trip, queueing, behind)
RIPOSTE_V1_LAYOUT(Cast, entity, skill, aim, sequence, rewind)
RIPOSTE_V1_LAYOUT(ClaimHits, entity, cast, targets, rewind)
RIPOSTE_V1_LAYOUT(DealDamage, entity, amount, type, source)
RIPOSTE_V1_LAYOUT(GiveHealing, entity, amount, source)
RIPOSTE_V1_LAYOUT(Revive, entity, pose, health)
RIPOSTE_V1_LAYOUT(SetTeam, entity, team)
RIPOSTE_V1_LAYOUT(SetCooldown, entity, skill, left)
RIPOSTE_V1_LAYOUT(GiveStatus, entity, status, duration, rank, source)
RIPOSTE_V1_LAYOUT(EndStatus, entity, status)
RIPOSTE_V1_LAYOUT(PoseCollider, entity, collider, pose)
RIPOSTE_V1_LAYOUT(Reveal, entity, team, duration)
RIPOSTE_V1_LAYOUT(SetWall, wall)
RIPOSTE_V1_LAYOUT(NewEpoch, epoch)

RIPOSTE_V1_LAYOUT(Spawned, entity, command)
RIPOSTE_V1_LAYOUT(Despawned, entity)
RIPOSTE_V1_LAYOUT(CommandRefused, command, reason)
RIPOSTE_V1_LAYOUT(CastId, caster, skill, sequence)
RIPOSTE_V1_LAYOUT(CastStarted, cast, aim, target, claimed, used)
RIPOSTE_V1_LAYOUT(CastRefused, cast, reason)
RIPOSTE_V1_LAYOUT(CastInterrupted, cast)
RIPOSTE_V1_LAYOUT(Hit, cast, victim, hurtbox, outcome, damage, health, absorbed, healing, critical,
                  status)
RIPOSTE_V1_LAYOUT(Died, entity, killer, skill, assists)
RIPOSTE_V1_LAYOUT(StatusChanged, entity, status, stacks)
RIPOSTE_V1_LAYOUT(LimitReached, cast, reason)
RIPOSTE_V1_LAYOUT(HitJudged, cast, target, refusal, miss)
RIPOSTE_V1_LAYOUT(Violation, entity, offence, excess, score)
RIPOSTE_V1_LAYOUT(Flagged, entity, alarm, offence, score)
RIPOSTE_V1_LAYOUT(Respawned, entity)
RIPOSTE_V1_LAYOUT(ColliderId, entity, index)
RIPOSTE_V1_LAYOUT(Contact, own, other, entered)

RIPOSTE_V1_LAYOUT(Circle, radius, inner_radius)
RIPOSTE_V1_LAYOUT(Sector, radius, angle, inner_radius)
RIPOSTE_V1_LAYOUT(Triangle, side, angle)
RIPOSTE_V1_LAYOUT(Rect, length, width)
RIPOSTE_V1_LAYOUT(Capsule, length, radius)
RIPOSTE_V1_LAYOUT(Corner, right, forward)
RIPOSTE_V1_LAYOUT(Polygon, points)
RIPOSTE_V1_LAYOUT(HeightBand, low, high)
RIPOSTE_V1_LAYOUT(Area, shape, at, yaw, height, pitch, test)
RIPOSTE_V1_LAYOUT(Cylinder, radius, height)
RIPOSTE_V1_LAYOUT(Box, x, y, z)

RIPOSTE_V1_LAYOUT(referee::Options, history, move_interval)
RIPOSTE_V1_LAYOUT(referee::Advance, time)
RIPOSTE_V1_LAYOUT(referee::Place, id, at, yaw, shape, team, time, teleport)
RIPOSTE_V1_LAYOUT(referee::Remove, id)
RIPOSTE_V1_LAYOUT(referee::Cooldown, key, duration)
RIPOSTE_V1_LAYOUT(referee::Checks, range, cooldown, max_rewind, enemies_only, walls, no_teleport)
RIPOSTE_V1_LAYOUT(referee::Question, area, time, targets, tolerance, caster, caster_time,
                  from_caster, checks)
RIPOSTE_V1_LAYOUT(referee::Target, id, decision, reason, margin, seen)
RIPOSTE_V1_LAYOUT(referee::Ruling, decision, reason, targets)

RIPOSTE_V1_VARIANT(AimedAt, std::monostate, Angle, Position, EntityId)
RIPOSTE_V1_VARIANT(Command, Spawn, Despawn, Walk, Stride, Route, Attack, Cancel, Face, Guard,
                   Teleport, SwitchCollider, SetSkill, SetAttribute, SetHealth, SetResource,
                   ClaimMove, Move, Pardon, Accuse, Cast, ClaimHits, DealDamage, GiveHealing,
                   Revive, SetTeam, SetCooldown, GiveStatus, EndStatus, PoseCollider, Reveal,
                   SetWall, NewEpoch)
RIPOSTE_V1_VARIANT(Event, Spawned, Despawned, CommandRefused, CastStarted, CastRefused,
                   CastInterrupted, Hit, Died, Respawned, Contact, StatusChanged, LimitReached,
                   HitJudged, Violation, Flagged)
RIPOSTE_V1_VARIANT(AreaShape, Circle, Sector, Triangle, Rect, Capsule, Polygon)
RIPOSTE_V1_VARIANT(BodyShape, Point, Cylinder, Box)
RIPOSTE_V1_VARIANT(referee::Call, referee::Advance, referee::Place, referee::Remove, SetWall,
                   referee::Question)

}  // namespace riposte::storage::v1
