#include "geometry/plane.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "riposte/geometry.hpp"

namespace riposte {
namespace {

// Angles here count half-hundredths of a degree.
constexpr std::uint32_t quarter = 18'000;
constexpr std::uint32_t coarse_step = 128;

/// By Taylor series. Up to a quarter turn, the first term left out is below 1e-20.
constexpr Rotation by_series(std::uint32_t angle) {
  const double radians = angle * (std::numbers::pi / 2 / quarter);
  double sin_over_radians = 1;
  double cos = 1;
  for (int power = 24; power > 0; power -= 2) {
    sin_over_radians = 1 - (sin_over_radians * radians * radians / (power * (power + 1)));
    cos = 1 - (cos * radians * radians / (power * (power - 1)));
  }
  return {radians * sin_over_radians, cos};
}

template <std::size_t Count>
constexpr std::array<Rotation, Count> table_of(std::uint32_t step) {
  std::array<Rotation, Count> table;
  for (std::uint32_t i = 0; i < Count; ++i) table[i] = by_series(i * step);
  return table;
}

constexpr auto coarse = table_of<(quarter / coarse_step) + 1>(coarse_step);
constexpr auto fine = table_of<coarse_step>(1);

Rotation turn(std::uint32_t angle) {
  const std::uint32_t quarters = angle / quarter;
  const std::uint32_t rest = angle % quarter;
  const auto [sin, cos] = coarse[rest / coarse_step].to_world(fine[rest % coarse_step].forward());
  const std::array cycle{sin, cos, -sin, -cos};
  return {cycle[quarters % 4], cycle[(quarters + 1) % 4]};
}

/// In radians, to about 1e-5, for a way into the right half. The polynomial for the arctangent is
/// 4.4.47 of Abramowitz and Stegun's handbook.
double rough_bearing(Vec way) {
  const double ahead = std::abs(way.z);
  const double ratio = std::min(way.x, ahead) / std::max(way.x, ahead);
  const double squared = ratio * ratio;
  double sum = 0;
  for (const double term : {0.0208351, -0.0851330, 0.1801410, -0.3302995, 0.9998660})
    sum = (sum * squared) + term;
  constexpr double pi = std::numbers::pi;
  const double from_ahead = (pi / 4) + std::copysign((pi / 4) - (sum * ratio), way.x - ahead);
  return (pi / 2) - std::copysign((pi / 2) - from_ahead, way.z);
}

}  // namespace

Rotation rotation(Angle yaw) { return turn(2 * static_cast<std::uint32_t>(normalized(yaw).count)); }

Rotation half_rotation(Angle width) { return turn(static_cast<std::uint32_t>(width.count)); }

Angle bearing(Position from, Position to) {
  const Vec way = offset(from, to);
  if (way.x == 0 && way.z == 0) return {};

  // Mirrors the way into the right half. The estimate only says where to start: the midpoints
  // between whole angles decide.
  const Vec mirrored{std::abs(way.x), way.z};
  const auto lies_past = [&](std::int32_t angle) {
    return turn(static_cast<std::uint32_t>((2 * angle) + 1)).to_local(mirrored).x > 0;
  };
  Angle yaw{static_cast<std::int32_t>(
      nearest_whole(rough_bearing(mirrored) * (half_turn.count / std::numbers::pi)))};
  while (yaw < half_turn && lies_past(yaw.count)) ++yaw.count;
  while (yaw > Angle{} && !lies_past(yaw.count - 1)) --yaw.count;
  return normalized(way.x < 0 ? -yaw : yaw);
}

Angle elevation(Position from, Position to) {
  const double rise = real(to.y) - real(from.y);
  const double run = length(offset(from, to));
  if (rise == 0) return {};
  // As the bearing of a point that far to the right and that far ahead.
  const Angle pitch =
      bearing({}, shifted({}, Vec{std::abs(rise), run} * (1e9 / length({rise, run}))));
  return rise < 0 ? -pitch : pitch;
}

}  // namespace riposte
