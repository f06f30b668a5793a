#include "terrain/grid_layout.hpp"

namespace riposte {

GridLayout::GridLayout(std::span<const Bounds> boxes, Budget budget)
    : all_(boxes.empty() ? Bounds{} : boxes.front()), shift_(budget.least_shift - 1) {
  for (const Bounds& box : boxes) {
    all_ = {std::min(all_.min_x, box.min_x), std::min(all_.min_z, box.min_z),
            std::max(all_.max_x, box.max_x), std::max(all_.max_z, box.max_z)};
  }
  do {
    ++shift_;
    columns_ = ((all_.max_x - all_.min_x) >> shift_) + 1;
    rows_ = ((all_.max_z - all_.min_z) >> shift_) + 1;
  } while (columns_ * rows_ > budget.cells || overlaps(boxes) > budget.overlaps);
}

Bounds GridLayout::bounds_of(std::size_t cell) const {
  const std::int64_t x = all_.min_x + (static_cast<std::int64_t>(cell) % columns_ << shift_);
  const std::int64_t z = all_.min_z + (static_cast<std::int64_t>(cell) / columns_ << shift_);
  return {x, z, x + (std::int64_t{1} << shift_), z + (std::int64_t{1} << shift_)};
}

std::int64_t GridLayout::overlaps(std::span<const Bounds> boxes) const {
  std::int64_t count = 0;
  for (const Bounds& box : boxes) {
    count += (column_of(box.max_x) - column_of(box.min_x) + 1) *
             (row_of(box.max_z) - row_of(box.min_z) + 1);
  }
  return count;
}

}  // namespace riposte
