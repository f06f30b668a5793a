#include "geometry/body.hpp"

namespace riposte {

Pose carried(Pose local, Pose owner) {
  Pose pose{owner.at, normalized(normalized(owner.yaw) + normalized(local.yaw))};
  pose.at.y += local.at.y;
  if (local.at.x != Length{} || local.at.z != Length{}) {
    const Vec shift = rotation(owner.yaw).to_world({real(local.at.x), real(local.at.z)});
    pose.at.x += Length(static_cast<std::int32_t>(std::lround(shift.x)));
    pose.at.z += Length(static_cast<std::int32_t>(std::lround(shift.z)));
  }
  return pose;
}

Verdict judge(const Body& first, const Body& second) {
  const Solid a = solid_of(first, {}, {});
  const Solid b = solid_of(second, offset(first.at, second.at), {});
  const double rise = real(second.at.y) - real(first.at.y);
  return verdict_of(distance(a.footprint, b.footprint),
                    std::max(rise - a.height, -rise - b.height));
}

}  // namespace riposte
