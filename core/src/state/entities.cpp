#include "state/entities.hpp"

#include <tuple>

namespace riposte {

void Entities::for_each_column(auto& entities, const auto& visit) {
  // The binding fails the build if a worklist is left out.
  auto& [casting, queued, with_orders, moving, searching, solid, posing, with_statuses, unsettled,
         with_resources, respawning, changed, sight_changed, tenured, directed, stopped,
         rescaling] = entities.lists;
  std::apply([&](auto&... column) { (visit(column), ...); },
             std::tie(entities.pose, entities.heading, entities.remainder, entities.saved_strides,
                      entities.turning_to, entities.colliders_on, entities.attack_order,
                      entities.resources, entities.casters, entities.statuses, entities.details,
                      entities.attributes, entities.speed, entities.pace, entities.statuses_due,
                      entities.pose_before, entities.strides, entities.floor_hint, casting, queued,
                      with_orders, moving, searching, solid, posing, with_statuses, unsettled,
                      with_resources, respawning, changed, sight_changed, tenured, directed,
                      stopped, rescaling, entities.fractions));
}

Entities::Entities(const Rules& rules, EntityTable table)
    : EntityTable(std::move(table)),
      resources(rules.most_pools),
      attributes(rules.usual.size()),
      rules_(&rules) {
  for_each_column(*this, [&](auto& column) { column.resize(slots().size()); });
}

Entity& Entities::add(ArchetypeId archetype) {
  Entity& entity = take_slot();
  entity.archetype = archetype;
  for_each_column(*this, [&](auto& column) { column.resize(slots().size()); });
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
  for_each_column(*this, [&](auto& column) { column.reset(entity.slot); });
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
  if (details[entity].queued->has_value()) lists.queued.insert(entity);
  if (details[entity].journey.asked) lists.searching.insert(entity);
  relist(entity);
}

void Entities::relist(const Entity& entity) {
  const auto keep = [&](SlotSet& list, bool listed) {
    listed ? list.insert(entity) : list.erase(entity);
  };
  const Details& known = details[entity];
  keep(lists.tenured, *known.tenure != Tenure{});
  teams_decide &= known.tenure->owner == EntityId::none;
  if (!known.extras.untouched() && known.extras->affiliation != Affiliation{}) note_relations();
  keep(lists.directed,
       (entity.npc && rules()[entity.archetype].directed) ||
           !known.memory->march.waypoints.empty() ||
           (entity.npc && (known.tenure->owner != EntityId::none || known.tenure->copy)));
  if (lists.directed.contains(entity)) lists.with_orders.insert(entity);
}

void Entities::list_memory(WorkingSet& set) const {
  list_table(set);
  for_each_column(*this, [&](const auto& column) { column.list_memory(set); });
  for (const Slot slot : lists.moving) {
    details.list_memory(set, slot, Details::walking_bytes);
    set.add(strides[slot].data(), std::min<std::size_t>(strides[slot].capacity(), 1));
  }
}

}  // namespace riposte
