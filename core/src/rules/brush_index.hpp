// Finds the brush that covers a place.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/placed_area.hpp"

namespace riposte {

class BrushIndex {
 public:
  /// Borrows the areas.
  explicit BrushIndex(std::span<const Area> areas);

  [[nodiscard]] bool empty() const { return patches_.empty(); }
  /// Whether that place is in brush, and in none that also holds the eye.
  [[nodiscard]] bool hides(Position place, Position eye) const;

 private:
  struct Patch {
    PlacedArea area;
    Bounds bounds;

    [[nodiscard]] bool holds(Position at) const;
  };

  [[nodiscard]] std::size_t strip_of(std::int64_t x) const;

  std::vector<Patch> patches_;
  /// The patches that reach into each strip of the ground, from the least x to the greatest.
  std::array<std::vector<std::uint32_t>, 64> strips_;
  std::int64_t min_x_ = 0;
  std::int64_t strip_width_ = 1;
};

}  // namespace riposte
