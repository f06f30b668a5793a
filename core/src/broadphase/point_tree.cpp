#include "broadphase/point_tree.hpp"

#include <bit>

namespace riposte {
namespace {

Region region_round(std::span<const TreePoint> points) {
  Region all = Region::of(points.front());
  for (const auto& [at, id, reach, groups, lot] : points) {
    all = {{std::min(all.low.x, at.x), std::min(all.low.y, at.y), std::min(all.low.z, at.z)},
           {std::max(all.high.x, at.x), std::max(all.high.y, at.y), std::max(all.high.z, at.z)},
           std::max(all.reach, reach),
           all.groups | groups,
           std::min(all.lot, lot)};
  }
  return all;
}

}  // namespace

void PointTree::build() {
  nodes_.clear();
  if (points_.empty()) return;
  nodes_.resize(2 * std::bit_ceil((points_.size() / leaf_size) + 1));
  build({1, 0, points_.size()});
}

void PointTree::build(Branch branch) {
  const auto own = std::span(points_).subspan(branch.begin, branch.end - branch.begin);
  const Region& region = nodes_[branch.node] = region_round(own);
  if (branch.is_leaf()) return;
  const Vec size = offset(region.low, region.high);
  const auto axis = size.x >= size.z ? &Position::x : &Position::z;
  const auto [first, second] = branch.halves();
  // Those on one spot are split by lot, so that a search can pass over the losers of a tie.
  std::ranges::nth_element(
      own, own.begin() + static_cast<std::ptrdiff_t>(first.end - first.begin), {},
      [&](const TreePoint& point) { return std::pair((point.at.*axis).count, point.lot); });
  build(first);
  build(second);
}

}  // namespace riposte
