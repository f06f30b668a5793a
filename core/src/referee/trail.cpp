#include "referee/trail.hpp"

#include <algorithm>

#include "movement/stride.hpp"

namespace riposte::referee {

std::optional<Seen> Trail::at(Time time) const {
  auto next = std::ranges::upper_bound(samples, time, {}, &Sample::time);
  if (next == samples.begin() || next[-1].arrival == Arrival::removed) return std::nullopt;
  Pose pose = next[-1].pose;
  if (next != samples.end() && next->set_off < time)
    pose = interpolate(pose, next->pose, (time - next->set_off).count(),
                       (next->time - next->set_off).count());
  Seen seen{{next[-1].shape, pose.at, pose.yaw}};
  for (; next != samples.end(); ++next) {
    seen.teleported |= next->arrival == Arrival::teleported;
    seen.removed |= next->arrival == Arrival::removed;
  }
  return seen;
}

void Trail::forget_before(Time time) {
  const auto next = std::ranges::upper_bound(samples, time, {}, &Sample::time);
  if (next != samples.begin()) samples.erase(samples.begin(), next - 1);
}

}  // namespace riposte::referee
