#include "movement/sweep.hpp"

#include <numbers>

#include "geometry/body.hpp"
#include "movement/stride.hpp"

namespace riposte {
namespace {

double radians_turned(const Path& path) {
  return std::abs(turn_between(path.from.yaw, path.to.yaw).count) * std::numbers::pi /
         half_turn.count;
}

double lever(const Body& local) { return length(offset({}, local.at)); }

/// How far turning carries the body's edge. A round body's own spin moves nothing.
double turning_travel(const Body& local, const Path& path) {
  const double corner = std::holds_alternative<Box>(local.shape) ? bounding_radius(local.shape) : 0;
  return radians_turned(path) * (lever(local) + corner);
}

Vec shift(const Path& path) { return offset(path.from.at, path.to.at); }
double rise(const Path& path) { return real(path.to.at.y) - real(path.from.at.y); }

}  // namespace

std::int64_t center_travel(const Body& local, const Path& path) {
  // The 3 mm cover the rounding of poses.
  return static_cast<std::int64_t>(length(shift(path)) + (radians_turned(path) * lever(local))) + 3;
}

bool touch_on_the_way(const Body& a, const Path& a_path, const Body& b, const Path& b_path) {
  const double travel =
      length(shift(a_path) - shift(b_path)) + turning_travel(a, a_path) + turning_travel(b, b_path);
  const double climb = std::abs(rise(a_path) - rise(b_path));
  const auto steps = static_cast<std::int64_t>(std::max(travel, climb)) + 1;

  // Conservative advancement: a step closes at most a millimetre, so a gap says how many to skip.
  for (std::int64_t step = 0;;) {
    const Verdict verdict = judge(carried(a, interpolate(a_path.from, a_path.to, step, steps)),
                                  carried(b, interpolate(b_path.from, b_path.to, step, steps)));
    if (verdict.hit) return true;
    if (step == steps || verdict.gap_y > climb + 2) return false;
    const auto clear = static_cast<std::int64_t>(std::max(verdict.gap, verdict.gap_y));
    step = std::min(step + std::max<std::int64_t>(clear - 3, 1), steps);
  }
}

}  // namespace riposte
