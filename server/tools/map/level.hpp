// A level as triangles, in Riposte's axes and whole millimetres.
#pragma once

#include <span>
#include <unordered_map>

#include "riposte/map_data.hpp"
#include "tools/map/options.hpp"
#include "tools/map/vectors.hpp"

namespace riposte::maps {

inline constexpr std::size_t max_level_faces = 4'000'000;

struct Level {
  std::vector<Position> points;
  std::vector<MapFace> faces;
};

inline FaceCorners corners_of(const MapFace& face, std::span<const Position> points) {
  return {vector_of(points[face[0]]), vector_of(points[face[1]]), vector_of(points[face[2]])};
}

struct Extent3 {
  Vector3 low;
  Vector3 high;

  void include(Vector3 at);
  [[nodiscard]] Extent3 grown(Vector3 margin) const { return {low - margin, high + margin}; }
};

/// There must be at least one.
Extent3 extent_of(std::span<const Position> points);
Extent3 extent_of(const FaceCorners& face);

/// Adds points to a list, once each.
class PointSet {
 public:
  /// Borrows the list.
  explicit PointSet(std::vector<Position>& points);
  PointIndex add(Position at);

 private:
  struct PointHash {
    std::size_t operator()(Position at) const;
  };

  std::vector<Position>* points_;
  std::unordered_map<Position, PointIndex, PointHash> indices_;
};

/// Takes polygons in a file's own units and axes.
class LevelBuilder {
 public:
  LevelBuilder(double metres_per_unit, bool z_up) : scale_(metres_per_unit * 1000), z_up_(z_up) {}
  LevelBuilder(const LevelBuilder&) = delete;
  LevelBuilder& operator=(const LevelBuilder&) = delete;

  /// Convex or not.
  void add_polygon(std::span<const Vector3> corners);
  void add_triangle(const FaceCorners& corners);
  Level finish();

 private:
  [[nodiscard]] Position converted(Vector3 at) const;

  double scale_;
  bool z_up_;
  std::size_t triangles_ = 0;  ///< Those with no area too.
  std::size_t ear_tests_ = 0;
  Level level_;
  PointSet points_{level_.points};
};

}  // namespace riposte::maps
