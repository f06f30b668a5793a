// Builds a world's state from its records, and works out again what they leave out.
#include <algorithm>

#include "rules/rewind.hpp"
#include "state/collider_handle.hpp"
#include "storage/capture.hpp"
#include "systems/casts/kit.hpp"
#include "systems/statuses/attributes.hpp"

namespace riposte::storage {
namespace {

EntityTable restore_table(const WorldRecord& world) {
  std::vector<Entity> slots(world.entities.size() + world.globals.vacant_slots.size());
  for (const EntityRecord& record : world.entities) {
    slots[record.slot].id = record.id;
  }
  return {std::move(slots), world.globals.vacant_slots, world.globals.last_entity};
}

void restore_kit(const EntityRecord& record, Entities& entities) {
  const Archetype& archetype = entities.game()[record.archetype];
  Caster& caster = entities.casters.edit(record.slot);
  caster = {.global_ready = record.global_ready, .cast = record.casting.value_or(CastState{})};
  for (const KnownSkill& known : archetype.skills)
    caster.skills.push_back({known.skill, known.rank});
  for (const SkillSlot& changed : record.skills) {
    SkillSlot* given = find_skill(caster, changed.skill);
    (given != nullptr ? *given : caster.skills.emplace_back()) = changed;
  }
  for (const auto& [resource, amount] : record.resources) {
    const auto pool = std::ranges::find(archetype.pools, resource, &Pool::resource);
    entities.resources[record.slot][index_of(pool - archetype.pools.begin())] = amount;
  }
}

State restore_state(const WorldRecord& world, const Rules& rules) {
  const GlobalsRecord& globals = world.globals;
  State state{.tick = globals.tick,
              .random = {globals.random},
              .entities = Entities(rules, restore_table(world)),
              .triggered_casts = globals.triggered_casts,
              .zones = globals.zones,
              .projectiles = globals.projectiles,
              .last_hazard = static_cast<std::uint64_t>(globals.last_hazard),
              .named_walls = globals.named_walls,
              .wall_changes = globals.wall_changes,
              .pending_spawns = globals.pending_spawns,
              .cast_records = globals.cast_records,
              .last_serial = globals.last_serial,
              .scripts = globals.scripts,
              .group_relations = globals.group_relations};
  for (const EntityRecord& record : world.entities) restore_entity(record, state.entities);
  for (const Revealed& shown : globals.revealed) state.reveals.add(shown);
  for (const DepartedRecord& record : globals.departed) restore_departed(record, state);
  if (!state.group_relations.empty()) state.entities.note_relations();

  state.assists.resize(state.entities.slots().size());
  state.assists.begin_tick(state.tick);
  for (const auto& [victim, attackers] : world.past.assists)
    state.assists.set_attackers(state.entities.find(victim)->slot, attackers);
  return state;
}

PoseHistory restore_history(const std::vector<FrameRecord>& frames, const State& state) {
  PoseHistory history(history_depth(state.entities.game()));
  std::vector<Pose> ended;
  for (Tick tick = state.tick - Tick(std::ssize(frames)); const FrameRecord& frame : frames) {
    const Slot slots = frame.slot_count;
    std::vector<Pose> poses(slots);
    std::vector<Profile> profiles(slots);
    std::vector<Pose> began = std::move(ended);
    began.resize(slots);
    for (const PoseRecord& pose : frame.entities) {
      poses[pose.slot] = pose.to;
      profiles[pose.slot] = {pose.id, pose.colliders_on, pose.archetype, pose.guarding,
                             pose.invulnerable};
      if (pose.from) began[pose.slot] = *pose.from;
    }
    history.add_frame(tick += Tick{1}, poses, frame.posed);
    for (Slot slot = 0; slot < slots; ++slot) history.note(slot, profiles[slot], began[slot]);
    ended = std::move(poses);
  }
  return history;
}

std::vector<PairKey> restore_contacts(const PastRecord& past, const Entities& entities) {
  const auto bits_of = [&](ColliderId collider) {
    const Entity* owner = entities.find(collider.entity);
    return owner == nullptr ? ColliderHandle::of_trigger(collider.index).bits()
                            : ColliderHandle(owner->slot, collider.index).bits();
  };
  std::vector<PairKey> contacts;
  contacts.reserve(past.contacts.size());
  for (const auto& [a, b] : past.contacts) contacts.push_back(pair_key(bits_of(a), bits_of(b)));
  std::ranges::sort(contacts);
  contacts.erase(std::ranges::unique(contacts).begin(), contacts.end());
  return contacts;
}

}  // namespace

void restore_entity(const EntityRecord& record, Entities& entities) {
  Entity& entity = entities[record.slot];
  entity = {.id = record.id,
            .health = record.health,
            .placed = record.placed,
            .born = record.born,
            .staggered_until = record.staggered_until,
            .archetype = record.archetype,
            .team = record.team,
            .slot = record.slot,
            .guard_held = record.guard_held,
            .npc = record.npc};
  entities.pose[entity] = entities.pose_before[entity] = record.pose;
  entities.heading[entity] = record.heading;
  entities.remainder[entity] = record.remainder;
  entities.saved_strides[entity] = record.saved_strides;
  entities.turning_to[entity] = record.turning_to;
  entities.colliders_on[entity] = record.colliders_on;
  entities.attack_order[entity] = record.attack_order;
  entities.fractions[entity] = record.fractions;
  entities.statuses_due[entity] = {};
  if (!record.statuses.empty()) entities.statuses.edit(entity) = record.statuses;
  Details& details = entities.details.edit(entity);
  details = {.forced_move = record.forced_move,
             .fall = record.fall,
             .route = record.route,
             .journey = record.journey,
             .home = record.home,
             .respawns = record.respawns,
             .displaced = record.displaced,
             .staggered_at = record.staggered_at,
             .parry_began = record.parry_began,
             .held_poses = record.held_poses,
             .sidestep = record.sidestep,
             .tenure = record.tenure,
             .memory = record.memory,
             .extras = record.extras};
  details.queued.assign(record.queued);
  details.violations.assign(record.violations);
  details.move_budget.assign(record.move_budget);
  details.airtime.assign(record.airtime);
  restore_kit(record, entities);
  for (const auto& [attribute, value] : record.attributes)
    set_base_attribute(entity, attribute, value, entities);
  settle_attributes(entity, entities);
  entities.enlist(entity);
}

void restore_departed(const DepartedRecord& record, State& state) {
  std::vector<double>& attributes = state.departed[record.entity] = state.entities.rules().usual;
  for (const auto& [attribute, value] : record.attributes) attributes[index_of(attribute)] = value;
  if (record.owner != EntityId::none) {
    state.departed_owners[record.entity] = record.owner;
    state.entities.teams_decide = false;
  }
  if (record.affiliation != Affiliation{}) {
    state.departed_affiliations[record.entity] = record.affiliation;
    state.entities.note_relations();
  }
}

Snapshot restore(const WorldRecord& world, const Rules& rules) {
  State state = restore_state(world, rules);
  PoseHistory history = restore_history(world.past.frames, state);
  std::vector<PairKey> contacts = restore_contacts(world.past, state.entities);
  return {std::move(state), std::move(history), std::move(contacts)};
}

}  // namespace riposte::storage
