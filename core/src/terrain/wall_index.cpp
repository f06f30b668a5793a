#include "terrain/wall_index.hpp"

#include <bit>
#include <numeric>

namespace riposte {
namespace {

/// Covers the rounding in finding a line's cells.
constexpr double rounding_slack = 1;

Vec to_vec(GroundPoint point) { return {real(point.x), real(point.z)}; }

}  // namespace

void add_pieces(const Wall& wall, std::vector<WallPiece>& pieces) {
  for (std::size_t i = wall.points.size() == 1 ? 0 : 1; i < wall.points.size(); ++i) {
    pieces.push_back({{to_vec(wall.points[i == 0 ? 0 : i - 1]), to_vec(wall.points[i])},
                      real(wall.thickness) / 2,
                      real(wall.base),
                      real(wall.top)});
  }
}

WallIndex::WallIndex(std::vector<WallPiece> pieces, std::size_t most_entries)
    : pieces_(std::move(pieces)) {
  const auto entries = [&] {
    double sum = 0;
    for (const WallPiece& piece : pieces_)
      sum += cells_along(piece.line, piece.half_thickness + rounding_slack);
    return sum;
  };
  while (entries() > static_cast<double>(most_entries)) per_cell_ /= 2;

  const std::size_t cells = std::bit_ceil(static_cast<std::size_t>(entries()) * 2);
  // The golden ratio spreads rows evenly round the table.
  row_stride_ = static_cast<std::int64_t>(static_cast<double>(cells) * 0.618'033'988'75) | 1;
  starts_.assign(cells + 1, 0);
  for (const WallPiece& piece : pieces_) {
    for_each_cell(piece.line, piece.half_thickness + rounding_slack,
                  [&](std::size_t cell) { ++starts_[cell]; });
  }
  std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(starts_.back());
  for (std::uint32_t i = 0; i < pieces_.size(); ++i) {
    for_each_cell(pieces_[i].line, pieces_[i].half_thickness + rounding_slack,
                  [&](std::size_t cell) { entries_[--starts_[cell]] = i; });
  }
}

}  // namespace riposte
