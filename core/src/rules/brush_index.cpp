#include "rules/brush_index.hpp"

#include <algorithm>

namespace riposte {

bool BrushIndex::Patch::holds(Position at) const {
  return bounds.min_x <= at.x.count && at.x.count <= bounds.max_x && bounds.min_z <= at.z.count &&
         at.z.count <= bounds.max_z && area.judge({.at = at}).hit;
}

BrushIndex::BrushIndex(std::span<const Area> areas) {
  if (areas.empty()) return;
  std::int64_t max_x = INT64_MIN;
  min_x_ = INT64_MAX;
  for (const Area& area : areas) {
    const PlacedArea placed(area);
    const Bounds bounds = patches_.emplace_back(Patch{placed, placed.bounds()}).bounds;
    min_x_ = std::min<std::int64_t>(min_x_, bounds.min_x);
    max_x = std::max<std::int64_t>(max_x, bounds.max_x);
  }
  strip_width_ = ((max_x - min_x_) / std::ssize(strips_)) + 1;
  for (std::uint32_t i = 0; i < patches_.size(); ++i) {
    const Bounds& bounds = patches_[i].bounds;
    for (std::size_t strip = strip_of(bounds.min_x); strip <= strip_of(bounds.max_x); ++strip)
      strips_.at(strip).push_back(i);
  }
}

std::size_t BrushIndex::strip_of(std::int64_t x) const {
  return static_cast<std::size_t>(
      std::clamp<std::int64_t>((x - min_x_) / strip_width_, 0, std::ssize(strips_) - 1));
}

bool BrushIndex::hides(Position place, Position eye) const {
  bool covered = false;
  for (const std::uint32_t i : strips_.at(strip_of(place.x.count))) {
    if (!patches_[i].holds(place)) continue;
    if (patches_[i].holds(eye)) return false;
    covered = true;
  }
  return covered;
}

}  // namespace riposte
