#include "systems/hits/victim_search.hpp"

#include "geometry/body.hpp"

namespace riposte {
namespace {

/// A sweep that takes no more tests is free.
constexpr std::int64_t few_sweep_tests = 8;
/// Any sweep may take as many.
constexpr std::int64_t least_sweep_tests = 64;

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

/// Whether every set of kernels finds it for a sweep, as they do all that it can touch. Each set
/// finds some more of its own.
bool is_near(ColliderHandle handle, const PlacedArea& along, const StrikeContext& context,
             const Step& step) {
  const RewindView end = step.history.at({context.then.tick()});
  const Body body = end.body(handle);
  return along.judge({Cylinder{Length(bounding_radius(body.shape))}, body.at}).gap <
         end.most_travel();
}

}  // namespace

void VictimSearch::begin_tick(const Step& step) {
  budget_.begin_tick(step.corrections.has(Correction::crowds_are_bounded)
                         ? std::optional(step.game.max_hits)
                         : std::nullopt);
}

void VictimSearch::begin_round(std::size_t sources) {
  budget_.begin_round(sources);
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

void VictimSearch::find_nearest(const PlacedArea& area, std::size_t most,
                                const StrikeContext& context, const Step& step,
                                SimdBuffer<std::uint32_t>& found) {
  const Bounds bounds = area.bounds().grown(context.then.most_travel());
  const std::uint32_t groups = groups_affected(context);
  cut_ |= hurtboxes_of(context.then, step)
              .find_nearest(
                  area.origin(), most,
                  [&](const Region& region) {
                    return (region.groups & groups) != 0 && region.reaches(bounds);
                  },
                  [](std::uint32_t) { return true; }, nearest_);
  std::ranges::transform(nearest_, found.reset(nearest_.size()), &NearPoint::id);
  budget_.charge(SearchBudget::tests_per_find * std::ssize(nearest_));
}

void VictimSearch::find_nearest_in(const PlacedArea& area, const StrikeContext& context,
                                   const Step& step, SimdBuffer<std::uint32_t>& found) {
  const std::size_t share = budget_.share(SearchBudget::tests_per_find);
  // A chain searches again for each jump, and wants only the nearest.
  const bool chain = std::holds_alternative<Chain>(context.strike.delivery);
  find_nearest(area, chain ? std::min(share, SearchBudget::few_colliders) : share, context, step,
               found);
  found.keep_until(std::ranges::remove_if(found, [&](std::uint32_t bits) {
                     return !area.judge(context.then.body(ColliderHandle(bits))).hit;
                   }).begin());
}

void VictimSearch::find_along(Position from, Position to, Length range,
                              const StrikeContext& context, const Step& step,
                              SimdBuffer<std::uint32_t>& found) {
  along_ = context.then.area_along(from, to, range);
  const PlacedArea area(along_);
  rationed_tests_ = 0;
  if (rationed()) {
    find_nearest(area, budget_.share(least_sweep_tests), context, step, found);
    rationed_tests_ = budget_.for_next_search() / (std::ssize(nearest_) + 1);
  } else {
    const std::size_t read = context.then.find_near(area, found);
    if (found.size() > SearchBudget::few_colliders) {
      charge_for_finds(index_of(std::ranges::count_if(found, [&](std::uint32_t bits) {
        return is_near(ColliderHandle(bits), area, context, step);
      })));
    }
    if (!rationed()) budget_.charge_near(context.then.grid(), area.bounds(), read);
  }
  std::ranges::sort(found);
}

std::optional<double> VictimSearch::sweep(const Moving& body, const Moving& hurtbox,
                                          ColliderHandle handle, const StrikeContext& context,
                                          const Step& step) {
  SweepResult result = first_touch(body, hurtbox, least_sweep_tests);
  if (result.tests <= few_sweep_tests ||
      (!result.when && !is_near(handle, PlacedArea(along_), context, step)))
    return result.when;
  if (result.gave_up) {
    const std::int64_t most = rationed() ? rationed_tests_ : budget_.left();
    if (most > least_sweep_tests) result = first_touch(body, hurtbox, most);
  }
  budget_.charge(result.tests);
  cut_ |= result.gave_up;
  return result.when;
}

}  // namespace riposte
