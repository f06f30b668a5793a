// What a client needs to show others and to move itself exactly as the server does.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "riposte/commands.hpp"
#include "riposte/game.hpp"

namespace riposte {

/// The pose `fraction` 256ths of the way from one tick's to the next's.
[[nodiscard]] Pose between(Pose from, Pose to, std::uint8_t fraction);

/// A pose that is right, up and forward of its owner's, in the world, to the nearest millimetre.
[[nodiscard]] Pose carried(Pose local, Pose owner);

/// The rest of a leap or of a throw, which nothing stops.
struct Leap {
  Position to;
  Tick left;              ///< 0 if there is none.
  std::int64_t pull = 0;  ///< What each tick adds to its fall, in 256ths of a millimetre.

  bool operator==(const Leap&) const = default;
};

/// All that an entity's next stride depends on, beside its position and the map.
struct Gait {
  Speed speed;
  /// The parts of a millimetre that it has earned but not yet moved.
  std::int64_t remainder_x = 0;
  std::int64_t remainder_z = 0;
  Tick held;       ///< How many of the coming ticks it is known to be unable to walk.
  Tick displaced;  ///< When the server last moved it, or refused a move that it claimed.
  Speed rise;      ///< Below 0 as it falls.
  Leap leap;
  bool operator==(const Gait&) const = default;
};

/// Internal: how an archetype moves up and down.
struct VerticalSpeeds {
  Speed jump;  ///< As it leaves the ground.
  Speed climb;
  Speed fall;
  bool flies = false;
};

/// Internal.
[[nodiscard]] VerticalSpeeds vertical_speeds_of(const Archetype& archetype, const Game& game);

/// A map's bounds and walls, which must be free of flaws.
class Ground {
 public:
  Ground(MapBounds bounds, std::span<const Wall> walls, int tick_rate);
  /// Internal.
  Ground(MapBounds bounds, std::span<const Wall> walls, int tick_rate, Speed gravity,
         std::shared_ptr<const Map> map);

  /// One `Stride`, but for solid neighbours. It updates the gait's remainders.
  [[nodiscard]] Position stride(Position from, Angle direction, const Body& body, Gait& gait) const;
  /// Whether a wall cuts the line from an area's origin to a body's middle.
  [[nodiscard]] bool shields(Position origin, const Body& body) const;
  /// Internal: the same for any area. A ray's cover is tested along it.
  [[nodiscard]] bool shields(const Area& area, const Body& body) const;
  /// Internal: one whole tick, with any leap, jump or fall.
  [[nodiscard]] Position advance(Position from, const Stride& controls, const Body& body,
                                 const VerticalSpeeds& speeds, Gait& gait) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace riposte
