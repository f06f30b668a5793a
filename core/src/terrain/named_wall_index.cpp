#include "terrain/named_wall_index.hpp"

namespace riposte {
namespace {

constexpr std::size_t entries_per_piece = 8;
constexpr std::size_t entries_per_cover = 64;

WallPiece cover_of(std::span<const WallPiece> pieces) {
  WallPiece cover = pieces.front();
  cover.line.to = pieces.back().line.to;
  double furthest = 0;
  for (const WallPiece& piece : pieces)
    furthest = std::max(furthest, distance(cover.line, piece.line.to));
  cover.half_thickness += furthest;
  return cover;
}

}  // namespace

void NamedWallIndex::change(const Wall& wall) {
  changed_ = true;
  const auto known =
      std::ranges::find_if(walls_, [&](const auto& other) { return other->name == wall.name; });
  if (wall.points.empty()) {
    if (known != walls_.end()) walls_.erase(known);
    return;
  }
  std::vector<WallPiece> pieces;
  add_pieces(wall, pieces);
  (known != walls_.end() ? *known : walls_.emplace_back()) =
      std::make_shared<const IndexedWall>(IndexedWall{
          wall.name, cover_of(pieces), WallIndex(pieces, entries_per_piece * pieces.size())});
}

void NamedWallIndex::finish_changes() {
  if (!std::exchange(changed_, false)) return;
  std::vector<WallPiece> covers;
  covers.reserve(walls_.size());
  for (const auto& wall : walls_) covers.push_back(wall->cover);
  covers_ = WallIndex(std::move(covers), entries_per_cover * walls_.size());
}

}  // namespace riposte
