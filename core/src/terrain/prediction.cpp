#include "riposte/prediction.hpp"

#include "geometry/body.hpp"
#include "geometry/stride.hpp"
#include "terrain/locomotion.hpp"

namespace riposte {

Pose between(Pose from, Pose to, std::uint8_t fraction) {
  constexpr std::int64_t whole = parts_of_tick;
  return interpolate(from, to, fraction, whole);
}

struct Ground::Parts {
  Terrain terrain;
  int tick_rate;
  Speed gravity;
};

Ground::Ground(MapBounds bounds, std::span<const Wall> walls, int tick_rate)
    : Ground(bounds, walls, tick_rate, {}, nullptr) {}

Ground::Ground(MapBounds bounds, std::span<const Wall> walls, int tick_rate, Speed gravity,
               std::shared_ptr<const Map> map)
    : parts_(std::make_shared<const Parts>(
          Parts{Terrain(bounds, walls, std::move(map)), tick_rate, gravity})) {}

Position Ground::stride(Position from, Angle direction, const Body& body, Gait& gait) const {
  return advance(from, {.direction = direction}, body, {.fall = Archetype{}.fall_speed}, gait);
}

Position Ground::advance(Position from, const Stride& controls, const Body& body,
                         const VerticalSpeeds& speeds, Gait& gait) const {
  if (gait.leap.left > Tick{}) return leap_on(from, gait.leap);
  const Mobility mobility{hull_of(body), speeds, parts_->gravity, parts_->tick_rate};
  const Locomotion locomotion(parts_->terrain, mobility);
  Kinematics moving = locomotion.begin(from, gait.rise);
  if (controls.jump) locomotion.jump(moving);
  if (controls.direction) {
    const Heading heading = heading_of(*controls.direction);
    const Position goal = advanced(
        moving.at, stride_along(heading.x, gait.speed, parts_->tick_rate, gait.remainder_x),
        stride_along(heading.z, gait.speed, parts_->tick_rate, gait.remainder_z));
    moving = locomotion.walk(moving, goal, AtWall::slide);
  }
  locomotion.end(moving, climb_of(controls.jump, controls.dive));
  gait.rise = moving.rise;
  return moving.at;
}

bool Ground::shields(Position origin, const Body& body) const {
  return parts_->terrain.shields(origin, middle_of(body));
}

bool Ground::shields(const Area& area, const Body& body) const {
  return parts_->terrain.shields(PlacedArea(area), body);
}

}  // namespace riposte
