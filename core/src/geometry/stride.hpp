// Walking and interpolation. All of it is integer arithmetic below 2^53, with divisions that
// truncate towards zero, so that a client in any language can reproduce it exactly.
#pragma once

#include <algorithm>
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
  std::int32_t x = 0;
  std::int32_t z = 0;
  bool operator==(const Remainder&) const = default;
};

/// The speed of one who does nothing but stand or walk along its heading.
struct Pace {
  static constexpr std::int32_t none = -1;  ///< It cannot walk, or is moved in some other way.
  std::int32_t speed = none;
};

Heading heading_of(Angle yaw);

/// One tick's walk along one axis, in millimetres.
template <class Int>
std::int64_t stride_along(std::int32_t heading, Speed speed, int tick_rate, Int& remainder) {
  const std::int64_t per_millimetre = heading_unit * tick_rate;
  const std::int64_t earned = (std::int64_t{heading} * speed.count) + remainder;
  remainder = static_cast<Int>(earned % per_millimetre);
  return earned / per_millimetre;
}

/// It stops at the edge of the world.
inline Position advanced(Position from, std::int64_t x, std::int64_t z) {
  const auto along = [](Length start, std::int64_t distance) {
    constexpr std::int64_t edge = max_coordinate.count;
    return Length(static_cast<std::int32_t>(std::clamp(start.count + distance, -edge, edge)));
  };
  return {along(from.x, x), from.y, along(from.z, z)};
}

/// One tick's walk.
Position stride(Position from, Heading heading, Speed speed, int tick_rate, Remainder& remainder);

/// The shorter way round. Half a turn is clockwise.
inline Angle turn_between(Angle from, Angle to) {
  if (from == to) return {};
  const Angle clockwise = normalized(normalized(to) - normalized(from));
  return clockwise > half_turn ? clockwise - full_turn : clockwise;
}

/// The pose `part` of `whole` of the way along. It is inline because `whole` is often a constant.
[[gnu::always_inline]] inline Pose interpolate(const Pose& from, const Pose& to, std::int64_t part,
                                               std::int64_t whole) {
  const auto share = [&](std::int64_t change) {
    return static_cast<std::int32_t>(change == 0 ? 0 : change * part / whole);
  };
  const auto along = [&](Length a, Length b) {
    return a + Length(share(std::int64_t{b.count} - a.count));
  };
  return {{along(from.at.x, to.at.x), along(from.at.y, to.at.y), along(from.at.z, to.at.z)},
          normalized(from.yaw + Angle(share(turn_between(from.yaw, to.yaw).count)))};
}

}  // namespace riposte
