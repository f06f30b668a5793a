// Following the ground, jumping, falling and flying. The server and the C++ client share this, and
// the other client libraries do the same sums in the same order.
#pragma once

#include "riposte/prediction.hpp"
#include "terrain/terrain.hpp"

namespace riposte {

/// How one kind of entity moves.
struct Mobility {
  Hull hull;
  VerticalSpeeds speeds;
  Speed gravity;  ///< With none, it keeps its height.
  int tick_rate = 1;
};

struct Kinematics {
  Position at;
  Speed rise;
  bool grounded = false;
};

/// What a body would stand on, and how high it can go there. Both are heights of its position.
struct Support {
  Length floor;
  Length ceiling = max_coordinate;
};

class Locomotion {
 public:
  /// Borrows them all.
  Locomotion(const Terrain& terrain, const Mobility& mobility, FloorHint* hint = nullptr)
      : terrain_(&terrain), mobility_(&mobility), hint_(hint) {}

  [[nodiscard]] bool falls() const {
    return mobility_->gravity > Speed{} && !mobility_->speeds.flies;
  }
  /// The highest that is no more than a step above it. Empty over nothing at all.
  [[nodiscard]] std::optional<Support> support(Position at) const;
  /// Where one that is put there would be: lifted to the ground, if it is under that. Empty if
  /// there is no ground.
  [[nodiscard]] std::optional<Position> placed_at(Position at) const;

  // One tick is `begin`, perhaps `jump` and `walk`, and then `end`.

  [[nodiscard]] Kinematics begin(Position at, Speed rise) const;
  void jump(Kinematics& body) const;
  /// With gravity, the goal's height counts for nothing.
  [[nodiscard]] Kinematics walk(Kinematics body, Position goal, AtWall at_wall) const {
    if (mobility_->gravity == Speed{})
      return {terrain_->slide(body.at, goal, mobility_->hull, at_wall)};
    walk_with_gravity(body, goal, at_wall);
    return body;
  }
  /// One that flies climbs by up to that much, or sinks.
  void end(Kinematics& body, Length climb = {}) const;

 private:
  [[nodiscard]] Length step() const {
    return terrain_->map() != nullptr ? terrain_->map()->data.step : Length{};
  }
  [[nodiscard]] std::optional<Support> support(Position at, Length reach) const;
  [[nodiscard]] Support support_on(Length floor, Length headroom) const;
  [[nodiscard]] Support support_among_walls(Support best, Position at) const;
  [[nodiscard]] std::optional<Support> support_of_map(const MapIndex& map, Position at,
                                                      Length reach) const;
  void walk_with_gravity(Kinematics& body, Position goal, AtWall at_wall) const;
  /// Along one axis, unless a solid is in the way.
  [[nodiscard]] Position flown(Position from, Position to) const;
  /// Along x, and then along z.
  [[nodiscard]] Position flown_level(Position from, Position to) const;
  /// Whether that height is within reach of the ground under `from`.
  [[nodiscard]] bool slopes_up_to(Length floor, Position from, Length reach) const;

  const Terrain* terrain_;
  const Mobility* mobility_;
  FloorHint* hint_;
};

/// What the controls ask of one that flies.
inline Length climb_of(bool jump, bool dive) {
  return Length((static_cast<int>(jump) - static_cast<int>(dive)) * max_coordinate.count);
}

/// One tick further along its arc.
Position leap_on(Position from, Leap& leap);

}  // namespace riposte
