#include "systems/scripts/host.hpp"

#include "systems/statuses/statuses.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {

std::span<const EntityId> CallHost::find(const Area* area) {
  std::vector<EntityId>& found = memory_.found;
  found.clear();
  if (area == nullptr) {
    for (const EntityTable::Listing listing : step_.entities.by_id()) {
      if (step_.entities[listing.slot].id == listing.id) found.push_back(listing.id);
    }
    return found;
  }
  const RewindView then = reader_.then();
  then.find_in(PlacedArea(*area), memory_.colliders);
  std::vector<std::tuple<double, std::uint64_t, EntityId>> ranked;
  for (const std::uint32_t bits : memory_.colliders) {
    const ColliderHandle handle(bits);
    const Entity& entity = step_.entities[handle.slot()];
    if (then.shows(entity) && then.is_live_hurtbox(handle))
      ranked.emplace_back(distance3(area->at, then.pose_of(entity.slot).at),
                          step_.lot_of(entity.id), entity.id);
  }
  std::ranges::sort(ranked);
  for (const auto& [distance, lot, id] : ranked) {
    if (found.empty() || found.back() != id) found.push_back(id);
  }
  return found;
}

bool CallHost::sees(EntityId observer, EntityId other) const {
  const Entity* eye = step_.entities.find(observer);
  const Entity* seen = step_.entities.find(other);
  return eye != nullptr && seen != nullptr &&
         own_sight_of(*eye, *seen, scenery_of(step_)) == Sight::clear;
}

bool CallHost::is_clear(Position from, Position to) const {
  return !step_.shielded(from, to, reader_.then().tick());
}

void CallHost::commit(const ScriptCall& call) {
  step_.state.random = random_;
  for (auto& [name, value] : memory_.writes) {
    const auto& [variable, unit] = name;
    ScriptValues* values = nullptr;
    if (variable->scope == VariableScope::room) {
      values = &step_.state.scripts.variables;
    } else if (variable->scope == VariableScope::status) {
      if (StatusInstance* held = find_status(call.context.self, call.context.status, step_))
        values = &held->extras.edit().variables;
    } else if (variable->scope == VariableScope::cast) {
      if (CastRecord* cast = step_.record_of({.record = call.cast})) values = &cast->variables;
    } else if (const Entity* entity = step_.entities.find(unit)) {
      values = &step_.entities.details.edit(*entity).extras.edit().variables;
    }
    if (values != nullptr) set_value(*values, *variable, std::move(value));
  }
}

}  // namespace riposte
