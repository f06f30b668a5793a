// Probes a set of triangles with lines.
#pragma once

#include "tools/map/box_tree.hpp"

namespace riposte::maps {

struct FaceHit {
  Vector3 at;
  bool front = false;  ///< The line met the side that the face's winding makes its front.
};

class FaceIndex {
 public:
  /// Borrows both. Points may be added meanwhile.
  FaceIndex(const std::vector<Position>& points, std::span<const MapFace> faces);

  /// With `level_only`, it passes through faces that are nearly upright.
  [[nodiscard]] std::optional<FaceHit> first_hit(Vector3 from, Vector3 to,
                                                 bool level_only = false) const;
  /// The first surface on the way up or down from one height to another, at a place.
  [[nodiscard]] std::optional<double> height_between(Vector3 at, double first, double last) const {
    const auto hit = first_hit(at.at_height(first), at.at_height(last), true);
    return hit ? std::optional(hit->at.y) : std::nullopt;
  }

 private:
  const std::vector<Position>* points_;
  std::span<const MapFace> faces_;
  BoxTree tree_;
};

}  // namespace riposte::maps
