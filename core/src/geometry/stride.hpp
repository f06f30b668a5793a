// Walking and interpolation. All of it is integer arithmetic below 2^53, with divisions that
// truncate towards zero, so that a client in any language can reproduce it exactly.
#pragma once

#include <cstdint>

#include "riposte/units.hpp"

namespace riposte {

inline constexpr std::int64_t heading_unit = std::int64_t{1} << 24;

/// A direction on the ground, `heading_unit` long; or zero, for standing still.
struct Heading {
  std::int32_t x = 0;
  std::int32_t z = 0;
  bool operator==(const Heading&) const = default;
};

/// The parts of a millimetre that a walker has earned but not yet moved.
struct Remainder {
  std::int64_t x = 0;
  std::int64_t z = 0;
  bool operator==(const Remainder&) const = default;
};

Heading heading_of(Angle yaw);

/// One tick's walk. It stops at the edge of the world.
Position stride(Position from, Heading heading, Speed speed, int tick_rate, Remainder& remainder);

/// The shorter way round. Half a turn is clockwise.
Angle turn_between(Angle from, Angle to);

/// The pose `part` of `whole` of the way along.
Pose interpolate(Pose from, Pose to, std::int64_t part, std::int64_t whole);

}  // namespace riposte
