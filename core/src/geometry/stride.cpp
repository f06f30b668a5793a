#include "geometry/stride.hpp"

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
  return advanced(from, stride_along(heading.x, speed, tick_rate, remainder.x),
                  stride_along(heading.z, speed, tick_rate, remainder.z));
}

}  // namespace riposte
