#include "geometry/sweep.hpp"

#include <numbers>

#include "geometry/body.hpp"
#include "geometry/stride.hpp"

namespace riposte {
namespace {

double radians(Angle turn) { return std::abs(turn.count) * std::numbers::pi / half_turn.count; }
double lever(Position at) {
  return at.x == Length{} ? std::abs(real(at.z)) : length(offset({}, at));
}
Vec shift(const Path& path) { return offset(path.from.at, path.to.at); }
double rise(const Path& path) { return real(path.to.at.y) - real(path.from.at.y); }

/// How far turning and swinging carry a point that is `arm` from the body's centre.
double own_travel(const Moving& body, double arm) {
  const double turn = radians(turn_between(body.path.from.yaw, body.path.to.yaw));
  if (body.swing == Path{}) return turn == 0 ? 0 : turn * (lever(body.local.at) + arm);
  const double radius = lever(body.local.at) + arm;
  return (turn * (radius + std::max(lever(body.swing.from.at), lever(body.swing.to.at)))) +
         (radians(body.swing.to.yaw - body.swing.from.yaw) * radius) + length(shift(body.swing));
}

/// A round body's own spin moves nothing.
double edge_travel(const Moving& body) {
  const bool round = std::holds_alternative<Cylinder>(body.local.shape);
  return own_travel(body, round ? 0 : bounding_radius(body.local.shape));
}

/// No part of it is ever further than this from its owner, along the ground.
double reach_from_owner(const Moving& body) {
  return std::max(lever(body.swing.from.at), lever(body.swing.to.at)) + lever(body.local.at) +
         bounding_radius(body.local.shape);
}

bool owners_stay_apart(const Moving& a, const Moving& b) {
  const Segment relative{offset(a.path.from.at, b.path.from.at),
                         offset(a.path.to.at, b.path.to.at)};
  return distance(relative, {}) > reach_from_owner(a) + reach_from_owner(b) + (2 * travel_slack);
}

}  // namespace

Pose swing_between(Pose from, Pose to, std::int64_t part, std::int64_t whole) {
  const auto turned = static_cast<std::int32_t>((to.yaw - from.yaw).count * part / whole);
  return {interpolate(from, to, part, whole).at, from.yaw + Angle(turned)};
}

Body Moving::at(std::int64_t part, std::int64_t whole) const {
  return carried(
      swing == Path{} ? local : carried(local, swing_between(swing.from, swing.to, part, whole)),
      interpolate(path.from, path.to, part, whole));
}

std::int64_t Moving::center_travel() const {
  return static_cast<std::int64_t>(length(shift(path)) + own_travel(*this, 0)) + travel_slack;
}

SweepResult first_touch(const Moving& a, const Moving& b, std::int64_t most_tests) {
  if (owners_stay_apart(a, b)) return {};
  const double travel = length(shift(a.path) - shift(b.path)) + edge_travel(a) + edge_travel(b);
  const double climb = std::abs(rise(a.path) + rise(a.swing) - rise(b.path) - rise(b.swing));
  // The gap to a capsule is the straight one, which both kinds of travel close.
  const bool straight = is_capsule(a.local) || is_capsule(b.local);
  const auto steps =
      static_cast<std::int64_t>(straight ? travel + climb : std::max(travel, climb)) + 1;

  // Conservative advancement: a step closes at most a millimetre, so a gap says how many to skip.
  for (std::int64_t step = 0, tests = 1;; ++tests) {
    const Verdict verdict = judge(a.at(step, steps), b.at(step, steps));
    if (verdict.hit) return {static_cast<double>(step) / static_cast<double>(steps), tests};
    if (step == steps || verdict.gap_y > climb + 2) return {std::nullopt, tests};
    if (tests >= most_tests) return {std::nullopt, tests, true};
    const auto clear = static_cast<std::int64_t>(std::max(verdict.gap, verdict.gap_y));
    step = std::min(step + std::max<std::int64_t>(clear - travel_slack, 1), steps);
  }
}

}  // namespace riposte
