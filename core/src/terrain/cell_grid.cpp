#include "terrain/cell_grid.hpp"

#include <numeric>

namespace riposte {

CellGrid::CellGrid(std::span<const Bounds> boxes, const TouchesCell& touches)
    : GridLayout(boxes, {.least_shift = 9,
                         .cells = (4 * std::ssize(boxes)) + 4096,
                         .overlaps = (40 * std::ssize(boxes)) + 16'384}),
      starts_(cell_count() + 1) {
  const auto for_each_entry = [&](const auto& visit) {
    for (auto thing = static_cast<std::uint32_t>(boxes.size()); thing-- > 0;) {
      for_each_cell(boxes[thing], [&](std::size_t cell) {
        if (!touches || touches(thing, bounds_of(cell))) visit(thing, cell);
      });
    }
  };
  for_each_entry([&](std::uint32_t /*thing*/, std::size_t cell) { ++starts_[cell]; });
  std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(starts_.back());
  for_each_entry([&](std::uint32_t thing, std::size_t cell) { entries_[--starts_[cell]] = thing; });
}

}  // namespace riposte
