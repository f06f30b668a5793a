#include "systems/hits/victim_search.hpp"

namespace riposte {
namespace {

// Both are multiples of the game's `max_hits`.
constexpr std::int64_t unrationed_work = 2;
constexpr std::size_t rationed_work = 4;

/// For those with no team, and the teams that there are too few bits to tell apart.
constexpr std::uint32_t other_teams = 1;

std::uint32_t group_of(TeamId team) {
  return index_of(team) < 32 ? 1U << index_of(team) : other_teams;
}

std::uint32_t groups_affected(const StrikeContext& context) {
  const Targets& targets = context.strike.targets;
  const std::uint32_t own = group_of(context.source.team);
  return (targets.allies ? own : 0) | (targets.enemies ? ~own | other_teams : 0);
}

}  // namespace

void VictimSearch::begin_tick(const Step& step) {
  work_left_ = step.corrections.has(Correction::crowds_are_bounded)
                   ? unrationed_work * step.game.max_hits
                   : INT64_MAX;
}

void VictimSearch::begin_round(std::size_t sources, const Step& step) {
  share_ = std::max(rationed_work * index_of(step.game.max_hits) / (sources + 1), least_share);
  trees_.clear();
}

const PointTree& VictimSearch::hurtboxes_of(const RewindView& then, const Step& step) {
  const auto [known, is_new] = trees_.try_emplace(then.tick());
  PointTree& tree = known->second;
  if (!is_new) return tree;
  then.grid().for_each_disc(
      [&](std::uint32_t bits, Position at, std::int32_t radius, std::uint32_t /*filter*/) {
        const ColliderHandle handle(bits);
        if (!then.is_live_hurtbox(handle) || !step.entities[handle.slot()].alive()) return;
        const Entity& owner = step.entities[handle.slot()];
        tree.add({at, bits, static_cast<double>(radius), group_of(owner.team),
                  step.lot_of(owner.id) + handle.index()});
      });
  tree.build();
  return tree;
}

void VictimSearch::find_nearest(const PlacedArea& area, const StrikeContext& context,
                                const Step& step, Column<std::uint32_t>& found) {
  const Bounds bounds = area.bounds().grown(context.then.most_travel());
  const std::uint32_t groups = groups_affected(context);
  // A chain searches again for each jump, and wants only the nearest.
  const bool chain = std::holds_alternative<Chain>(context.strike.delivery);
  cut_ |= hurtboxes_of(context.then, step)
              .find_nearest(
                  area.origin(), chain ? least_share : share_,
                  [&](const Region& region) {
                    return (region.groups & groups) != 0 && region.reaches(bounds);
                  },
                  [](std::uint32_t) { return true; }, nearest_);
  std::ranges::transform(nearest_, found.reset(nearest_.size()), &NearPoint::id);
}

void VictimSearch::find_nearest_in(const PlacedArea& area, const StrikeContext& context,
                                   const Step& step, Column<std::uint32_t>& found) {
  find_nearest(area, context, step, found);
  found.keep_until(std::ranges::remove_if(found, [&](std::uint32_t bits) {
                     return !area.judge(context.then.body(ColliderHandle(bits))).hit;
                   }).begin());
}

void VictimSearch::find_along(Position from, Position to, Length range,
                              const StrikeContext& context, const Step& step,
                              Column<std::uint32_t>& found) {
  const Area around = context.then.area_along(from, to, range);
  const PlacedArea area(around);
  if (rationed()) {
    find_nearest(area, context, step, found);
  } else {
    context.then.find_near(area, found);
    if (found.size() > least_share) {
      // Each set of kernels finds some more of its own.
      const RewindView end = step.history.at({context.then.tick()});
      charge(index_of(std::ranges::count_if(found, [&](std::uint32_t bits) {
        return area.judge(end.body(ColliderHandle(bits))).gap < end.most_travel();
      })));
    }
  }
  std::ranges::sort(found);
}

}  // namespace riposte
