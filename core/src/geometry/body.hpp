// Bodies as the exact tests see them, and as their owners carry them.
#pragma once

#include <cstdint>

#include "geometry/space.hpp"
#include "riposte/geometry.hpp"
#include "riposte/prediction.hpp"

namespace riposte {

struct UprightBody {
  Slab footprint;
  double height = 0;
};

/// The body in a frame that faces `frame_yaw`, and in which it stands at `center`. Not for a
/// capsule.
inline UprightBody upright_body_of(const Body& body, Vec center, Angle frame_yaw) {
  if (const auto* cylinder = std::get_if<Cylinder>(&body.shape)) {
    return {{.center = center, .radius = real(cylinder->radius)}, real(cylinder->height)};
  }
  if (const auto* box = std::get_if<Box>(&body.shape)) {
    return {{.center = center,
             .half = {real(box->x) / 2, real(box->z) / 2},
             .turn = rotation(normalized(body.yaw) - normalized(frame_yaw))},
            real(box->y)};
  }
  return {{center}};
}

inline bool is_capsule(const Body& body) { return std::holds_alternative<CapsuleBody>(body.shape); }

/// In the frame of that pose.
SweptSphere swept_sphere_of(const CapsuleBody& capsule, const Body& body, const Pose& frame);
Convex convex_of(const Body& body, const Pose& frame);

/// From its lowest point to its highest, above its `at`.
inline HeightBand heights_of(const BodyShape& shape) {
  if (const auto* cylinder = std::get_if<Cylinder>(&shape)) return {{}, cylinder->height};
  if (const auto* box = std::get_if<Box>(&shape)) return {{}, box->y};
  const auto* capsule = std::get_if<CapsuleBody>(&shape);
  if (capsule == nullptr) return {};
  return {std::min(capsule->to.y, Length{}) - capsule->radius,
          std::max(capsule->to.y, Length{}) + capsule->radius};
}

inline Position middle_of(const Body& body) {
  if (const auto* capsule = std::get_if<CapsuleBody>(&body.shape)) [[unlikely]] {
    const Vec3 half = offset3({}, capsule->to) * 0.5;
    return shifted3(body.at, at_height(rotation(body.yaw).to_world(half.flat()), half.y));
  }
  return raised(body.at, Length(heights_of(body.shape).high.count / 2));
}

/// To a body's axis, at whichever of its heights is nearest.
inline double distance_to_axis(Position from, const Body& body) {
  const auto [low, high] = heights_of(body.shape);
  const double above = real(from.y) - real(body.at.y);
  const double rise = std::max({real(low) - above, above - real(high), 0.0});
  return length3(at_height(offset(from, body.at), rise));
}

/// The yaw from one place to another, or `otherwise` if one is straight above the other.
inline Angle bearing_or(Angle otherwise, Position from, Position to) {
  return from.x == to.x && from.z == to.z ? otherwise : bearing(from, to);
}

inline Verdict verdict_of(double gap, double gap_y) {
  const bool touches = gap <= touching_gap;
  const bool touches_y = gap_y <= touching_gap;
  return {touches && touches_y, touches ? 0 : gap, touches_y ? 0 : gap_y};
}

inline double distance_of(Verdict verdict) { return length({verdict.gap, verdict.gap_y}); }

/// Of a circle round the body's `at` that holds its footprint. Only a cylinder's is tight.
inline std::int32_t bounding_radius(const BodyShape& shape) {
  if (const auto* cylinder = std::get_if<Cylinder>(&shape)) return cylinder->radius.count;
  if (const auto* capsule = std::get_if<CapsuleBody>(&shape)) {
    return capsule->radius.count +
           static_cast<std::int32_t>(std::ceil(length(offset({}, capsule->to))));
  }
  const auto* box = std::get_if<Box>(&shape);
  return box == nullptr ? 0
                        : static_cast<std::int32_t>(length({real(box->x), real(box->z)}) / 2) + 1;
}

/// What the public `carried` does, inline for the many parts that are on their owners' axes.
[[gnu::always_inline]] inline Pose carried(const Position& at, Angle yaw, const Pose& owner) {
  Pose pose{raised(owner.at, at.y), normalized(owner.yaw)};
  if (yaw != Angle{}) pose.yaw = normalized(pose.yaw + normalized(yaw));
  if (at.x != Length{} || at.z != Length{})
    pose.at = shifted(pose.at, rotation(owner.yaw).to_world({real(at.x), real(at.z)}));
  return pose;
}

inline Body carried(const Body& local, const Pose& owner) {
  const Pose pose = carried(local.at, local.yaw, owner);
  return {local.shape, pose.at, pose.yaw};
}

inline Area carried(Area local, Pose owner) {
  const Pose pose = carried(Pose{local.at, local.yaw}, owner);
  local.at = pose.at;
  local.yaw = pose.yaw;
  return local;
}

}  // namespace riposte
