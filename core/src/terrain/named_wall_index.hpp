// Finds the pieces of the walls that can change. Each wall has an index of its own, so a change
// costs only that wall's pieces. Above them is an index with one thick piece to cover each wall.
#pragma once

#include <memory>
#include <string>

#include "terrain/wall_index.hpp"

namespace riposte {

/// Copies share the walls that they have in common.
class NamedWallIndex {
 public:
  /// Adds the wall last, or replaces the one of that name. With no points, it removes that one.
  void change(const Wall& wall);
  /// Must come between a change and a search.
  void finish_changes();

  [[nodiscard]] bool empty() const { return walls_.empty(); }

  /// As a `WallIndex` does, but it calls `test(piece, place of its wall)`.
  [[nodiscard]] bool any_near(const Segment& line, double margin, const auto& test) const {
    return !empty() && covers_.any_near(line, margin, [&](const WallPiece& cover) {
      if (gap_from_line(cover.line, line) > cover.half_thickness + margin + 1) return false;
      const auto place = static_cast<std::size_t>(&cover - covers_.pieces().data());
      return walls_[place]->index.any_near(
          line, margin, [&](const WallPiece& piece) { return test(piece, place); });
    });
  }

 private:
  struct IndexedWall {
    std::string name;
    WallPiece cover;
    WallIndex index;
  };

  std::vector<std::shared_ptr<const IndexedWall>> walls_;
  WallIndex covers_;
  bool changed_ = false;
};

}  // namespace riposte
