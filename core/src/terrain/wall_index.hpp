// Finds the straight pieces of wall near a line, in a time that does not grow with the map.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "geometry/plane.hpp"
#include "riposte/game.hpp"

namespace riposte {

struct WallPiece {
  Segment line;  ///< In the world.
  double half_thickness = 0;
  double base = 0;
  double top = 0;

  [[nodiscard]] Segment seen_from(Position at) const {
    const Vec origin{real(at.x), real(at.z)};
    return {line.from - origin, line.to - origin};
  }
};

/// Appends them in order. A wall of one point is a pillar.
void add_pieces(const Wall& wall, std::vector<WallPiece>& pieces);

class WallIndex {
 public:
  /// Its cells are as small as that many entries allow, which must be over four for each piece.
  explicit WallIndex(std::vector<WallPiece> pieces = {}, std::size_t most_entries = 0);

  [[nodiscard]] std::span<const WallPiece> pieces() const { return pieces_; }

  /// Calls `test(const WallPiece&)` until it holds, for at least those within `margin` of the line,
  /// and for some of them more than once.
  [[nodiscard]] bool any_near(const Segment& line, double margin, const auto& test) const {
    if (cells_along(line, margin) > static_cast<double>(pieces_.size()))
      return std::ranges::any_of(pieces_, test);
    bool found = false;
    for_each_run(line, margin, [&](std::size_t first, std::size_t end) {
      for (std::uint32_t entry = starts_[first]; !found && entry < starts_[end]; ++entry)
        found = test(pieces_[entries_[entry]]);
    });
    return found;
  }

 private:
  /// At least as many as `for_each_run` covers.
  [[nodiscard]] double cells_along(const Segment& line, double margin) const {
    const Vec way = line.to - line.from;
    const double across = (2 * margin * per_cell_) + 2;
    return (((std::abs(way.x) + std::abs(way.z)) * per_cell_) + across) * across;
  }

  [[nodiscard]] std::int64_t cell_of(double coordinate) const {
    constexpr double shift = 1 << 24;  // Makes it positive, so that truncation rounds down.
    return static_cast<std::int64_t>((coordinate * per_cell_) + shift);
  }

  /// The plane's cells fold into the table, row by row. It calls `visit(first, end)` for each run
  /// of cells that lie side by side there.
  template <class Visit>
  void for_each_run(const Segment& line, double margin, const Visit& visit) const {
    const Vec way = line.to - line.from;
    const std::int64_t first_row = cell_of(std::min(line.from.z, line.to.z) - margin);
    const std::int64_t last_row = cell_of(std::max(line.from.z, line.to.z) + margin);
    for (std::int64_t row = first_row; row <= last_row; ++row) {
      Segment part = line;
      if (last_row - first_row > 1 && way.z != 0) {
        const double edge = static_cast<double>(row - cell_of(0)) / per_cell_;
        const auto at = [&](double z) {
          return line.from + way * std::clamp((z - line.from.z) / way.z, 0.0, 1.0);
        };
        part = {at(edge - margin), at(edge + (1 / per_cell_) + margin)};
      }
      const std::int64_t column = cell_of(std::min(part.from.x, part.to.x) - margin);
      const std::size_t cells = starts_.size() - 1;
      std::size_t first = static_cast<std::size_t>((row * row_stride_) + column) & (cells - 1);
      auto left =
          static_cast<std::size_t>(cell_of(std::max(part.from.x, part.to.x) + margin) - column + 1);
      for (; first + left > cells; left -= cells - std::exchange(first, 0)) visit(first, cells);
      visit(first, first + left);
    }
  }

  void for_each_cell(const Segment& line, double margin, const auto& visit) const {
    for_each_run(line, margin, [&](std::size_t first, std::size_t end) {
      for (std::size_t cell = first; cell < end; ++cell) visit(cell);
    });
  }

  std::vector<WallPiece> pieces_;
  double per_cell_ = 1.0 / 2048;  ///< Cells in a millimetre; a power of two.
  std::int64_t row_stride_ = 1;
  std::vector<std::uint32_t> starts_;  ///< Each cell's first entry, then the end.
  std::vector<std::uint32_t> entries_;
};

}  // namespace riposte
