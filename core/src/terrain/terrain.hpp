// The bounds, the walls and the map: where a body has room, how far it gets along the level, and
// which lines are cut.
#pragma once

#include <optional>

#include "terrain/map_index.hpp"
#include "terrain/named_wall_index.hpp"

namespace riposte {

/// What walls and solid neighbours see of an entity: an upright cylinder round its body.
struct Hull {
  double radius = 0;
  double low = 0;  ///< Above its position.
  double high = 0;
};

Hull hull_of(const Body& body);
inline Hull hull_of(const Archetype& archetype) {
  return hull_of(archetype.colliders.front().body);
}

/// A mover stops this far short of a wall, so that rounding cannot put it inside.
inline constexpr double skin = 2;
/// More than all of one move's nudges and rounding, so that they cannot carry a point through.
inline constexpr double least_clearance = 5;

inline double clearance_of(const WallPiece& piece, Hull hull) {
  return std::max(hull.radius + piece.half_thickness, least_clearance);
}

/// From the map's edges.
inline double clearance_of(const MapIndex& map, Hull hull) {
  return std::max(hull.radius - real(map.data.radius), least_clearance);
}

/// Whatever a move can meet is within this much more than its clearance of the start.
inline double reach_of_move(Position from, Position to) {
  const Vec way = offset(from, to);
  return std::abs(way.x) + std::abs(way.z) + skin + least_clearance;
}

/// One who stands on a wall's top is clear of it.
inline bool in_the_way(const WallPiece& piece, Position at, Hull hull) {
  return real(at.y) + hull.low < piece.top && real(at.y) + hull.high >= piece.base;
}

enum class AtWall : std::uint8_t { slide, stop };

/// Copying one is cheap, since copies share their walls and their map.
class Terrain {
 public:
  /// None of its walls can be changed.
  Terrain(MapBounds bounds, std::span<const Wall> walls, std::shared_ptr<const Map> map = {});
  explicit Terrain(const Game& game) : Terrain(game.bounds, game.walls, game.map) {}
  /// With these in place of the game's own named walls.
  Terrain(const Game& game, std::span<const Wall> named_walls);

  [[nodiscard]] NamedWallIndex& named_walls() { return named_; }
  /// Null if it has none.
  [[nodiscard]] const MapIndex* map() const { return index_; }

  [[nodiscard]] bool has_wall_pieces() const { return fixed_ || !named_.empty(); }
  [[nodiscard]] bool has_obstacles() const { return has_wall_pieces() || index_ != nullptr; }
  [[nodiscard]] bool in_bounds(Position at) const { return in_world(at) && clamped(at) == at; }
  [[nodiscard]] Position clamped(Position at) const {
    return {std::clamp(at.x, bounds_.min.x, bounds_.max.x), at.y,
            std::clamp(at.z, bounds_.min.z, bounds_.max.z)};
  }
  [[nodiscard]] bool clear_of_walls(Position at, Hull hull) const;
  /// Of the map's edges too.
  [[nodiscard]] bool has_room(Position at, Hull hull) const;

  /// How far a body gets at its own height. It never ends deeper in a wall than it began.
  [[nodiscard, gnu::always_inline]] Position slide(Position from, Position to, Hull hull,
                                                   AtWall at_wall, bool heeds_edges = true) const {
    to = clamped(to);
    const bool near_edges =
        heeds_edges && index_ != nullptr &&
        index_->barrier_distances.at(from) <= clearance_of(*index_, hull) + reach_of_move(from, to);
    return near_edges || has_wall_pieces() ? slide_among_walls(from, to, hull, at_wall, near_edges)
                                           : to;
  }

  /// The share of a line that comes before the first wall or solid, less a margin.
  [[nodiscard]] std::optional<double> first_wall(Position from, Position to, double margin) const;
  [[nodiscard]] bool walls_cut(Position from, Position to) const {
    return has_wall_pieces() && any_wall_cuts(from, to);
  }
  /// For a line of sight. An end that lies on a floor is not hidden by that floor's own bumps.
  [[nodiscard]] bool cuts(Position from, Position to) const {
    return walls_cut(from, to) ||
           (index_ != nullptr && index_->solids.cuts(from, to) && solids_shield(from, to, true));
  }
  /// For a line with an end at someone's feet. What it stands on is under the line, and not on it.
  [[nodiscard]] bool shields(Position from, Position to) const {
    return walls_cut(raised(from, Length{1}), raised(to, Length{1})) ||
           (index_ != nullptr && solids_shield(from, to));
  }
  /// A ray's cover is tested along it, and any other area's on the line to the body's middle.
  [[nodiscard]] bool shields(const PlacedArea& area, const Body& body) const;
  /// Whether one piece of wall surely cuts the line to every point of the box between two corners.
  [[nodiscard]] bool hides(Position from, Position low, Position high) const;

  /// Calls `visit(piece)` for at least those within `margin` of a line, and for some more than
  /// once.
  void for_each_wall_near(Position from, Position to, double margin, const auto& visit) const {
    const Segment line{{real(from.x), real(from.z)}, {real(to.x), real(to.z)}};
    std::ignore = any_near(line, margin, [&](const WallPiece& piece, std::size_t /*place*/) {
      visit(piece);
      return false;
    });
  }

 private:
  /// Calls `test(piece, place)` until it holds. Places rise in the order of the game's walls.
  [[nodiscard]] bool any_near(const Segment& line, double margin, const auto& test) const {
    const auto test_fixed = [&](const WallPiece& piece) { return test(piece, std::size_t{0}); };
    const auto test_named = [&](const WallPiece& piece, std::size_t place) {
      return test(piece, place + 1);
    };
    return (fixed_ && fixed_->any_near(line, margin, test_fixed)) ||
           named_.any_near(line, margin, test_named);
  }
  [[nodiscard]] bool any_wall_cuts(Position from, Position to) const;
  /// `is_cut` says that the line is known to be, before its ends are lifted off any floor.
  [[nodiscard]] bool solids_shield(Position from, Position to, bool is_cut = false) const;
  [[nodiscard]] Position slide_among_walls(Position from, Position to, Hull hull, AtWall at_wall,
                                           bool heeds_edges) const;

  MapBounds bounds_;
  std::shared_ptr<const WallIndex> fixed_;  ///< Null if there are none.
  NamedWallIndex named_;
  std::shared_ptr<const Map> map_;
  const MapIndex* index_ = map_ ? &map_->index() : nullptr;
};

}  // namespace riposte
