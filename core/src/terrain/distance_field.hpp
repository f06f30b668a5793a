// Says in one load that a point is well clear of some lines, as most points of a map are of its
// edges.
#pragma once

#include <vector>

#include "base/prefetch.hpp"
#include "terrain/grid_layout.hpp"

namespace riposte {

class DistanceField {
 public:
  /// Each line has its box.
  DistanceField(std::span<const Segment> lines, std::span<const Bounds> boxes);

  /// From above, no line is nearer than this. It is never more than about 2 m.
  [[nodiscard]] double at(Position point) const { return cells_[layout_.cell_of(point)] * unit; }
  void prefetch_lookup(Position point) const { prefetch_line(&cells_[layout_.cell_of(point)]); }

 private:
  static constexpr int unit = 8;
  static constexpr int furthest = UINT8_MAX * unit;

  static GridLayout layout_over(std::span<const Bounds> boxes);

  /// It covers every line, so a point outside it is further from them than its cell is.
  GridLayout layout_;
  std::vector<std::uint8_t> cells_;
};

}  // namespace riposte
