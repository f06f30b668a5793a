#include "geometry/body.hpp"

namespace riposte {

Pose carried(Pose local, Pose owner) { return carried(local.at, local.yaw, owner); }

SweptSphere swept_sphere_of(const CapsuleBody& capsule, const Body& body, const Pose& frame) {
  const Vec3 way = offset3(frame.at, body.at);
  const Vec3 from = at_height(rotation(frame.yaw).to_local(way.flat()), way.y);
  const Rotation own = rotation(normalized(body.yaw) - normalized(frame.yaw));
  return {from, from + at_height(own.to_world(offset({}, capsule.to)), real(capsule.to.y)),
          real(capsule.radius)};
}

Convex convex_of(const Body& body, const Pose& frame) {
  if (const auto* capsule = std::get_if<CapsuleBody>(&body.shape))
    return swept_sphere_of(*capsule, body, frame);
  const Vec3 way = offset3(frame.at, body.at);
  const UprightBody solid =
      upright_body_of(body, rotation(frame.yaw).to_local(way.flat()), frame.yaw);
  return Prism{solid.footprint, way.y, way.y + solid.height};
}

Verdict judge(const Body& first, const Body& second) {
  if (is_capsule(first) || is_capsule(second)) [[unlikely]] {
    const Body& capsule = is_capsule(first) ? first : second;
    const Body& other = is_capsule(first) ? second : first;
    const Pose frame{capsule.at};
    const auto line = swept_sphere_of(std::get<CapsuleBody>(capsule.shape), capsule, frame);
    return verdict_of(closest_approach(line, convex_of(other, frame)).gap, 0);
  }
  const UprightBody a = upright_body_of(first, {}, {});
  const UprightBody b = upright_body_of(second, offset(first.at, second.at), {});
  const double rise = real(second.at.y) - real(first.at.y);
  return verdict_of(distance(a.footprint, b.footprint),
                    std::max(rise - a.height, -rise - b.height));
}

}  // namespace riposte
