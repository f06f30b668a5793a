// The map's bounds and walls: where a body can stand and move, and which lines are cut.
#pragma once

#include <optional>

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

enum class AtWall : std::uint8_t { slide, stop };

/// Copying one is cheap, since copies share their walls.
class Terrain {
 public:
  /// None of its walls can be changed.
  Terrain(MapBounds bounds, std::span<const Wall> walls);
  explicit Terrain(const Game& game) : Terrain(game.bounds, game.walls) {}
  /// With these in place of the game's own named walls.
  Terrain(const Game& game, std::span<const Wall> named_walls);

  [[nodiscard]] NamedWallIndex& named_walls() { return named_; }

  [[nodiscard]] bool has_walls() const { return fixed_ || !named_.empty(); }

  [[nodiscard]] bool in_bounds(Position at) const { return in_world(at) && clamped(at) == at; }
  [[nodiscard]] Position clamped(Position at) const {
    return {std::clamp(at.x, bounds_.min.x, bounds_.max.x), at.y,
            std::clamp(at.z, bounds_.min.z, bounds_.max.z)};
  }
  [[nodiscard]] bool has_room(Position at, Hull hull) const;

  /// How far a body gets along the ground. It never ends deeper in a wall than it began.
  [[nodiscard]] Position move(Position from, Position to, Hull hull, AtWall at_wall) const {
    return has_walls() ? move_among_walls(from, clamped(to), hull, at_wall) : clamped(to);
  }

  /// The share of a line that comes before the first wall, if it passes within `margin` of one.
  [[nodiscard]] std::optional<double> first_wall(Position from, Position to, double margin) const;
  [[nodiscard]] bool cuts(Position from, Position to) const {
    return has_walls() && any_cuts(from, to);
  }
  /// Whether one piece of wall surely cuts the line to every point of the box between two corners.
  [[nodiscard]] bool hides(Position from, Position low, Position high) const;

 private:
  /// Calls `test(piece, place)` until it holds. Places rise in the order of the game's walls.
  [[nodiscard]] bool any_near(const Segment& line, double margin, const auto& test) const;
  [[nodiscard]] bool any_cuts(Position from, Position to) const;
  [[nodiscard]] Position move_among_walls(Position from, Position to, Hull hull,
                                          AtWall at_wall) const;

  MapBounds bounds_;
  std::shared_ptr<const WallIndex> fixed_;  ///< Null if there are none.
  NamedWallIndex named_;
};

}  // namespace riposte
