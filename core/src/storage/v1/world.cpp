#include "storage/v1/world.hpp"

#include "storage/v1/public_layouts.hpp"

namespace riposte::storage::v1 {

RIPOSTE_V1_LAYOUT(Heading, x, z)
RIPOSTE_V1_LAYOUT(Remainder, x, z)
RIPOSTE_V1_LAYOUT(StrikeWindow, first, interval, times, active)
RIPOSTE_V1_LAYOUT(Timing, windows, recovers, ends)
RIPOSTE_V1_LAYOUT(Source, cast, team, rank, depth, began)
RIPOSTE_V1_LAYOUT(Touch, victim, strike, hitbox, last_held)
RIPOSTE_V1_LAYOUT(CastState, under_way, source, aim, target, timing, touches, paid, owed, lag)
RIPOSTE_V1_LAYOUT(ZoneState, id, source, strike, aim, follows, sizes, window)
RIPOSTE_V1_LAYOUT(ProjectileState, id, source, strike, at, from, to, along, flown, range, speed,
                  radius, pierce, homing, victims, lag)
RIPOSTE_V1_LAYOUT(StatusInstance, status, source, stacks, ends, next_pulse, pulse, reacts_from,
                  slow, shield, amounts)
RIPOSTE_V1_LAYOUT(ForcedMove, to, left, own)
RIPOSTE_V1_LAYOUT(AttackOrder, target, skill, chases)
RIPOSTE_V1_LAYOUT(SkillSlot, skill, rank, spent, recharges, period)
RIPOSTE_V1_LAYOUT(QueuedCast, cast, expires, tried)
RIPOSTE_V1_LAYOUT(Attacker, entity, hit)
RIPOSTE_V1_LAYOUT(MoveBudget, ground, up, down)
RIPOSTE_V1_LAYOUT(ViolationScore, score, as_of, sounded)
RIPOSTE_V1_LAYOUT(ColliderPose, collider, pose)
RIPOSTE_V1_LAYOUT(Revealed, entity, team, ends)

RIPOSTE_V1_LAYOUT(Attackers, hits, room)
RIPOSTE_V1_LAYOUT(Entity, id, archetype, team, health, placed, pose, pose_before, colliders_on,
                  staggered_until, guard_held, npc, unsettled, speed, traits, tags, saved_strides,
                  heading, remainder, turning_to, forced_move, strides, route, attack_order,
                  respawns, held_poses, posed, statuses, pools, attributes, attackers, skills,
                  global_ready, queued, casting, base_attributes, move_budget, displaced,
                  staggered_at, parry_began, born, home, violations)
RIPOSTE_V1_LAYOUT(Roster, slots, by_id, vacant, removed, last_id)
RIPOSTE_V1_LAYOUT(Random, state)
RIPOSTE_V1_LAYOUT(State, tick, random, roster, triggered_casts, zones, projectiles, last_hazard,
                  departed, revealed, named_walls)
RIPOSTE_V1_LAYOUT(Stance, id, archetype, path, colliders_on, guarding, invulnerable)
RIPOSTE_V1_LAYOUT(Scene, stances, posed)
RIPOSTE_V1_LAYOUT(World, state, history, contacts)

std::optional<World> decode_world(std::string_view bytes) {
  World world;
  Decoder decoder(bytes);
  if (!decoder.get(world) || !decoder.at_end()) return std::nullopt;
  return world;
}

}  // namespace riposte::storage::v1
