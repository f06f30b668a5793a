// Builds a world's state from its records, and works out again what they leave out.
#include <algorithm>

#include "rules/rewind.hpp"
#include "storage/capture.hpp"
#include "systems/casts/kit.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte::storage {
namespace {

void restore_kit(const EntityRecord& record, const Rules& rules, Entity& entity) {
  const Archetype& archetype = (*rules.game)[record.archetype];
  for (const KnownSkill& known : archetype.skills)
    entity.skills.push_back({known.skill, known.rank});
  for (const SkillSlot& changed : record.skills) {
    SkillSlot* given = find_skill(entity, changed.skill);
    (given != nullptr ? *given : entity.skills.emplace_back()) = changed;
  }
  for (const Pool& pool : archetype.pools) {
    const auto stored = std::ranges::find(record.resources, pool.resource,
                                          [](const auto& resource) { return resource.first; });
    entity.pools.push_back(stored == record.resources.end() ? 0 : stored->second);
  }
  fill_base_attributes(archetype, rules.usual, entity.base_attributes);
  for (const auto& [attribute, value] : record.attributes)
    entity.base_attributes[index_of(attribute)] = value;
}

Entity restore_entity(const EntityRecord& record, const Rules& rules) {
  Entity entity{.id = record.id,
                .archetype = record.archetype,
                .team = record.team,
                .health = record.health,
                .placed = record.placed,
                .pose = record.pose,
                .pose_before = record.pose,
                .colliders_on = record.colliders_on,
                .staggered_until = record.staggered_until,
                .guard_held = record.guard_held,
                .npc = record.npc,
                .saved_strides = record.saved_strides,
                .heading = record.heading,
                .remainder = record.remainder,
                .turning_to = record.turning_to,
                .forced_move = record.forced_move,
                .route = {record.route.rbegin(), record.route.rend()},
                .attack_order = record.attack_order,
                .respawns = record.respawns,
                .held_poses = record.held_poses,
                .statuses = record.statuses,
                .global_ready = record.global_ready,
                .queued = record.queued,
                .casting = record.casting.value_or(CastState{}),
                .move_budget = record.move_budget,
                .displaced = record.displaced,
                .staggered_at = record.staggered_at,
                .parry_began = record.parry_began,
                .born = record.born,
                .home = record.home,
                .violations = record.violations};
  restore_kit(record, rules, entity);
  apply_statuses(entity, *rules.game);
  return entity;
}

State restore_state(const WorldRecord& world, const Rules& rules) {
  const GlobalsRecord& globals = world.globals;
  std::vector<Entity> slots(world.entities.size() + globals.vacant_slots.size());
  for (const EntityRecord& record : world.entities)
    slots[record.slot] = restore_entity(record, rules);
  State state{.tick = globals.tick,
              .random = {globals.random},
              .entities = EntityTable(std::move(slots), globals.vacant_slots, globals.last_entity),
              .triggered_casts = globals.triggered_casts,
              .zones = globals.zones,
              .projectiles = globals.projectiles,
              .last_hazard = static_cast<std::uint64_t>(globals.last_hazard),
              .revealed = globals.revealed,
              .named_walls = globals.named_walls};
  for (const DepartedRecord& record : globals.departed) {
    Departed& gone = state.departed.emplace_back(Departed{record.entity, rules.usual});
    for (const auto& [attribute, value] : record.attributes)
      gone.attributes[index_of(attribute)] = value;
  }
  for (const auto& [victim, attackers] : world.past.assists)
    state.entities.find(victim)->attackers = Attackers::of(attackers);
  return state;
}

History::Saved restore_history(const std::vector<FrameRecord>& frames, const State& state,
                               const Game& game) {
  History::Saved history(index_of(history_depth(game).count) + 1);
  const HistoryFrame::Saved* before = nullptr;
  Tick tick = state.tick - Tick(std::ssize(frames));
  for (const FrameRecord& frame : frames) {
    tick += Tick{1};
    HistoryFrame::Saved& scene = history[index_of(tick.count) % history.size()];
    scene = {std::vector<EntitySample>(state.entities.slots().size()), frame.posed};
    for (const PoseRecord& pose : frame.entities) {
      const Pose ended = before != nullptr ? before->samples[pose.slot].path.to : Pose{};
      scene.samples[pose.slot] = {
          pose.id,           pose.archetype, {pose.from.value_or(ended), pose.to},
          pose.colliders_on, pose.guarding,  pose.invulnerable};
    }
    before = &scene;
  }
  return history;
}

ColliderHandle handle_of(ColliderId collider, const EntityTable& entities) {
  const Entity* owner = entities.find(collider.entity);
  return owner == nullptr ? ColliderHandle::of_trigger(collider.index)
                          : ColliderHandle(entities.slot_of(*owner), collider.index);
}

}  // namespace

Snapshot restore(const WorldRecord& world, const Rules& rules) {
  Snapshot restored{restore_state(world, rules)};
  const EntityTable& entities = restored.state.entities;
  restored.history = restore_history(world.past.frames, restored.state, *rules.game);
  for (const auto& [a, b] : world.past.contacts)
    restored.contacts.push_back(
        pair_key(handle_of(a, entities).bits(), handle_of(b, entities).bits()));
  std::ranges::sort(restored.contacts);
  restored.contacts.erase(std::ranges::unique(restored.contacts).begin(), restored.contacts.end());
  return restored;
}

}  // namespace riposte::storage
