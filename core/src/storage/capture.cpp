#include "storage/capture.hpp"

#include <algorithm>
#include <bit>

namespace riposte::storage {
namespace {

/// Those of `values` that are not as in `usual`. Both are by id.
void list_differences(std::span<const double> values, std::span<const double> usual,
                      const Game& game, AttributeValues& differences) {
  differences.clear();
  for (std::uint32_t id = 0; id < values.size(); ++id) {
    if (std::bit_cast<std::uint64_t>(values[id]) != std::bit_cast<std::uint64_t>(usual[id]))
      differences.emplace_back(AttributeId{id}, values[id]);
  }
  std::ranges::sort(differences, {}, [&](const auto& difference) {
    return std::tie(game.attributes[index_of(difference.first)].name, difference.first);
  });
}

void list_changed_skills(std::span<const SkillSlot> skills, const Archetype& archetype,
                         std::vector<SkillSlot>& changed) {
  changed.clear();
  for (std::size_t i = 0; i < skills.size(); ++i) {
    if (i >= archetype.skills.size() ||
        skills[i] != SkillSlot{archetype.skills[i].skill, archetype.skills[i].rank})
      changed.push_back(skills[i]);
  }
}

std::vector<FrameRecord> capture_frames(const History::Saved& history, Tick now) {
  std::vector<FrameRecord> frames;
  const HistoryFrame::Saved nothing;
  const HistoryFrame::Saved* before = &nothing;
  for (Tick tick = std::max(now - Tick(std::ssize(history) - 1), Tick{}); tick <= now;
       tick += Tick{1}) {
    const HistoryFrame::Saved& scene = history[index_of(tick.count) % history.size()];
    FrameRecord& frame = frames.emplace_back(FrameRecord{.posed = scene.posed});
    frame.entities.reserve(scene.samples.size());
    for (Slot slot = 0; slot < scene.samples.size(); ++slot) {
      const auto& [id, archetype, path, colliders_on, guarding, invulnerable] = scene.samples[slot];
      if (id == EntityId::none) continue;
      const Pose ended = slot < before->samples.size() ? before->samples[slot].path.to : Pose{};
      frame.entities.push_back({slot, id, archetype, path.to,
                                path.from == ended ? std::nullopt : std::optional(path.from),
                                colliders_on, guarding, invulnerable});
    }
    before = &scene;
  }
  return frames;
}

ColliderId id_of(ColliderHandle handle, const EntityTable& entities) {
  return {handle.fixed() ? EntityId::none : entities.slots()[handle.slot()].id, handle.index()};
}

PastRecord capture_past(const Snapshot& world, const Game& game) {
  const EntityTable& entities = world.state.entities;
  PastRecord past{capture_frames(world.history, world.state.tick)};
  for (const PairKey key : world.contacts)
    past.contacts.emplace_back(id_of(ColliderHandle(lesser_of(key)), entities),
                               id_of(ColliderHandle(greater_of(key)), entities));
  const Tick oldest = world.state.tick - game.ticks(game.assist_window);
  for (const Entity& entity : entities.slots()) {
    if (auto attackers = entity.attackers.latest(oldest); !attackers.empty())
      past.assists.push_back({entity.id, std::move(attackers)});
  }
  return past;
}

}  // namespace

GlobalsRecord capture_globals(const State& state, const Rules& rules) {
  GlobalsRecord globals{.tick = state.tick,
                        .random = state.random.state,
                        .last_entity = state.entities.last_id(),
                        .last_hazard = HazardId{state.last_hazard},
                        .vacant_slots = state.entities.vacant_slots(),
                        .triggered_casts = state.triggered_casts,
                        .zones = state.zones,
                        .projectiles = state.projectiles,
                        .revealed = state.revealed,
                        .named_walls = state.named_walls};
  for (const Departed& gone : state.departed) {
    list_differences(gone.attributes, rules.usual, *rules.game,
                     globals.departed.emplace_back(DepartedRecord{gone.entity}).attributes);
  }
  return globals;
}

void capture_entity(const Entity& entity, Slot slot, const Rules& rules, EntityRecord& record) {
  const Archetype& archetype = (*rules.game)[entity.archetype];
  record.id = entity.id;
  record.slot = slot;
  record.archetype = entity.archetype;
  record.team = entity.team;
  record.health = entity.health;
  record.pose = entity.pose;
  record.placed = entity.placed;
  record.displaced = entity.displaced;
  record.born = entity.born;
  record.colliders_on = entity.colliders_on;
  record.heading = entity.heading;
  record.remainder = entity.remainder;
  record.saved_strides = entity.saved_strides;
  record.statuses = entity.statuses;
  record.global_ready = entity.global_ready;
  record.queued = entity.queued;
  record.turning_to = entity.turning_to;
  record.route.assign(entity.route.rbegin(), entity.route.rend());
  record.forced_move = entity.forced_move;
  record.attack_order = entity.attack_order;
  record.npc = entity.npc;
  record.home = entity.home;
  record.respawns = entity.respawns;
  record.guard_held = entity.guard_held;
  record.parry_began = entity.parry_began;
  record.staggered_at = entity.staggered_at;
  record.staggered_until = entity.staggered_until;
  record.held_poses = entity.held_poses;
  record.move_budget = entity.move_budget;
  record.violations = entity.violations;

  if (entity.casting == CastState{}) {
    record.casting.reset();
  } else {
    record.casting = entity.casting;
  }
  list_changed_skills(entity.skills, archetype, record.skills);
  static thread_local std::vector<double> usual;
  fill_base_attributes(archetype, rules.usual, usual);
  list_differences(entity.base_attributes, usual, *rules.game, record.attributes);
  record.resources.clear();
  for (std::size_t i = 0; i < entity.pools.size(); ++i) {
    if (entity.pools[i] != 0)
      record.resources.emplace_back(archetype.pools[i].resource, entity.pools[i]);
  }
}

WorldRecord capture(const Snapshot& world, const Rules& rules) {
  WorldRecord record{capture_globals(world.state, rules), {}, capture_past(world, *rules.game)};
  const EntityTable& entities = world.state.entities;
  record.entities.reserve(entities.size());
  for (const Entity& entity : entities.slots()) {
    if (entity.id != EntityId::none)
      capture_entity(entity, entities.slot_of(entity), rules, record.entities.emplace_back());
  }
  return record;
}

}  // namespace riposte::storage
