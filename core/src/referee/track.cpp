#include "referee/track.hpp"

#include <algorithm>

#include "geometry/stride.hpp"

namespace riposte::referee {

std::span<const Sample> Track::since(Time time) const {
  // Most questions are about the last few, and a binary search would miss the cache at each step.
  auto first = samples.end() - 1;
  while (first != samples.begin() && first->time > time) --first;
  return {first, samples.end()};
}

std::optional<Seen> Track::at(Time time) const {
  const std::span<const Sample> recent = since(time);
  const Sample& last = recent.front();
  if (last.time > time || last.arrival == Arrival::removed) return std::nullopt;
  Pose pose = last.pose;
  if (recent.size() > 1 && recent[1].set_off < time)
    pose = interpolate(pose, recent[1].pose, (time - recent[1].set_off).count(),
                       (recent[1].time - recent[1].set_off).count());
  Seen seen{{last.shape, pose.at, pose.yaw}};
  if (last.parts) seen.parts = *last.parts;
  for (const Sample& later : recent.subspan(1)) {
    seen.teleported |= later.arrival == Arrival::teleported;
    seen.removed |= later.arrival == Arrival::removed;
  }
  return seen;
}

void Track::forget_before(Time time) {
  const auto next = std::ranges::upper_bound(samples, time, {}, &Sample::time);
  if (next != samples.begin()) samples.erase(samples.begin(), next - 1);
}

}  // namespace riposte::referee
