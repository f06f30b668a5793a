#include "tools/map/face_index.hpp"

#include <algorithm>

namespace riposte::maps {
namespace {

std::vector<Extent3> extents_of(std::span<const Position> points, std::span<const MapFace> faces) {
  std::vector<Extent3> boxes;
  boxes.reserve(faces.size());
  for (const MapFace& face : faces) boxes.push_back(extent_of(corners_of(face, points)));
  return boxes;
}

}  // namespace

FaceIndex::FaceIndex(const std::vector<Position>& points, std::span<const MapFace> faces)
    : points_(&points), faces_(faces), tree_(extents_of(points, faces)) {}

std::optional<FaceHit> FaceIndex::first_hit(Vector3 from, Vector3 to, bool level_only) const {
  const Vector3 way = to - from;
  std::optional<FaceHit> first;
  double soonest = 1;
  for (const std::uint32_t index : tree_.touching(extent_of({from, to, to}))) {
    const FaceCorners face = corners_of(faces_[index], *points_);
    const Vector3 normal = normal_of(face);
    const double closing = way.dot(normal);
    if (closing == 0 || (level_only && 8 * std::abs(normal.y) < normal.length())) continue;
    const double share = (face[0] - from).dot(normal) / closing;
    const auto is_inside = [&](std::size_t i) {
      return way.dot((face[i] - from).cross(face[(i + 1) % 3] - from)) / closing >= -1e-6;
    };
    if (share < 0 || share > soonest || !is_inside(0) || !is_inside(1) || !is_inside(2)) continue;
    soonest = share;
    first = {from + (way * share), closing < 0};
  }
  return first;
}

}  // namespace riposte::maps
