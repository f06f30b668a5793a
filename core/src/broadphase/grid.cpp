#include "broadphase/grid.hpp"

#include <numeric>

namespace riposte {

void Grid::rebuild(std::span<const Disc> discs, std::span<const std::uint32_t> names) {
  levels_.clear();
  unfiled_.reset(discs.size());
  std::iota(unfiled_.begin(), unfiled_.end(), 0U);
  // Each level takes the usual size among what is left, so a few giants cost the rest nothing.
  while (unfiled_.size() > 0) {
    if (stores_.size() == levels_.size()) stores_.emplace_back();
    levels_.push_back(stores_[levels_.size()].rebuild(discs, names, unfiled_));
  }
}

std::pair<Length, Length> Grid::cell_size() const {
  if (levels_.empty())
    return {Length(least_cell_width), Length(least_cell_width << row_aspect_shift)};
  return {Length(1 << levels_.front().column_shift), Length(1 << levels_.front().row_shift)};
}

void Grid::find_pairs(Column<PairKey>& pairs) const {
  pairs.clear();
  kernels_->pair(levels_, pairs);
}

}  // namespace riposte
