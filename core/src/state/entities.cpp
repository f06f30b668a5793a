#include "state/entities.hpp"

#include <tuple>

namespace riposte {

void Entities::for_each_column(const auto& visit) {
  // The binding fails the build if a worklist is left out.
  auto& [casting, queued, with_orders, moving, solid, posing, with_statuses, unsettled,
         with_resources, respawning, changed, sight_changed] = lists;
  std::apply(
      [&](auto&... column) { (visit(column), ...); },
      std::tie(pose, heading, remainder, saved_strides, turning_to, colliders_on, attack_order,
               resources, casters, statuses, details, attributes, speed, pace, statuses_due,
               pose_before, strides, casting, queued, with_orders, moving, solid, posing,
               with_statuses, unsettled, with_resources, respawning, changed, sight_changed));
}

Entities::Entities(const Rules& rules, EntityTable table)
    : EntityTable(std::move(table)),
      resources(rules.most_pools),
      attributes(rules.usual.size()),
      rules_(&rules) {
  for_each_column([&](auto& column) { column.resize(slots().size()); });
}

Entity& Entities::add(ArchetypeId archetype) {
  Entity& entity = take_slot();
  entity.archetype = archetype;
  for_each_column([&](auto& column) { column.resize(slots().size()); });
  Caster& caster = casters.edit(entity);
  const std::vector<KnownSkill>& skills = game()[archetype].skills;
  // Made together, these most often share a page of memory.
  caster.cast.timing.windows.reserve(skills.empty() ? 0 : 1);
  caster.skills.reserve(skills.size());
  for (const KnownSkill& known : skills) caster.skills.push_back({known.skill, known.rank});
  enlist(entity);
  return entity;
}

void Entities::remove(Entity& entity) {
  for_each_column([&](auto& column) { column.reset(entity.slot); });
  lists.changed.insert(entity);
  vacate(entity);
}

void Entities::enlist(const Entity& entity) {
  for (SlotSet* list : {&lists.casting, &lists.with_orders, &lists.moving, &lists.posing,
                        &lists.with_statuses, &lists.respawning, &lists.changed})
    list->insert(entity);
  const Archetype& archetype = game()[entity.archetype];
  if (archetype.solid) lists.solid.insert(entity);
  if (!archetype.pools.empty()) lists.with_resources.insert(entity);
  if (details[entity].queued) lists.queued.insert(entity);
}

}  // namespace riposte
