// Questions about a map's floors, for the steps that make and describe them.
#pragma once

#include <map>

#include "tools/map/level.hpp"

namespace riposte::maps {

/// From one corner of a floor to its next.
using FloorSide = std::pair<PointIndex, PointIndex>;

inline FloorSide side_after(std::span<const PointIndex> corners, std::size_t i) {
  return {corners[i], corners[(i + 1) % corners.size()]};
}

inline FloorSide reversed(FloorSide side) { return {side.second, side.first}; }

/// The floor that has each side.
inline std::map<FloorSide, std::size_t> owners_of(std::span<const Floor> floors) {
  std::map<FloorSide, std::size_t> owners;
  for (std::size_t floor = 0; floor < floors.size(); ++floor) {
    for (std::size_t i = 0; i < floors[floor].corners.size(); ++i)
      owners.try_emplace(side_after(floors[floor].corners, i), floor);
  }
  return owners;
}

/// As `Map::decode` wants it, for corners that go round only once.
inline bool is_convex(std::span<const PointIndex> corners, std::span<const Position> points) {
  const auto corner = [&](std::size_t i) { return points[corners[i % corners.size()]]; };
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const std::int64_t turn = turn_of(corner(i), corner(i + 1), corner(i + 2));
    const Vector3 in = vector_of(corner(i + 1)) - vector_of(corner(i));
    const Vector3 out = vector_of(corner(i + 2)) - vector_of(corner(i + 1));
    if (turn < 0 || (turn == 0 && in.flat().dot(out) <= 0)) return false;
  }
  return corners.size() >= 3;
}

/// From above, in square metres.
inline double area_of(std::span<const PointIndex> corners, std::span<const Position> points) {
  double twice = 0;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    twice += static_cast<double>(
        turn_of(points[corners[0]], points[corners[i - 1]], points[corners[i]]));
  }
  return twice / 2e6;
}

inline Vector3 middle_of(const FaceCorners& face) {
  return (face[0] + face[1] + face[2]) * (1.0 / 3);
}

inline std::vector<MapFace> surfaces_of(std::span<const Floor> floors) {
  std::vector<MapFace> faces;
  for (const Floor& floor : floors)
    faces.insert(faces.end(), floor.surface.begin(), floor.surface.end());
  return faces;
}

/// Which things have been joined, directly or not.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) {
    while (parents_.size() < count) parents_.push_back(parents_.size());
  }
  std::size_t root_of(std::size_t thing) {
    while (parents_[thing] != thing) thing = parents_[thing] = parents_[parents_[thing]];
    return thing;
  }
  /// The first keeps its root.
  void join(std::size_t first, std::size_t second) {
    const std::size_t root = root_of(first);
    parents_[root_of(second)] = root;
  }

 private:
  std::vector<std::size_t> parents_;
};

}  // namespace riposte::maps
