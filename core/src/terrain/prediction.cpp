#include "riposte/prediction.hpp"

#include "geometry/body.hpp"
#include "geometry/stride.hpp"
#include "terrain/terrain.hpp"

namespace riposte {

Pose between(Pose from, Pose to, std::uint8_t fraction) {
  constexpr std::int64_t whole = parts_of_tick;
  return interpolate(from, to, fraction, whole);
}

struct Ground::Parts {
  Terrain terrain;
  int tick_rate;
};

Ground::Ground(MapBounds bounds, std::span<const Wall> walls, int tick_rate)
    : parts_(std::make_shared<const Parts>(Parts{Terrain(bounds, walls), tick_rate})) {}

Position Ground::stride(Position from, Angle direction, const Body& body, Gait& gait) const {
  Remainder remainder{gait.remainder_x, gait.remainder_z};
  const Position goal =
      riposte::stride(from, heading_of(direction), gait.speed, parts_->tick_rate, remainder);
  gait.remainder_x = remainder.x;
  gait.remainder_z = remainder.z;
  return parts_->terrain.move(from, goal, hull_of(body), AtWall::slide);
}

bool Ground::shields(Position origin, const Body& body) const {
  return parts_->terrain.cuts(origin, middle_of(body));
}

}  // namespace riposte
