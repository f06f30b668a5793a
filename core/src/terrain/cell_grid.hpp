// A fixed grid over a map, which lists the things that touch each cell.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/prefetch.hpp"
#include "terrain/grid_layout.hpp"

namespace riposte {

/// A lookup is a chain of three loads, so it is prefetched in three stages, some time apart.
enum class LookupStage : std::uint8_t { cell, entries, things };

class CellGrid : public GridLayout {
 public:
  /// Whether a thing may touch a cell that its box does.
  using TouchesCell = std::function<bool(std::uint32_t thing, const Bounds& cell)>;

  /// A thing is known by its place among the boxes.
  explicit CellGrid(std::span<const Bounds> boxes, const TouchesCell& touches = {});

  /// The place of a cell's first entry, among those of all cells in order.
  [[nodiscard]] std::size_t first_entry(std::size_t cell) const { return starts_[cell]; }
  [[nodiscard]] std::span<const std::uint32_t> in_cell(std::size_t cell) const {
    return {entries_.data() + starts_[cell], entries_.data() + starts_[cell + 1]};
  }
  /// At least those that hold the point.
  [[nodiscard]] std::span<const std::uint32_t> at(Position point) const {
    return in_cell(cell_of(point));
  }

  template <LookupStage stage, class Thing>
  void prefetch_lookup(Position point, std::span<const Thing> things) const {
    if constexpr (stage == LookupStage::cell) prefetch_line(&starts_[cell_of(point)]);
    if constexpr (stage == LookupStage::entries) prefetch_line(at(point).data());
    if constexpr (stage == LookupStage::things) {
      for (const std::uint32_t thing : at(point)) prefetch(&things[thing]);
    }
  }

  /// Calls `visit(thing)` for at least those within that range, and for some more than once.
  void for_each_near(Position point, std::int64_t range, const auto& visit) const {
    const Bounds box{point.x.count, point.z.count, point.x.count, point.z.count};
    for_each_cell(box.grown(range), [&](std::size_t cell) {
      for (const std::uint32_t thing : in_cell(cell)) visit(thing);
    });
  }

 private:
  std::vector<std::uint32_t> starts_;  ///< Each cell's first entry, then the end.
  std::vector<std::uint32_t> entries_;
};

}  // namespace riposte
