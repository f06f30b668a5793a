// Where one kind of walker can stand and go straight, among a map's floors and a world's walls.
#pragma once

#include "terrain/terrain.hpp"

namespace riposte {

/// One size of walker. Walkers of nearly the same size share a graph, which is made for the
/// largest.
struct Walker {
  Hull hull;
  const CornerGraph* graph = nullptr;  ///< Null with no map. The map owns it.
};

Walker walker_of(Hull hull, const Game& game);

class Navigator {
 public:
  /// Borrows the terrain.
  Navigator(const Terrain& terrain, Walker walker) : terrain_(&terrain), walker_(walker) {}

  [[nodiscard]] const Terrain& terrain() const { return *terrain_; }
  [[nodiscard]] const CornerGraph* graph() const { return walker_.graph; }
  [[nodiscard]] Hull hull() const { return walker_.hull; }

  /// The point on the floor that is within `reach` of that height. With no map, the point itself.
  [[nodiscard]] std::optional<FloorPoint> locate(Position at, double reach,
                                                 FloorHint* hint = nullptr) const;
  [[nodiscard]] bool keeps_to_floors(FloorPoint from, FloorPoint to);
  /// The first piece of wall in the way, if any.
  [[nodiscard]] const WallPiece* wall_between(Position from, Position to);
  [[nodiscard]] bool is_clear(FloorPoint from, FloorPoint to) {
    return keeps_to_floors(from, to) && wall_between(from.at, to.at) == nullptr;
  }
  [[nodiscard]] bool can_go_straight(Position from, Position to, FloorHint from_hint,
                                     FloorHint to_hint);

  /// The nearest place where it has room, perhaps only on one island. Where a wall leaves it a
  /// choice of sides, it takes that of `side`.
  [[nodiscard]] std::optional<FloorPoint> nearest_room(Position at, Position side,
                                                       std::optional<std::uint32_t> island = {});

  /// The same, but only on a floor within that range.
  [[nodiscard]] std::optional<FloorPoint> room_within(Position at, Position side,
                                                      std::int64_t range);

  /// Counts what it has cost so far, the same on every machine. A unit takes about 30 ns.
  std::int64_t work = 0;

 private:
  [[nodiscard]] std::optional<Vec> way_off_walls(Position at, Position side);
  [[nodiscard]] std::optional<FloorPoint> room_near(FloorPoint point, Position side);
  [[nodiscard]] std::optional<FloorPoint> nearest_on_plane(Position at, Position side);
  [[nodiscard]] std::optional<FloorPoint> nearest_within(Position at, std::int64_t range,
                                                         Position side,
                                                         std::optional<std::uint32_t> island);

  const Terrain* terrain_;
  Walker walker_;
};

}  // namespace riposte
