// What a client needs to show others and to move itself exactly as the server does.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "riposte/game.hpp"

namespace riposte {

/// The pose `fraction` 256ths of the way from one tick's to the next's.
[[nodiscard]] Pose between(Pose from, Pose to, std::uint8_t fraction);

/// A pose that is right, up and forward of its owner's, in the world, to the nearest millimetre.
[[nodiscard]] Pose carried(Pose local, Pose owner);

/// All that an entity's next stride depends on, beside its position and the map.
struct Gait {
  Speed speed;
  /// The parts of a millimetre that it has earned but not yet moved.
  std::int64_t remainder_x = 0;
  std::int64_t remainder_z = 0;
  Tick held;       ///< How many of the coming ticks it is known to be unable to walk.
  Tick displaced;  ///< When the server last moved it, or refused a move that it claimed.
  bool operator==(const Gait&) const = default;
};

/// A map's bounds and walls, which must be free of flaws.
class Ground {
 public:
  Ground(MapBounds bounds, std::span<const Wall> walls, int tick_rate);

  /// One `Stride`, but for solid neighbours. It updates the gait's remainders.
  [[nodiscard]] Position stride(Position from, Angle direction, const Body& body, Gait& gait) const;
  /// Whether a wall cuts the line from an area's origin to a body's middle.
  [[nodiscard]] bool shields(Position origin, const Body& body) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace riposte
