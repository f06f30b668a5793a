// Finds whether two carried bodies touch at any time during a tick, so that none tunnels.
#pragma once

#include <cstdint>
#include <optional>

#include "geometry/plane.hpp"
#include "riposte/geometry.hpp"

namespace riposte {

/// Where an owner went during one tick, evenly in position and yaw.
struct Path {
  Pose from;
  Pose to;
  bool operator==(const Path&) const = default;
};

/// Covers the rounding of poses, in millimetres.
inline constexpr std::int64_t travel_slack = 5;

/// A body that its owner carries along a path, and may swing about itself meanwhile.
struct Moving {
  Body local;
  Path path;
  Path swing;  ///< It turns by the plain difference of its yaws, which can pass half a turn.

  [[nodiscard]] Body at(std::int64_t part, std::int64_t whole) const;
  /// No less than the distance that its centre covers, in millimetres.
  [[nodiscard]] std::int64_t center_travel() const;
};

/// Like `interpolate`, but turning by the plain difference of the yaws.
Pose swing_between(Pose from, Pose to, std::int64_t part, std::int64_t whole);

struct SweepResult {
  /// The share of the way at which they first touch, exact to a millimetre of travel.
  std::optional<double> when;
  std::int64_t tests = 0;  ///< Of one pair of poses each.
  bool gave_up = false;
};

SweepResult first_touch(const Moving& a, const Moving& b, std::int64_t most_tests);

}  // namespace riposte
