#include "broadphase/grid.hpp"

#include <numeric>

#include "base/prefetch.hpp"

namespace riposte {

void Grid::rebuild(std::span<const Disc> discs, std::span<const std::uint32_t> names,
                   std::span<const Shift> shifts) {
  static thread_local SimdBuffer<std::uint32_t> unfiled;
  levels_.clear();
  unfiled.reset(discs.size());
  std::iota(unfiled.begin(), unfiled.end(), 0U);
  // Each level takes the usual size among what is left, so a few giants cost the rest nothing.
  while (unfiled.size() > 0) {
    if (stores_.size() == levels_.size()) stores_.emplace_back();
    levels_.push_back(stores_[levels_.size()].rebuild(discs, names, shifts, unfiled));
  }
}

std::size_t Grid::count_touching(const Bounds& bounds) const {
  std::size_t count = 0;
  for (const Level& level : levels_)
    for_each_touching(level, bounds, 0, [&](std::uint32_t) { ++count; });
  return count;
}

// Only a large grid's finest level is worth it, and only a query of a few rows.
constexpr int most_prefetched_rows = 4;
constexpr std::uint32_t least_prefetched_discs = 2048;

void Grid::prefetch_cells(const Bounds& bounds) const {
  if (levels_.empty() || levels_.front().size < least_prefetched_discs) return;
  const Level& level = levels_.front();
  const Spans spans(level, bounds);
  for (int row = 0; row < std::min(spans.rows_left(), most_prefetched_rows); ++row) {
    const std::uint32_t first = spans.first_cell(row);
    prefetch_line(&level.starts[first - std::min(first, 1U)]);
    prefetch_line(&level.starts[std::min(first + spans.columns() + 1, level.cell_count)]);
  }
}

void Grid::prefetch_discs(const Bounds& bounds, Half half) const {
  if (levels_.empty() || levels_.front().size < least_prefetched_discs) return;
  const Level& level = levels_.front();
  const Spans spans(level, bounds);
  for (int row = 0; row < std::min(spans.rows_left(), most_prefetched_rows); ++row) {
    const std::uint32_t first = level.starts[spans.first_cell(row)];
    for (const std::uint32_t entry : {first, first + 15U}) {
      if (half == Half::first) {
        prefetch_line(level.id + entry);
        if (level.shift != nullptr) prefetch_line(level.shift + entry);
      } else {
        for (const std::int32_t* column : {level.x, level.z, level.radius})
          prefetch_line(column + entry);
      }
    }
  }
}

std::pair<Length, Length> Grid::cell_size() const {
  if (levels_.empty())
    return {Length(least_cell_width), Length(least_cell_width << row_aspect_shift)};
  return {Length(1 << levels_.front().column_shift), Length(1 << levels_.front().row_shift)};
}

bool Grid::find_pairs(SimdBuffer<PairKey>& pairs, std::size_t most, std::int64_t tries) const {
  pairs.clear();
  PairOutput out{pairs, most, tries};
  kernels_->pair(levels_, out);
  return !out.spent();
}

std::size_t Grid::size() const {
  std::size_t size = 0;
  for (const Level& level : levels_) size += level.size;
  return size;
}

}  // namespace riposte
