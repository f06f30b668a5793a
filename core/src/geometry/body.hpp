// Bodies as the exact tests see them, and as their owners carry them.
#pragma once

#include <cstdint>

#include "geometry/footprint.hpp"
#include "riposte/geometry.hpp"
#include "riposte/prediction.hpp"

namespace riposte {

struct Solid {
  Slab footprint;
  double height = 0;
};

/// The body in a frame that faces `frame_yaw`, and in which it stands at `center`.
inline Solid solid_of(const Body& body, Vec center, Angle frame_yaw) {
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

inline Length height_of(const BodyShape& shape) {
  if (const auto* cylinder = std::get_if<Cylinder>(&shape)) return cylinder->height;
  const auto* box = std::get_if<Box>(&shape);
  return box == nullptr ? Length{} : box->y;
}

inline Position middle_of(const Body& body) {
  return raised(body.at, Length(height_of(body.shape).count / 2));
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

/// Of a circle round the body's centre that holds its footprint. Only a box's is loose.
inline std::int32_t bounding_radius(const BodyShape& shape) {
  if (const auto* cylinder = std::get_if<Cylinder>(&shape)) return cylinder->radius.count;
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
