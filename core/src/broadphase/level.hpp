// One uniform grid, for discs up to one size, sorted by cell into a structure of arrays.
//
// The plane's cells are folded into a table whose size follows the population, so empty space costs
// nothing and far-apart towns share the table without crowding it. Cells that are neighbours along
// x stay neighbours in the table, so each row of a query is one span of the arrays.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <utility>

#include "base/simd_buffer.hpp"
#include "base/working_set.hpp"
#include "geometry/placed_area.hpp"

namespace riposte {

/// Two discs pair when either seeks a group that the other is in.
struct Filter {
  std::uint16_t groups = 0;
  std::uint16_t seeks = 0;

  [[nodiscard]] std::uint32_t packed() const { return groups | (std::uint32_t{seeks} << 16U); }
};

/// What the grid knows of a body: a circle that holds its footprint. Its box is the square round
/// that.
struct Disc {
  std::int32_t x = 0;
  std::int32_t z = 0;
  std::int32_t radius : 31 = 0;
  bool loose : 1 = false;  ///< The footprint does not fill the circle.
  Filter filter;
};
static_assert(sizeof(Disc) == 16);

inline Disc disc_at(Position at, std::int32_t radius, bool loose, Filter filter) {
  constexpr std::int32_t fits = (1 << 30) - 1;
  return {at.x.count, at.z.count, radius & fits, loose, filter};
}

/// How far a disc moved, in a straight line, during the tick that brought it to where it is filed.
struct Shift {
  static constexpr std::int32_t longest = INT16_MAX;

  /// For a curve, or for a line that is too long.
  static constexpr Shift unknown() { return {INT16_MIN, INT16_MIN}; }
  static Shift between(Position from, Position to) {
    const std::int64_t x = std::int64_t{to.x.count} - from.x.count;
    const std::int64_t z = std::int64_t{to.z.count} - from.z.count;
    return std::max(std::abs(x), std::abs(z)) > longest
               ? unknown()
               : Shift{static_cast<std::int16_t>(x), static_cast<std::int16_t>(z)};
  }

  [[nodiscard]] constexpr std::uint32_t packed() const {
    return static_cast<std::uint16_t>(x) | (std::uint32_t{static_cast<std::uint16_t>(z)} << 16U);
  }

  std::int16_t x = 0;
  std::int16_t z = 0;
};

/// Where a query takes the discs to be.
struct Backdating {
  /// It undoes that many 256ths of each disc's shift, which the grid must then have been given.
  int parts = 0;
  /// No disc is further than this from where it is filed. With no parts, any may be that far.
  std::int32_t margin = 0;
};

/// Set on an id that the exact test must settle.
inline constexpr std::uint32_t unsure = 1U << 31U;

inline constexpr std::uint32_t least_cell_width = 2048;
/// Rows are taller than cells are wide: a query pays for each row, but little for a row's length.
inline constexpr int row_aspect_shift = 2;

/// How the plane maps to the table. A disc is filed under the cell of its box's least corner, and
/// is no wider than a cell.
struct Folding {
  int column_shift = 0;
  int row_shift = 0;
  std::uint32_t cell_count = 0;  ///< A power of two.
  std::uint32_t row_stride = 0;

  [[nodiscard]] std::int32_t column_of(std::int32_t x) const { return x >> column_shift; }
  [[nodiscard]] std::int32_t row_of(std::int32_t z) const { return z >> row_shift; }
  [[nodiscard]] std::uint32_t cell_at(std::int32_t column, std::int32_t row) const {
    return ((static_cast<std::uint32_t>(row) * row_stride) + static_cast<std::uint32_t>(column)) &
           (cell_count - 1);
  }
};

/// A built level, as pointers. A kernel takes a copy, which its own stores cannot alias. A vector
/// can be loaded at any entry up to `size`.
struct Level : Folding {
  std::uint32_t size = 0;
  const std::int32_t* x = nullptr;
  const std::int32_t* z = nullptr;
  const std::int32_t* radius = nullptr;
  const std::uint32_t* filter = nullptr;
  const std::uint32_t* shift = nullptr;   ///< Only if the grid was given them.
  const std::uint32_t* id = nullptr;      ///< With `unsure` set on a loose disc's.
  const std::uint32_t* starts = nullptr;  ///< Each cell's first entry, then `size` twice.
};

class LevelStore {
 public:
  /// Files the discs listed in `ids` that are of the usual size among them, and leaves the larger
  /// ones in `ids`. The level lasts until the next rebuild.
  Level rebuild(std::span<const Disc> discs, std::span<const std::uint32_t> names,
                std::span<const Shift> shifts, SimdBuffer<std::uint32_t>& ids);
  void list_memory(WorkingSet& set) const {
    set.add_all(x_, z_, radius_, filter_, shift_, id_, starts_);
  }

