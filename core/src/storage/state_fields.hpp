// Where each field of a record lies in a world's state. Checkpoints and hashes both read it
// from here, by calling `visit(field, value)`.
#pragma once

#include <vector>

#include "storage/capture.hpp"
#include "storage/world_record.hpp"
#include "systems/statuses/attributes.hpp"

namespace riposte::storage {

/// Names a member of a record.
template <auto member>
struct Member {};
template <auto member>
inline constexpr Member<member> field;

void visit_columns(const Entity& entity, const Entities& entities, auto&& visit) {
  using Record = EntityRecord;
  visit(field<&Record::id>, entity.id);
  visit(field<&Record::slot>, entity.slot);
  visit(field<&Record::archetype>, entity.archetype);
  visit(field<&Record::team>, entity.team);
  visit(field<&Record::health>, entity.health);
  visit(field<&Record::placed>, entity.placed);
  visit(field<&Record::born>, entity.born);
  visit(field<&Record::staggered_until>, entity.staggered_until);
  visit(field<&Record::guard_held>, entity.guard_held);
  visit(field<&Record::npc>, entity.npc);
  visit(field<&Record::pose>, entities.pose[entity]);
  visit(field<&Record::heading>, entities.heading[entity]);
  visit(field<&Record::remainder>, entities.remainder[entity]);
  visit(field<&Record::saved_strides>, entities.saved_strides[entity]);
  visit(field<&Record::turning_to>, entities.turning_to[entity]);
  visit(field<&Record::colliders_on>, entities.colliders_on[entity]);
  visit(field<&Record::attack_order>, entities.attack_order[entity]);
  visit(field<&Record::fractions>, entities.fractions[entity]);
  if (!entities.lists.with_resources.contains(entity)) return;

  static thread_local decltype(Record::resources) held;
  held.clear();
  for (std::size_t i = 0; const Pool& pool : entities.game()[entity.archetype].pools) {
    if (const std::int64_t amount = entities.resources[entity][i++]; amount != 0)
      held.emplace_back(pool.resource, amount);
  }
  visit(field<&Record::resources>, held);
}

void visit_caster(const Entity& entity, const Entities& entities, auto&& visit) {
  using Record = EntityRecord;
  const auto& [skills, global_ready, cast] = entities.casters[entity];
  visit(field<&Record::global_ready>, global_ready);
  if (cast != CastState{}) visit(field<&Record::casting>, cast);

  static thread_local decltype(Record::skills) changed;
  changed.clear();
  const std::vector<KnownSkill>& given = entities.game()[entity.archetype].skills;
  for (std::size_t i = 0; i < skills.size(); ++i) {
    if (i >= given.size() || skills[i] != SkillSlot{given[i].skill, given[i].rank})
      changed.push_back(skills[i]);
  }
  visit(field<&Record::skills>, changed);
}

void visit_statuses(const Entity& entity, const Entities& entities, auto&& visit) {
  visit(field<&EntityRecord::statuses>, entities.statuses[entity]);
}

void visit_details(const Entity& entity, const Entities& entities, auto&& visit) {
  using Record = EntityRecord;
  // The binding fails the build if a member is left out.
  const auto& [forced_move, fall, route, journey, home, respawns, displaced, staggered_at,
               parry_began, base_attributes, held_poses, sidestep, queued, violations, move_budget,
               airtime, tenure, memory, extras] = entities.details[entity];
  visit(field<&Record::forced_move>, forced_move);
  visit(field<&Record::route>, route);
  visit(field<&Record::home>, home);
  visit(field<&Record::respawns>, respawns);
  visit(field<&Record::displaced>, displaced);
  visit(field<&Record::staggered_at>, staggered_at);
  visit(field<&Record::parry_began>, parry_began);
  visit(field<&Record::move_budget>, *move_budget);
  visit(field<&Record::violations>, *violations);
  visit(field<&Record::attributes>, base_attributes);
  visit(field<&Record::held_poses>, held_poses);
  visit(field<&Record::queued>, *queued);
  visit(field<&Record::journey>, journey);
  visit(field<&Record::fall>, fall);
  visit(field<&Record::sidestep>, sidestep);
  visit(field<&Record::airtime>, *airtime);
  visit(field<&Record::tenure>, tenure);
  visit(field<&Record::memory>, memory);
  visit(field<&Record::extras>, extras);
}

void visit_globals(const State& state, auto&& visit) {
  using Record = GlobalsRecord;
  visit(field<&Record::tick>, state.tick);
  visit(field<&Record::random>, state.random.state);
  visit(field<&Record::last_entity>, state.entities.last_id());
  visit(field<&Record::last_hazard>, HazardId{state.last_hazard});
  visit(field<&Record::vacant_slots>, state.entities.vacant_slots());
  visit(field<&Record::triggered_casts>, state.triggered_casts);
  visit(field<&Record::zones>, state.zones);
  visit(field<&Record::projectiles>, state.projectiles);
  visit(field<&Record::revealed>, state.reveals.list());
  visit(field<&Record::named_walls>, state.named_walls);
  visit(field<&Record::wall_changes>, state.wall_changes);
  visit(field<&Record::pending_spawns>, state.pending_spawns);
  visit(field<&Record::cast_records>, state.cast_records);
  visit(field<&Record::last_serial>, state.last_serial);
  visit(field<&Record::scripts>, state.scripts);
  visit(field<&Record::group_relations>, state.group_relations);

  decltype(Record::departed) departed;
  for (const auto& gone : state.departed) departed.push_back(capture_absent(gone.first, state));
  visit(field<&Record::departed>, departed);
}

}  // namespace riposte::storage
