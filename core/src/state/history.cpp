// Records each tick, and builds its grid.
#include "state/history.hpp"

#include <algorithm>

#include "rules/rewind.hpp"

namespace riposte {
namespace {

Profile profile_of(const Entity& entity, const Entities& entities, Tick now) {
  return {entity.id, entity.alive() ? entities.colliders_on[entity] : 0, entity.archetype,
          entities.guarding(entity, now), entity.has(Trait::invulnerable)};
}

}  // namespace

History::History(const Rules& rules, const Kernels& kernels)
    : rules_(&rules), poses_(history_depth(*rules.game)), lister_(rules) {
  for (std::size_t i = 0; i < poses_.ring_size(); ++i) grids_.push_back({Grid(kernels)});
}

History::History(const Rules& rules, const Kernels& kernels, PoseHistory poses)
    : History(rules, kernels) {
  poses_ = std::move(poses);
  for (Tick tick = poses_.oldest(); tick <= poses_.newest(); tick += Tick{1}) build_grid(tick);
}

void History::record(Entities& entities, const PosedColliders& posed, Tick now) {
  poses_.add_frame(now, entities.pose.all(), posed);
  for (const Slot slot : entities.lists.changed) {
    poses_.note(slot, profile_of(entities[slot], entities, now), entities.pose_before[slot]);
    // A held guard comes and goes with time alone.
    if (!entities[slot].guard_held) entities.lists.changed.erase(slot);
  }
  // The frame that has just become too old to query hands over its grid's memory.
  std::swap(grids_[poses_.place_of(now)],
            grids_[poses_.place_of(now - Tick(std::ssize(grids_) - 1))]);
  build_grid(now);
}

void History::list_memory(WorkingSet& set) const {
  poses_.list_memory(set);
  lister_.list_memory(set);
  const Tick next = poses_.newest() + Tick{1};
  const FrameGrid& reused = grid_of(next - Tick(std::ssize(grids_) - 1));
  set.add(&grid_of(next - Tick(std::ssize(grids_))));
  set.add(&reused);
  reused.grid.list_memory(set);
}

void History::build_grid(Tick tick) {
  static thread_local GridInput input;
  lister_.list(at({tick}), input);
  FrameGrid& built = grids_[poses_.place_of(tick)];
  built.most_travel = static_cast<std::int32_t>(input.most_travel);
  built.grid.rebuild(input.discs, input.names, input.shifts);
}

}  // namespace riposte
