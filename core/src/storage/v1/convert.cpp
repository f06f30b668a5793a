// Turns a world of format 1 into today's records.
#include <algorithm>

#include "storage/v1/world.hpp"

namespace riposte::storage::v1 {
namespace {

/// Release 1 stored a value for each of its game's attributes. Those that were built in since come
/// after them, and keep their defaults.
AttributeValues every_attribute(const std::vector<double>& values) {
  AttributeValues attributes;
  for (std::uint32_t id = 0; id < values.size(); ++id)
    attributes.emplace_back(AttributeId{id}, values[id]);
  return attributes;
}

std::optional<EntityRecord> convert_entity(const Entity& old, Slot slot, const Game& game) {
  if (index_of(old.archetype) >= game.archetypes.size()) return std::nullopt;
  const std::vector<Pool>& pools = game[old.archetype].pools;
  if (old.pools.size() != pools.size() || old.skills.size() < game[old.archetype].skills.size())
    return std::nullopt;
  EntityRecord entity{
      .id = old.id,
      .slot = slot,
      .archetype = old.archetype,
      .team = old.team,
      .health = old.health,
      .pose = old.pose,
      .placed = old.placed,
      .displaced = old.displaced,
      .born = old.born,
      .colliders_on = old.colliders_on,
      .heading = old.heading,
      .remainder = {static_cast<std::int32_t>(old.remainder.x),
                    static_cast<std::int32_t>(old.remainder.z)},
      .saved_strides = old.saved_strides,
      .casting = old.casting == CastState{} ? std::nullopt : std::optional(old.casting),
      .skills = old.skills,
      .statuses = old.statuses,
      .attributes = every_attribute(old.base_attributes),
      .global_ready = old.global_ready,
      .queued = old.queued,
      .turning_to = old.turning_to,
      .route = {old.route.rbegin(), old.route.rend()},
      .forced_move = old.forced_move,
      .attack_order = old.attack_order,
      .npc = old.npc,
      .home = old.home,
      .respawns = old.respawns,
      .guard_held = old.guard_held,
      .parry_began = old.parry_began,
      .staggered_at = old.staggered_at,
      .staggered_until = old.staggered_until,
      .held_poses = old.held_poses,
      .move_budget = old.move_budget,
      .violations = old.violations};
  for (std::size_t i = 0; i < pools.size(); ++i)
    entity.resources.emplace_back(pools[i].resource, old.pools[i]);
  for (StatusInstance& held : entity.statuses) {
    if (held.ends) held.ends = std::min(*held.ends, last_unbounded_tick);
  }
  return entity;
}

GlobalsRecord convert_globals(const State& old) {
  GlobalsRecord globals{.tick = old.tick,
                        .random = old.random.state,
                        .last_entity = old.roster.last_id,
                        .last_hazard = old.last_hazard,
                        .vacant_slots = old.roster.vacant,
                        .triggered_casts = old.triggered_casts,
                        .zones = old.zones,
                        .projectiles = old.projectiles,
                        .revealed = old.revealed,
                        .named_walls = old.named_walls};
  for (const auto& [entity, attributes] : old.departed)
    globals.departed.push_back({entity, every_attribute(attributes)});
  return globals;
}

FrameRecord convert_scene(const Scene& old) {
  FrameRecord frame{.posed = old.posed, .slot_count = static_cast<Slot>(old.stances.size())};
  for (Slot slot = 0; slot < old.stances.size(); ++slot) {
    const Stance& stance = old.stances[slot];
    if (stance.id == EntityId::none) continue;
    frame.entities.push_back({slot, stance.id, stance.archetype, stance.path.second,
                              stance.path.first, stance.colliders_on, stance.guarding,
                              stance.invulnerable});
  }
  return frame;
}

std::optional<ColliderId> convert_collider(std::uint32_t bits, const Roster& roster) {
  constexpr std::uint32_t of_map = 1U << 30U;
  if ((bits & of_map) != 0) return ColliderId{EntityId::none, bits & ~of_map};
  if (bits >> 6U >= roster.slots.size()) return std::nullopt;
  return ColliderId{roster.slots[bits >> 6U].id, bits & 63U};
}

}  // namespace

std::optional<WorldRecord> convert(const World& world, const Game& game) {
  const State& state = world.state;
  if (state.tick < Tick{} || state.tick > last_tick || world.history.empty()) return std::nullopt;
  WorldRecord record{convert_globals(state)};
  for (Slot slot = 0; slot < state.roster.slots.size(); ++slot) {
    const Entity& old = state.roster.slots[slot];
    if (old.id == EntityId::none) continue;
    std::optional<EntityRecord> entity = convert_entity(old, slot, game);
    if (!entity) return std::nullopt;
    record.entities.push_back(std::move(*entity));
    record.past.assists.push_back({old.id, old.attackers.hits});
  }
  const std::int64_t ring = std::ssize(world.history);
  for (auto tick = std::max<std::int64_t>(state.tick.count - ring + 1, 0); tick <= state.tick.count;
       ++tick)
    record.past.frames.push_back(convert_scene(world.history[index_of(tick % ring)]));
  for (const std::uint64_t contact : world.contacts) {
    const auto first = convert_collider(static_cast<std::uint32_t>(contact >> 32U), state.roster);
    const auto second = convert_collider(static_cast<std::uint32_t>(contact), state.roster);
    if (!first || !second) return std::nullopt;
    record.past.contacts.emplace_back(*first, *second);
  }
  return record;
}

}  // namespace riposte::storage::v1
