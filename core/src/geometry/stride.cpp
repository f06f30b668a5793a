#include "geometry/stride.hpp"

#include <algorithm>
#include <array>

namespace riposte {
namespace {

constexpr std::int32_t quarter_turn = 9000;
constexpr std::int64_t half_pi = 26'353'589;  // In heading units.

/// The Taylor series of sin(x) / x from power 1, or of cos(x) from power 0.
std::int64_t series(std::int64_t squared, std::int64_t first_power) {
  std::int64_t sum = heading_unit;
  for (std::int64_t power = first_power + 8; power > first_power; power -= 2) {
    sum = heading_unit - (squared * sum / (heading_unit * power * (power - 1)));
  }
  return sum;
}

Length advance(Length from, std::int64_t earned, std::int64_t per_millimetre,
               std::int64_t& remainder) {
  earned += remainder;
  remainder = earned % per_millimetre;
  const std::int64_t edge = max_coordinate.count;
  return Length(
      static_cast<std::int32_t>(std::clamp(from.count + (earned / per_millimetre), -edge, edge)));
}

}  // namespace

Heading heading_of(Angle yaw) {
  const std::int32_t angle = normalized(yaw).count;
  const std::int32_t quarters = (angle + (quarter_turn / 2)) / quarter_turn;
  const std::int64_t radians = (angle - (quarters * quarter_turn)) * half_pi / quarter_turn;
  const std::int64_t squared = radians * radians / heading_unit;
  const auto sin = static_cast<std::int32_t>(radians * series(squared, 1) / heading_unit);
  const auto cos = static_cast<std::int32_t>(series(squared, 0));
  const std::array cycle{sin, cos, -sin, -cos};
  const auto index = static_cast<std::size_t>(quarters);
  return {cycle[index % 4], cycle[(index + 1) % 4]};
}

Position stride(Position from, Heading heading, Speed speed, int tick_rate, Remainder& remainder) {
  const std::int64_t per_millimetre = heading_unit * tick_rate;
  return {advance(from.x, std::int64_t{heading.x} * speed.count, per_millimetre, remainder.x),
          from.y,
          advance(from.z, std::int64_t{heading.z} * speed.count, per_millimetre, remainder.z)};
}

Angle turn_between(Angle from, Angle to) {
  const Angle clockwise = normalized(normalized(to) - normalized(from));
  return clockwise > half_turn ? clockwise - full_turn : clockwise;
}

Pose interpolate(Pose from, Pose to, std::int64_t part, std::int64_t whole) {
  const auto share = [&](std::int64_t change) {
    return static_cast<std::int32_t>(change * part / whole);
  };
  const auto along = [&](Length a, Length b) {
    return a + Length(share(std::int64_t{b.count} - a.count));
  };
  return {{along(from.at.x, to.at.x), along(from.at.y, to.at.y), along(from.at.z, to.at.z)},
          normalized(from.yaw + Angle(share(turn_between(from.yaw, to.yaw).count)))};
}

}  // namespace riposte
