// The integer units of the simulation. Each is its own type, so a length cannot pass for an angle.
#pragma once

#include <chrono>
#include <cmath>
#include <compare>
#include <cstdint>

namespace riposte {

template <class Tag, class Rep>
struct Quantity {
  Rep count = 0;

  constexpr Quantity() = default;
  constexpr explicit Quantity(Rep value) : count(value) {}

  constexpr auto operator<=>(const Quantity&) const = default;
  constexpr Quantity operator-() const { return Quantity(-count); }
  constexpr Quantity operator+(Quantity other) const { return Quantity(count + other.count); }
  constexpr Quantity operator-(Quantity other) const { return Quantity(count - other.count); }
  constexpr Quantity& operator+=(Quantity other) { return *this = *this + other; }
  constexpr Quantity& operator-=(Quantity other) { return *this = *this - other; }
};

/// Millimetres.
using Length = Quantity<struct LengthTag, std::int32_t>;
/// Millimetres a second.
using Speed = Quantity<struct SpeedTag, std::int32_t>;
/// Hundredths of a degree. Yaw 0 faces +z, and yaw 90° faces +x.
using Angle = Quantity<struct AngleTag, std::int32_t>;
/// A tick's number, or a number of ticks.
using Tick = Quantity<struct TickTag, std::int64_t>;
using Health = Quantity<struct HealthTag, std::int64_t>;
using Duration = std::chrono::milliseconds;

/// Never reused within a world.
enum class EntityId : std::uint64_t { none = 0 };

inline constexpr Length max_coordinate{1'000'000'000};
inline constexpr Angle half_turn{18'000};
inline constexpr Angle full_turn{36'000};

/// The ground is the x/z plane, and y is up.
struct Position {
  Length x;
  Length y;
  Length z;
  bool operator==(const Position&) const = default;
};

struct Pose {
  Position at;
  Angle yaw;
  bool operator==(const Pose&) const = default;
};

/// A time between ticks: `fraction` 256ths of the way from `tick` to the next.
struct Moment {
  Tick tick;
  std::uint8_t fraction = 0;
  auto operator<=>(const Moment&) const = default;
};

inline constexpr std::int64_t parts_of_tick = 256;

/// That many 256ths of a tick before it.
constexpr Moment moment_before(Tick tick, std::int64_t parts) {
  const std::int64_t whole = (parts + parts_of_tick - 1) / parts_of_tick;
  return {tick - Tick(whole), static_cast<std::uint8_t>((whole * parts_of_tick) - parts)};
}

constexpr bool in_world(Position at) {
  const auto fits = [](Length value) {
    return -max_coordinate <= value && value <= max_coordinate;
  };
  return fits(at.x) && fits(at.y) && fits(at.z);
}

/// The same direction, from 0 up to a full turn.
constexpr Angle normalized(Angle yaw) {
  const Angle rest{yaw.count % full_turn.count};
  return rest.count < 0 ? rest + full_turn : rest;
}

/// These round to the nearest unit. The value must be finite and fit.
inline Length metres(double value) {
  return Length(static_cast<std::int32_t>(std::lround(value * 1000)));
}
inline Angle degrees(double value) {
  return Angle(static_cast<std::int32_t>(std::lround(value * 100)));
}

inline namespace literals {
inline Length operator""_m(long double value) { return metres(static_cast<double>(value)); }
inline Angle operator""_deg(long double value) { return degrees(static_cast<double>(value)); }
constexpr Length operator""_m(unsigned long long value) {
  return Length(static_cast<std::int32_t>(value * 1000));
}
constexpr Angle operator""_deg(unsigned long long value) {
  return Angle(static_cast<std::int32_t>(value * 100));
}
constexpr Health operator""_hp(unsigned long long value) {
  return Health(static_cast<std::int64_t>(value));
}
}  // namespace literals

}  // namespace riposte
