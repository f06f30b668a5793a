#include "geometry/body.hpp"

namespace riposte {

Pose carried(Pose local, Pose owner) { return carried(local.at, local.yaw, owner); }

Verdict judge(const Body& first, const Body& second) {
  const Solid a = solid_of(first, {}, {});
  const Solid b = solid_of(second, offset(first.at, second.at), {});
  const double rise = real(second.at.y) - real(first.at.y);
  return verdict_of(distance(a.footprint, b.footprint),
                    std::max(rise - a.height, -rise - b.height));
}

}  // namespace riposte
