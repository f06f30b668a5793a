// Finds where a line meets the triangles that stop sight and shots.
#pragma once

#include "terrain/floor_index.hpp"

namespace riposte {

struct SolidHit {
  double share = 0;    ///< Of the line.
  bool steep = false;  ///< The triangle slopes by more than 60 degrees.
};

class SolidIndex {
 public:
  /// Borrows the data.
  explicit SolidIndex(const MapData& data);

  [[nodiscard]] bool cuts(Position from, Position to) const;
  /// The first things that `cuts` will read, for a short line.
  void prefetch_line_of_sight(Position from, Position to) const;
  [[nodiscard]] std::optional<SolidHit> first_hit(Position from, Position to) const;

 private:
  [[nodiscard]] Triangle3 corners_of(std::uint32_t solid) const {
    const auto [a, b, c] = data_->solids[solid];
    return {data_->points[a], data_->points[b], data_->points[c]};
  }
  [[nodiscard]] CellGrid make_grid() const;
  /// Most short lines are above everything near them.
  [[nodiscard]] bool is_plainly_clear(Position from, Position to) const;
  /// Calls `test(triangle)` until it holds, for at least each that the line may meet.
  [[nodiscard]] bool any_near(Position from, Position to, const auto& test) const;

  const MapData* data_;
  CellGrid grid_;
  std::vector<HeightBand> cell_heights_;
  std::vector<HeightBand> entry_heights_;  ///< Of each solid's part in each cell.
};

}  // namespace riposte
