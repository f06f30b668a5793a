// The tags of a stored world. Those that most entities have are below 16, and take one byte.
#pragma once

#include "storage/public_fields.hpp"
#include "storage/world_record.hpp"

namespace riposte {

RIPOSTE_FIELDS(Heading, (1, x), (2, z))
RIPOSTE_FIELDS(Remainder, (1, x), (2, z))
RIPOSTE_FIELDS(StrikeWindow, (1, first), (2, interval), (3, times), (4, active), (5, excess))
RIPOSTE_FIELDS(Timing, (1, windows), (2, recovers), (3, ends))
RIPOSTE_FIELDS(Source, (1, cast), (2, team), (3, rank), (4, depth), (5, began), (6, record))
RIPOSTE_FIELDS(CastRecord, (1, cast), (2, rank), (3, origin), (4, aim), (5, target), (6, began),
               (7, released), (8, move_order), (9, variables))
RIPOSTE_FIELDS(Touch, (1, victim), (2, strike), (3, hitbox), (4, last_held))
RIPOSTE_FIELDS(CastState, (1, under_way), (2, source), (3, aim), (4, target), (5, timing),
               (6, touches), (7, paid), (8, owed), (9, lag), (10, pitch))
RIPOSTE_FIELDS(ZoneState, (1, id), (2, source), (3, strike), (4, aim), (5, follows), (6, sizes),
               (7, window), (8, pitch))
RIPOSTE_FIELDS(ProjectileState, (1, id), (2, source), (3, strike), (4, at), (5, from), (6, to),
               (7, along), (8, flown), (9, range), (10, speed), (11, radius), (12, pierce),
               (13, homing), (14, victims), (15, lag), (16, spared))
RIPOSTE_FIELDS(StatusExtras, (1, serial), (2, variables), (3, tether), (4, anchor), (5, fade),
               (6, share), (7, evasion), (8, strength))
RIPOSTE_FIELDS(StatusInstance, (1, status), (2, source), (3, stacks), (4, ends), (5, next_pulse),
               (6, pulse), (7, reacts_from), (8, slow), (9, shield), (10, amounts), (11, excess),
               (12, owed), (13, extras))
RIPOSTE_FIELDS(ForcedMove, (1, to), (2, left), (3, own), (4, pull), (5, blink), (6, rebounds))
RIPOSTE_FIELDS(Waypoint, (1, at), (2, leap))
RIPOSTE_FIELDS(Journey, (1, waypoints), (2, asked), (3, purpose), (4, goal), (5, reaches),
               (6, unfinished), (7, nearest), (8, stalled), (9, retries), (10, in_vain),
               (11, jammed_until))
RIPOSTE_FIELDS(Fall, (1, rise), (2, patience), (3, loose))
RIPOSTE_FIELDS(Sidestep, (1, side), (2, until))
RIPOSTE_FIELDS(Airtime, (1, peak), (2, since), (3, momentum), (4, momentum_ends))
RIPOSTE_FIELDS(AttackOrder, (1, target), (2, skill), (3, chases), (4, distant))
RIPOSTE_FIELDS(SkillSlot, (1, skill), (2, rank), (3, spent), (4, recharges), (5, period), (6, owed))
RIPOSTE_FIELDS(QueuedCast, (1, cast), (2, expires), (3, tried))
RIPOSTE_FIELDS(Attacker, (1, entity), (2, hit))
RIPOSTE_FIELDS(MoveBudget, (1, ground), (2, up), (3, down))
RIPOSTE_FIELDS(ViolationScore, (1, score), (2, as_of), (3, sounded))
RIPOSTE_FIELDS(ColliderPose, (1, collider), (2, pose))
RIPOSTE_FIELDS(Revealed, (1, entity), (2, team), (3, ends))
RIPOSTE_FIELDS(Fractions, (1, damage), (2, healing))
RIPOSTE_FIELDS(Rebound, (1, to), (2, left))
RIPOSTE_FIELDS(Tenure, (1, by_game), (2, owner), (3, skill), (4, commandable), (5, copy),
               (6, leaves), (7, decays))
RIPOSTE_FIELDS(Threat, (1, enemy), (2, amount))
RIPOSTE_FIELDS(March, (1, waypoints), (2, patrols))
RIPOSTE_FIELDS(NpcMemory, (1, march), (2, next), (3, anchor), (4, threat), (5, engaged),
               (6, withdrawing), (7, taken_over), (8, ordered), (9, heading_on))
RIPOSTE_FIELDS(OwnRelation, (1, other), (2, stance))
RIPOSTE_FIELDS(Affiliation, (1, groups), (2, relations))
RIPOSTE_FIELDS(GroupRelation, (1, first), (2, second), (3, stance))
RIPOSTE_FIELDS(EntityExtras, (1, variables), (2, own_team), (3, rebound), (4, affiliation))
RIPOSTE_FIELDS(PendingSpawn, (1, spawn), (2, source), (3, commandable), (4, most), (5, health),
               (6, skills), (7, statuses), (8, variables), (9, march))
RIPOSTE_FIELDS(ScheduledCommand, (1, command), (2, handler))
RIPOSTE_FIELDS(ScriptTimer, (1, due), (2, source), (3, value))
RIPOSTE_FIELDS(ScriptState, (1, variables), (2, timers), (3, commands), (4, winner))

namespace storage {

RIPOSTE_FIELDS(EntityRecord, (1, id), (2, slot), (3, archetype), (4, team), (5, health), (6, pose),
               (7, placed), (8, displaced), (9, born), (10, colliders_on), (11, heading),
               (12, remainder), (13, saved_strides), (14, casting), (15, skills), (16, statuses),
               (17, attributes), (18, resources), (19, global_ready), (20, queued),
               (21, turning_to), (22, route), (23, forced_move), (24, attack_order), (25, npc),
               (26, home), (27, respawns), (28, guard_held), (29, parry_began), (30, staggered_at),
               (31, staggered_until), (32, held_poses), (33, move_budget), (34, violations),
               (35, journey), (36, fall), (37, sidestep), (38, airtime), (39, fractions),
               (40, tenure), (41, memory), (42, extras))
RIPOSTE_FIELDS(DepartedRecord, (1, entity), (2, attributes), (3, owner), (4, affiliation))
RIPOSTE_FIELDS(GlobalsRecord, (1, tick), (2, random), (3, last_entity), (4, last_hazard),
               (5, vacant_slots), (6, triggered_casts), (7, zones), (8, projectiles), (9, departed),
               (10, revealed), (11, named_walls), (12, wall_changes), (13, pending_spawns),
               (14, cast_records), (15, last_serial), (16, scripts), (17, group_relations))
RIPOSTE_FIELDS(PoseRecord, (1, slot), (2, id), (3, archetype), (4, to), (5, from),
               (6, colliders_on), (7, guarding), (8, invulnerable))
RIPOSTE_FIELDS(FrameRecord, (1, entities), (2, posed), (3, slot_count))
RIPOSTE_FIELDS(AttackersRecord, (1, victim), (2, attackers))
RIPOSTE_FIELDS(PastRecord, (1, frames), (2, contacts), (3, assists))
RIPOSTE_FIELDS(WorldRecord, (1, globals), (2, entities), (3, past))

}  // namespace storage
}  // namespace riposte
