// An area made ready to be judged against many bodies.
#pragma once

#include <cstdint>

#include "geometry/footprint.hpp"
#include "geometry/space.hpp"
#include "riposte/geometry.hpp"

namespace riposte {

/// Along the world's axes, edges included. Wide, because an area can reach past the world's edge.
struct Bounds {
  std::int64_t min_x = 0;
  std::int64_t min_z = 0;
  std::int64_t max_x = 0;
  std::int64_t max_z = 0;

  [[nodiscard]] Bounds grown(std::int64_t margin) const {
    return {min_x - margin, min_z - margin, max_x + margin, max_z + margin};
  }
};

/// Whether it has a shape in three dimensions, and not a footprint with a band.
inline bool is_spatial(const AreaShape& shape) {
  return std::holds_alternative<Ray>(shape) || std::holds_alternative<Sphere>(shape);
}

/// Where a ray or a sphere first touches a body, or else comes nearest.
struct RayContact {
  double distance = 0;  ///< Along the ray.
  Position on_ray;
  Position on_body;
};

class PlacedArea {
 public:
  /// Borrows the area. `pose` stands in for its own `at` and `yaw`.
  PlacedArea(const Area& area, Pose pose);
  explicit PlacedArea(const Area& area) : PlacedArea(area, {area.at, area.yaw}) {}

  [[nodiscard]] Verdict judge(const Body& body) const;
  [[nodiscard]] double margin(const Body& body) const;
  /// The area must be spatial.
  [[nodiscard]] RayContact contact(const Body& body) const;
  [[nodiscard]] bool is_ray() const { return std::holds_alternative<Ray>(area_->shape); }
  /// Whether a body in its footprint can still be missed.
  [[nodiscard]] bool has_heights() const { return area_->height || is_spatial(area_->shape); }
  /// Holds every point that the area hits.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }

  [[nodiscard]] const Area& area() const { return *area_; }
  [[nodiscard]] Position origin() const { return pose_.at; }
  [[nodiscard]] Rotation turn() const { return turn_; }
  [[nodiscard]] const Footprint& footprint() const { return footprint_; }

 private:
  // These are in the area's own frame.
  [[nodiscard]] SweptSphere swept_sphere() const;
  [[nodiscard]] Convex convex_seen(const Body& body) const;
  [[nodiscard]] double gap_to_capsule(const SweptSphere& capsule) const;

  const Area* area_;
  Pose pose_;
  Rotation turn_;
  Footprint footprint_;
  Bounds bounds_;
  double slope_ = 0;
};

}  // namespace riposte
