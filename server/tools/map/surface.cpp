#include "tools/map/surface.hpp"

#include <algorithm>
#include <set>

#include "tools/map/floors.hpp"

namespace riposte::maps {
namespace {

/// Rounding gives this much to three points on a line, in a triangle of a few cells.
constexpr double sliver_roundness = 0.005;

double side_length(FloorSide side, std::span<const Position> points) {
  return (vector_of(points[side.first]) - vector_of(points[side.second])).flat().length() / 1000;
}

/// Its area over the square of its longest side.
double roundness_of(const MapFace& face, std::span<const Position> points) {
  double longest = 0.001;
  for (std::size_t i = 0; i < 3; ++i)
    longest = std::max(longest, side_length(side_after(face, i), points));
  return area_of(face, points) / (longest * longest);
}

/// Swaps the diagonal of a face and a neighbour, if that makes the worse of them rounder.
bool flip_to_rounder(MapFace& face, std::span<MapFace> surface, std::span<const Position> points) {
  for (std::size_t side = 0; side < 3; ++side) {
    const auto [from, to] = side_after(face, side);
    for (MapFace& other : surface) {
      const auto i = static_cast<std::size_t>(std::ranges::find(other, to) - other.begin());
      if (i == 3 || other[(i + 1) % 3] != from) continue;
      const MapFace first{from, other[(i + 2) % 3], face[(side + 2) % 3]};
      const MapFace second{first[1], to, first[2]};
      if (std::min(roundness_of(first, points), roundness_of(second, points)) <=
          std::max(std::min(roundness_of(face, points), roundness_of(other, points)), 0.0))
        continue;
      face = first;
      other = second;
      return true;
    }
  }
  return false;
}

/// Just to drop a triangle of three points along a side would leave a step in the floor.
void improve_faces(std::vector<MapFace>& surface, std::span<const Position> points, double below) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (MapFace& face : surface)
      changed |= roundness_of(face, points) < below && flip_to_rounder(face, surface, points);
  }
  std::erase_if(surface, [&](const MapFace& face) { return area_of(face, points) <= 0; });
}

bool is_covered_once(const Floor& floor, std::span<const Position> points) {
  double missing = area_of(floor.corners, points);
  double slack = 0;
  for (const MapFace& face : floor.surface) missing -= area_of(face, points);
  for (std::size_t i = 0; i < floor.corners.size(); ++i)
    slack += side_length(side_after(floor.corners, i), points) / 1000;
  return std::abs(missing) <= slack && !floor.surface.empty();
}

/// It splits the face that the point is furthest inside.
void insert_point(PointIndex point, std::vector<MapFace>& surface,
                  std::span<const Position> points) {
  const auto found = std::ranges::max_element(surface, {}, [&](const MapFace& face) {
    double depth = HUGE_VAL;
    for (std::size_t i = 0; i < 3; ++i) {
      const FloorSide side = side_after(face, i);
      depth = std::min(depth, area_of(MapFace{side.first, side.second, point}, points) /
                                  side_length(side, points));
    }
    return depth;
  });
  const auto [a, b, c] = *found;
  *found = {a, b, point};
  surface.insert(surface.end(), {{b, c, point}, {c, a, point}});
}

}  // namespace

void mend_surface(Floor& floor, std::span<const Position> points) {
  std::set<PointIndex> heights;
  for (const MapFace& face : floor.surface) heights.insert(face.begin(), face.end());
  improve_faces(floor.surface, points, sliver_roundness);
  if (is_covered_once(floor, points)) return;

  // Recast's triangles now and then overlap or leave a hole. Its points are still good.
  floor.surface.clear();
  for (std::size_t i = 2; i < floor.corners.size(); ++i)
    floor.surface.push_back({floor.corners[0], floor.corners[i - 1], floor.corners[i]});
  for (const PointIndex corner : floor.corners) heights.erase(corner);
  improve_faces(floor.surface, points, HUGE_VAL);
  for (const PointIndex point : heights) {
    insert_point(point, floor.surface, points);
    improve_faces(floor.surface, points, HUGE_VAL);
  }
}

}  // namespace riposte::maps
