// A level as Recast's columns of solid spans.
#pragma once

#include <recastnavigation/Recast.h>

#include "tools/map/level.hpp"

namespace riposte::maps {

/// Nothing lower is a floor, or a way through. A walker on a slope looks this far up for its floor,
/// and must not find the one above. In millimetres.
inline double least_headroom(Length step) { return step.count + 850; }

/// Empty space in a column. Either end can be infinite.
struct Opening {
  double bottom = 0;
  double top = 0;
};

/// Whether a face is level enough to walk on, from either side.
bool is_walkable(const FaceCorners& face, double slope_in_degrees);

/// Throws if one of Recast's steps failed.
void require_baked(bool succeeded);

/// Lengths are in millimetres, and Recast's own are in metres from `origin`.
class Voxels {
 public:
  Voxels(const Level& level, const ImportOptions& options);

  [[nodiscard]] double cell() const { return cell_; }
  [[nodiscard]] double cell_height() const { return cell_height_; }
  /// The most that two neighbouring cells of a floor differ in height.
  [[nodiscard]] double climb() const { return climb_ * cell_height_; }
  [[nodiscard]] double headroom() const { return headroom_; }
  [[nodiscard]] Vector3 origin() const { return origin_; }
  [[nodiscard]] const rcHeightfield& field() const { return field_; }

  /// Fills in the spans that can be walked on.
  void compact(rcCompactHeightfield& walkable);
  /// The lowest in a place's column that has at least the least headroom within that range.
  [[nodiscard]] std::optional<Opening> opening_at(Vector3 at, Opening within) const;

 private:
  void rasterize(const Level& level, double slope);
  [[nodiscard]] int headroom_in_cells() const;

  rcContext context_{false};
  rcHeightfield field_;
  Vector3 origin_;
  double headroom_ = 0;
  double cell_ = 0;
  double cell_height_ = 0;
  int climb_ = 0;
};

}  // namespace riposte::maps
