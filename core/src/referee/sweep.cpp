#include "referee/sweep.hpp"

#include <numbers>

#include "geometry/stride.hpp"

namespace riposte::referee {
namespace {

/// After this many tests of one body, each goes on by at least the same share of the way.
constexpr std::int64_t fine_tests = 2048;

double arc_of(Angle turn, double radius) {
  return std::abs(turn.count) * std::numbers::pi / half_turn.count * radius;
}

}  // namespace

SweptArea::SweptArea(const Area& area, const AreaSweep& sweep, Time start)
    : area_(&area), sweep_(sweep), start_(start) {
  const Area level{area.shape};
  const auto [left, back, right, front] = PlacedArea(level).bounds();
  reach_ = length(
      {static_cast<double>(std::max(-left, right)), static_cast<double>(std::max(-back, front))});
}

Area SweptArea::bounds() const {
  const Vec half = offset(area_->at, sweep_.to.value_or(area_->at)) * 0.5;
  const double radius = std::min(length(half) + reach_ + 2, real(max_size));
  return {Circle{Length(static_cast<std::int32_t>(radius))}, shifted(area_->at, half)};
}

Area SweptArea::area_at(double share) const {
  const auto part_of = [&](Angle all) {
    return Angle(static_cast<std::int32_t>(nearest_whole(all.count * share)));
  };
  Area area = *area_;
  area.at = shifted3(area.at, offset3(area.at, sweep_.to.value_or(area.at)) * share);
  area.yaw = normalized(area.yaw) + part_of(sweep_.turn);
  area.pitch += part_of(sweep_.tilt);
  return area;
}

double SweptArea::travel_of(const Track& track) const {
  const std::span<const Sample> samples = track.since(start_);
  double fastest = 0;
  for (std::size_t i = 1; i < samples.size() && samples[i].set_off < start_ + sweep_.duration;
       ++i) {
    const Sample& from = samples[i - 1];
    const Sample& to = samples[i];
    if (to.time == to.set_off) continue;
    const double way =
        distance3(from.pose.at, to.pose.at) +
        arc_of(turn_between(from.pose.yaw, to.pose.yaw), bounding_radius(from.shape));
    fastest = std::max(fastest, way / static_cast<double>((to.time - to.set_off).count()));
  }
  return fastest * static_cast<double>(Time(sweep_.duration).count());
}

// Conservative advancement: a gap says how much of the way cannot hold a touch.
std::optional<Encounter> SweptArea::meet(const Track& track, const Seen& first, Length tolerance,
                                         std::int64_t& tests_left) const {
  const auto span = static_cast<double>(Time(sweep_.duration).count());
  const double travel = distance3(area_->at, sweep_.to.value_or(area_->at)) +
                        arc_of(sweep_.turn, reach_) + arc_of(sweep_.tilt, reach_) +
                        travel_of(track) + 1;
  Encounter nearest{*area_, first, start_};
  double least = std::numeric_limits<double>::max();
  double share = 0;
  for (std::int64_t tests = 0;; ++tests) {
    const Time time = start_ + Time(nearest_whole(span * share));
    const Encounter now{area_at(share), track.at(time).value_or(first), time};
    const PlacedArea area(now.area);
    double gap = std::numeric_limits<double>::max();
    for_each_part(now.seen, [&](const std::string& /*name*/, const Body& body) {
      gap = std::min(gap, distance_of(area.judge(body)));
      --tests_left;
    });
    if (tests_left < 0) return std::nullopt;
    if (gap < least) nearest = now;
    least = std::min(least, gap);
    if (gap <= real(tolerance) || share == 1) return nearest;
    double next = share + std::max(std::max(gap - real(tolerance) - 1, 0.5) / travel,
                                   tests < fine_tests ? 0 : 1.0 / fine_tests);
    // At its next sample it may teleport, or change its shape.
    if (const auto later = track.since(time); later.size() > 1 && span > 0)
      next = std::min(next, static_cast<double>((later[1].time - start_).count()) / span);
    share = std::min(next, 1.0);
  }
}

}  // namespace riposte::referee
