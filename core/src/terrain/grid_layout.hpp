// Square cells over a box, numbered row by row. A point outside the box is in the nearest cell.
#pragma once

#include <span>

#include "geometry/placed_area.hpp"

namespace riposte {

class GridLayout {
 public:
  struct Budget {
    int least_shift = 0;  ///< A cell's side is at least two to this power, in millimetres.
    std::int64_t cells = 0;
    std::int64_t overlaps = 0;  ///< Of a box with a cell.
  };

  /// The finest over all those boxes that the budget allows.
  GridLayout(std::span<const Bounds> boxes, Budget budget);

  [[nodiscard]] std::size_t cell_count() const { return cell_at(0, rows_); }
  [[nodiscard]] Bounds bounds_of(std::size_t cell) const;
  [[nodiscard]] std::size_t cell_of(Position point) const {
    return cell_at(column_of(point.x.count), row_of(point.z.count));
  }

  void for_each_cell(const Bounds& box, const auto& visit) const {
    const std::int64_t last_row = row_of(box.max_z);
    const std::int64_t last_column = column_of(box.max_x);
    for (std::int64_t row = row_of(box.min_z); row <= last_row; ++row) {
      for (std::int64_t column = column_of(box.min_x); column <= last_column; ++column)
        visit(cell_at(column, row));
    }
  }

  /// Calls `test(cell, first, last)` until it holds, for at least each cell that a line crosses
  /// between those shares of its length.
  [[nodiscard]] bool any_along(Position from, Position to, const auto& test) const {
    const Vec way = offset(from, to);
    const Vec start{real(from.x) - static_cast<double>(all_.min_x),
                    real(from.z) - static_cast<double>(all_.min_z)};
    // It goes by columns or by rows, whichever the line crosses more of.
    const bool by_columns = std::abs(way.x) >= std::abs(way.z);
    const auto axes = [&](Vec v) { return by_columns ? v : Vec{v.z, v.x}; };
    const auto [main, other] = axes(start);
    const auto [main_way, other_way] = axes(way);
    const auto strip = [&](double along, bool is_main) {
      return std::clamp<std::int64_t>(static_cast<std::int64_t>(along) >> shift_, 0,
                                      (is_main == by_columns ? columns_ : rows_) - 1);
    };
    const double per_way = main_way == 0 ? 0 : 1 / main_way;
    const auto side = static_cast<double>(std::int64_t{1} << shift_);
    const std::int64_t end = strip(std::max(main, main + main_way), true);
    for (std::int64_t i = strip(std::min(main, main + main_way), true); i <= end; ++i) {
      const double edge = (static_cast<double>(i) * side) - main;
      const double first = std::clamp(edge * per_way, 0.0, 1.0);
      const double last = main_way == 0 ? 1 : std::clamp((edge + side) * per_way, 0.0, 1.0);
      const auto [low, high] = std::minmax({other_way * first, other_way * last});
      const std::int64_t most = strip(other + high, false);
      for (std::int64_t j = strip(other + low, false); j <= most; ++j) {
        if (test(by_columns ? cell_at(i, j) : cell_at(j, i), first, last)) return true;
      }
    }
    return false;
  }

 private:
  [[nodiscard]] std::int64_t column_of(std::int64_t x) const {
    return std::clamp<std::int64_t>((x - all_.min_x) >> shift_, 0, columns_ - 1);
  }
  [[nodiscard]] std::int64_t row_of(std::int64_t z) const {
    return std::clamp<std::int64_t>((z - all_.min_z) >> shift_, 0, rows_ - 1);
  }
  [[nodiscard]] std::size_t cell_at(std::int64_t column, std::int64_t row) const {
    return static_cast<std::size_t>((row * columns_) + column);
  }
  [[nodiscard]] std::int64_t overlaps(std::span<const Bounds> boxes) const;

  Bounds all_;
  int shift_;  ///< A cell's side is two to this power, in millimetres.
  std::int64_t columns_ = 1;
  std::int64_t rows_ = 1;
};

}  // namespace riposte
