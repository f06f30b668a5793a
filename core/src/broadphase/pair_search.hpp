// Finds a grid's pairs at a cost that follows their number, and gives up if they are too many.
#pragma once

#include <functional>

#include "broadphase/grid.hpp"
#include "broadphase/point_tree.hpp"

namespace riposte {

/// Where there are too many pairs, each disc is paired with only this many.
inline constexpr std::size_t crowd_neighbours = 16;

class PairSearch {
 public:
  /// Breaks ties between discs, by their ids.
  using LotOf = std::function<std::uint64_t(std::uint32_t id)>;

  /// Fails if there are more than `most`. The two below can then be used.
  bool find_all(const Grid& grid, std::size_t most, const LotOf& lot_of,
                SimdBuffer<PairKey>& pairs);

  /// Those that can pair at all, in no set order.
  [[nodiscard]] std::span<const TreePoint> discs() const { return tree_.points(); }
  /// The nearest few that pair with that one, and whose ids are `allowed`.
  std::span<const NearPoint> neighbours_of(const TreePoint& disc, const auto& allowed) {
    tree_.find_nearest(
        disc.at, crowd_neighbours, [&](const Region& region) { return can_pair(disc, region); },
        [&](std::uint32_t id) { return id != disc.id && allowed(id); }, nearest_);
    return nearest_;
  }

 private:
  static bool can_pair(const TreePoint& disc, const Region& region);

  PointTree tree_;
  std::vector<NearPoint> nearest_;
};

}  // namespace riposte