 private:
  void sort_ids(std::span<const Disc> discs, std::span<const std::uint32_t> ids, Folding folding);

  SimdBuffer<std::int32_t> x_, z_, radius_;
  SimdBuffer<std::uint32_t> filter_, shift_, id_, starts_;
};

/// Entries `begin` to `end`. Folding mixes in entries of other rows, which a scan tells by their
/// `z - radius`, and must skip: it may meet them again in their own row.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::int32_t min_edge = INT32_MIN;
  std::int32_t max_edge = INT32_MAX;
};

/// Walks the spans that hold every entry of a level whose box can touch the bounds.
class Spans {
 public:
  [[gnu::always_inline]] Spans(const Level& level, const Bounds& bounds)
      : level_(level),
        column_(level.column_of(narrow(bounds.min_x - (std::int64_t{1} << level.column_shift)))),
        columns_(static_cast<std::uint32_t>(level.column_of(narrow(bounds.max_x)) - column_ + 1)),
        row_(level.row_of(narrow(bounds.min_z - (std::int64_t{1} << level.column_shift)))),
        last_row_(level.row_of(narrow(bounds.max_z))),
        // Past the size of the table, reading every entry once is less work.
        whole_(std::int64_t{columns_} * (last_row_ - row_ + 1) >= level.cell_count) {}

  [[gnu::always_inline]] bool next(Span& span) {
    if (wrapped_ != 0) [[unlikely]] {
      span.begin = 0;
      span.end = level_.starts[std::exchange(wrapped_, 0)];
      return true;
    }
    if (row_ > last_row_) return false;
    if (whole_) [[unlikely]] {
      span = {0, level_.size};
      row_ = last_row_ + 1;
      return true;
    }
    const std::uint32_t first = level_.cell_at(column_, row_);
    const std::uint32_t end = std::min(first + columns_, level_.cell_count);
    const std::int32_t edge = row_++ << level_.row_shift;
    wrapped_ = first + columns_ - end;
    span = {level_.starts[first], level_.starts[end], edge, edge + ((1 << level_.row_shift) - 1)};
    return true;
  }

  [[nodiscard]] std::uint32_t columns() const { return columns_; }
  [[nodiscard]] std::int32_t rows_left() const { return last_row_ - row_ + 1; }
  /// Of the row that many after the next.
  [[nodiscard]] std::uint32_t first_cell(std::int32_t rows) const {
    return level_.cell_at(column_, row_ + rows);
  }

 private:
  static std::int32_t narrow(std::int64_t value) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(value, INT32_MIN, INT32_MAX));
  }

  const Level& level_;
  std::int32_t column_;
  std::uint32_t columns_;
  std::int32_t row_;
  std::int32_t last_row_;
  bool whole_;
  std::uint32_t wrapped_ = 0;  ///< Cells of the last row that ran off the table's end.
};

/// The box of one entry.
inline Bounds bounds_of(const Level& level, std::uint32_t entry) {
  return Bounds{level.x[entry], level.z[entry], level.x[entry], level.z[entry]}.grown(
      level.radius[entry]);
}

/// Visits each entry from `first` on whose box touches the bounds.
template <class Visit>
void for_each_touching(const Level& level, const Bounds& bounds, std::uint32_t first,
                       const Visit& visit) {
  Spans spans(level, bounds);
  for (Span span; spans.next(span);) {
    for (std::uint32_t i = std::max(span.begin, first); i < span.end; ++i) {
      const Bounds box = bounds_of(level, i);
      if (box.min_x <= bounds.max_x && bounds.min_x <= box.max_x && box.min_z <= bounds.max_z &&
          bounds.min_z <= box.max_z && span.min_edge <= box.min_z && box.min_z <= span.max_edge) {
        visit(i);
      }
    }
  }
}

}  // namespace riposte
