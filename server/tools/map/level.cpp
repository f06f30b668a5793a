#include "tools/map/level.hpp"

#include <algorithm>

#include "base/random.hpp"

namespace riposte::maps {
namespace {

constexpr std::size_t most_ear_tests = 1'000'000'000;

/// Whether a corner can be cut off a polygon that faces along `normal`.
bool is_ear(std::span<const Vector3> ring, const FaceCorners& ear, Vector3 normal) {
  const auto side = [&](std::size_t i, Vector3 point) {
    return normal_of({ear[i], ear[(i + 1) % 3], point}).dot(normal);
  };
  const auto is_inside = [&](Vector3 point) {
    const auto is_there = [&](Vector3 corner) { return (corner - point).length() == 0; };
    return side(0, point) >= 0 && side(1, point) >= 0 && side(2, point) >= 0 &&
           std::ranges::none_of(ear, is_there);
  };
  return side(0, ear[2]) > 0 && std::ranges::none_of(ring, is_inside);
}

}  // namespace

void Extent3::include(Vector3 at) {
  low = {std::min(low.x, at.x), std::min(low.y, at.y), std::min(low.z, at.z)};
  high = {std::max(high.x, at.x), std::max(high.y, at.y), std::max(high.z, at.z)};
}

Extent3 extent_of(std::span<const Position> points) {
  Extent3 extent{vector_of(points.front()), vector_of(points.front())};
  for (const Position point : points) extent.include(vector_of(point));
  return extent;
}

Extent3 extent_of(const FaceCorners& face) {
  Extent3 extent{face[0], face[0]};
  for (const Vector3 corner : face) extent.include(corner);
  return extent;
}

PointSet::PointSet(std::vector<Position>& points) : points_(&points) {
  for (PointIndex i = 0; i < points.size(); ++i) indices_.try_emplace(points[i], i);
}

PointIndex PointSet::add(Position at) {
  const auto [found, is_new] = indices_.try_emplace(at, static_cast<PointIndex>(points_->size()));
  if (is_new) points_->push_back(at);
  return found->second;
}

std::size_t PointSet::PointHash::operator()(Position at) const {
  std::uint64_t hash = 0;
  for (const Length part : {at.x, at.y, at.z})
    hash = scramble(hash + static_cast<std::uint32_t>(part.count));
  return hash;
}

Position LevelBuilder::converted(Vector3 at) const {
  at = (z_up_ ? Vector3{at.x, at.z, -at.y} : at) * scale_;
  // The margin is for the cells and the edges round it.
  constexpr double most = max_coordinate.count - 100'000;
  if (!std::isfinite(at.x + at.y + at.z)) throw ImportError("has a point that is not a number");
  if (std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) > most)
    throw ImportError("has a point 1,000 km or more from the origin; is --scale right?");
  return position_of(at);
}

void LevelBuilder::add_triangle(const FaceCorners& corners) {
  if (++triangles_ > max_level_faces)
    throw ImportError("has more than {} triangles; export the collision mesh", max_level_faces);
  const std::array at{converted(corners[0]), converted(corners[1]), converted(corners[2])};
  if (normal_of(corners_of({0, 1, 2}, at)).length() > 0)
    level_.faces.push_back({points_.add(at[0]), points_.add(at[1]), points_.add(at[2])});
}

void LevelBuilder::add_polygon(std::span<const Vector3> corners) {
  std::vector<Vector3> ring(corners.begin(), corners.end());
  Vector3 normal;
  for (std::size_t i = 2; i < ring.size(); ++i)
    normal = normal + normal_of({ring[0], ring[i - 1], ring[i]});
  for (std::size_t i = 1, misses = 0; ring.size() >= 3; i %= ring.size()) {
    const FaceCorners ear{ring[(i + ring.size() - 1) % ring.size()], ring[i],
                          ring[(i + 1) % ring.size()]};
    ear_tests_ += ring.size();
    if (ear_tests_ > most_ear_tests)
      throw ImportError("has faces with too many corners; export it as triangles");
    // A polygon that crosses itself may have no ear.
    if (ring.size() == 3 || misses > ring.size() || is_ear(ring, ear, normal)) {
      add_triangle(ear);
      ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(i));
      misses = 0;
    } else {
      ++misses;
    }
    ++i;
  }
}

Level LevelBuilder::finish() {
  if (triangles_ == 0) throw ImportError("has no faces");
  if (level_.faces.empty())
    throw ImportError("has no face as wide as a millimetre; is --scale right?");
  return std::move(level_);
}

}  // namespace riposte::maps
