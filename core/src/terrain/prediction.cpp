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
  const Heading heading = heading_of(direction);
  const Position goal =
      advanced(from, stride_along(heading.x, gait.speed, parts_->tick_rate, gait.remainder_x),
               stride_along(heading.z, gait.speed, parts_->tick_rate, gait.remainder_z));
  return parts_->terrain.move(from, goal, hull_of(body), AtWall::slide);
}

bool Ground::shields(Position origin, const Body& body) const {
  return parts_->terrain.cuts(origin, middle_of(body));
}

}  // namespace riposte
