// An area made ready to be judged against many bodies.
#pragma once

#include <cstdint>

#include "geometry/footprint.hpp"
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

class PlacedArea {
 public:
  /// Borrows the area. `pose` stands in for its own `at` and `yaw`.
  PlacedArea(const Area& area, Pose pose);
  explicit PlacedArea(const Area& area) : PlacedArea(area, {area.at, area.yaw}) {}

  [[nodiscard]] Verdict judge(const Body& body) const;
  [[nodiscard]] double margin(const Body& body) const;
  /// Holds every point that the area hits.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }

  [[nodiscard]] const Area& area() const { return *area_; }
  [[nodiscard]] Position origin() const { return pose_.at; }
  [[nodiscard]] Rotation turn() const { return turn_; }
  [[nodiscard]] const Footprint& footprint() const { return footprint_; }

 private:
  const Area* area_;
  Pose pose_;
  Rotation turn_;
  Footprint footprint_;
  Bounds bounds_;
  double slope_ = 0;
};

}  // namespace riposte
