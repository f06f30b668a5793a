// Records each tick, and builds its grid.
#include "state/history.hpp"

#include <algorithm>

#include "rules/rewind.hpp"

namespace riposte {
namespace {

/// The grid is never sure of a collider that is off, so a query need not look up those that it is
/// sure of.
Disc disc_of(const ColliderPlan& plan, Position at, bool on) {
  return disc_at(at, plan.radius, !plan.round || !on, on ? plan.filter : Filter{});
}

/// Lists a frame's colliders for its grid. No frame needs the lists afterwards.
class GridInput {
 public:
  void list(const RewindView& frame, const Rules& rules) {
    list_plain_bodies(frame, rules);
    for (const Slot slot : with_more_) add_others(slot, frame, rules);
    const std::vector<Collider>& triggers = rules.game->triggers;
    for (std::uint32_t i = 0; i < triggers.size(); ++i) {
      if (triggers[i].on)
        add(ColliderHandle::of_trigger(i), disc_of(rules.triggers[i], triggers[i].body.at, true),
            {});
    }
  }

  Column<Disc> discs;
  Column<std::uint32_t> names;
  Column<Shift> shifts;
  std::int64_t most_travel = 0;

 private:
  /// Those that stand on their owners' axes. A body is listed even when it is off, so that
  /// onlookers can find its owner.
  void list_plain_bodies(const HistoryFrame frame, const Rules& rules) {
    const Slot count = frame.slot_count();
    // NOLINTBEGIN(misc-const-correctness): the check overlooks a write through `*disc++`
    Disc* disc = discs.reset(count);
    std::uint32_t* name = names.reset(count);
    Shift* shift = shifts.reset(count);
    // NOLINTEND(misc-const-correctness)
    Slot* more = with_more_.reset(count);
    std::int64_t longest_squared = 0;
    for (Slot slot = 0; slot < count; ++slot) {
      const Profile& profile = frame.profile(slot);
      if (profile.id == EntityId::none) continue;
      const ColliderPlan& body = rules.collider(profile.archetype, 0);
      *more = slot;
      more += static_cast<int>(profile.colliders_on > 1 || !body.on_axis);
      if (!body.on_axis) continue;
      const Position to = frame.end_pose(slot).at;
      const Position from = frame.start_pose(slot).at;
      const std::int64_t x = std::int64_t{to.x.count} - from.x.count;
      const std::int64_t z = std::int64_t{to.z.count} - from.z.count;
      longest_squared = std::max(longest_squared, (x * x) + (z * z));
      *disc++ = disc_of(body, to, is_on(profile.colliders_on, 0));
      *name++ = ColliderHandle(slot, 0).bits();
      *shift++ = Shift::between(from, to);
    }
    discs.keep_until(disc);
    names.keep_until(name);
    shifts.keep_until(shift);
    with_more_.keep_until(more);
    most_travel =
        static_cast<std::int64_t>(std::sqrt(static_cast<double>(longest_squared))) + travel_slack;
  }

  void add_others(Slot slot, const RewindView& frame, const Rules& rules) {
    const Profile& profile = frame.profile(slot);
    const std::span<const ColliderPlan> colliders = rules.colliders(profile.archetype);
    const Path path = frame.path(slot);
    for (std::uint32_t i = colliders.front().on_axis ? 1 : 0; i < colliders.size(); ++i) {
      const bool on = is_on(profile.colliders_on, i);
      if (!on && i > 0) continue;
      const Body local = frame.local_body({slot, i});
      const bool straight = local.at.x == Length{} && local.at.z == Length{};
      if (colliders[i].hurtbox)
        most_travel = std::max(most_travel, Moving{local, path}.center_travel());
      add({slot, i}, disc_of(colliders[i], carried(local, path.to).at, on),
          straight ? Shift::between(path.from.at, path.to.at) : Shift::unknown());
    }
  }

  void add(ColliderHandle handle, Disc disc, Shift shift) {
    discs.push_back(disc);
    names.push_back(handle.bits());
    shifts.push_back(shift);
  }

  Column<Slot> with_more_;  ///< Those that have other colliders to list.
};

Profile profile_of(const Entity& entity, const Entities& entities, Tick now) {
  return {entity.id, entity.alive() ? entities.colliders_on[entity] : 0, entity.archetype,
          entities.guarding(entity, now), entity.has(Trait::invulnerable)};
}

}  // namespace

History::History(const Rules& rules, const Kernels& kernels)
    : rules_(&rules), poses_(history_depth(*rules.game)) {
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

void History::build_grid(Tick tick) {
  static thread_local GridInput input;
  input.list(at({tick}), *rules_);
  FrameGrid& built = grids_[poses_.place_of(tick)];
  built.most_travel = static_cast<std::int32_t>(input.most_travel);
  built.grid.rebuild(input.discs, input.names, input.shifts);
}

}  // namespace riposte
