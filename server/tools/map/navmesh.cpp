#include "tools/map/navmesh.hpp"

#include <algorithm>
#include <set>

#include "tools/map/box_tree.hpp"
#include "tools/map/floors.hpp"

namespace riposte::maps {
namespace {

constexpr std::size_t most_merged_corners = 24;

std::vector<Extent3> boxes_at(std::span<const Position> points) {
  std::vector<Extent3> boxes;
  for (const Position point : points) boxes.push_back({vector_of(point), vector_of(point)});
  return boxes;
}

/// Each turns as a floor does. Repeats, and those with no area from above, are left out.
std::vector<MapFace> welded_faces(const Level& mesh, Vector3 range) {
  const std::vector<Extent3> boxes = boxes_at(mesh.points);
  const BoxTree tree(boxes);
  std::vector<PointIndex> welded(boxes.size(), UINT32_MAX);
  for (PointIndex point = 0; point < boxes.size(); ++point) {
    if (welded[point] != UINT32_MAX) continue;
    for (const PointIndex near : tree.touching(boxes[point].grown(range)))
      welded[near] = std::min(welded[near], point);
  }
  std::set<MapFace> seen;
  std::vector<MapFace> faces;
  for (MapFace face : mesh.faces) {
    for (PointIndex& corner : face) corner = welded[corner];
    const double area = area_of(face, mesh.points);
    if (area < 0) std::swap(face[1], face[2]);
    std::ranges::rotate(face, std::ranges::min_element(face));
    if (area != 0 && seen.insert(face).second) faces.push_back(face);
  }
  return faces;
}

/// Splits each side that has no twin at the corners of other such sides that lie along it.
class JunctionSplitter {
 public:
  JunctionSplitter(std::span<const MapFace> faces, std::span<const Position> points, Vector3 range)
      : points_(points), range_(range), tree_(boxes_at(points)), on_border_(points.size()) {
    for (const MapFace& face : faces) {
      for (std::size_t i = 0; i < 3; ++i) {
        if (unmatched_.erase(reversed(side_after(face, i))) == 0)
          unmatched_.insert(side_after(face, i));
      }
    }
    for (const auto& [from, to] : unmatched_) on_border_[from] = on_border_[to] = true;
  }

  void add_parts(const MapFace& whole, std::vector<Floor>& floors) const {
    std::vector<FacePart> waiting{{whole}};
    for (std::size_t i = 0; i < 3; ++i)
      waiting[0].open.at(i) = unmatched_.contains(side_after(whole, i));
    while (!waiting.empty()) {
      const FacePart part = waiting.back();
      waiting.pop_back();
      if (floors.size() > max_level_faces) throw ImportError("has too many faces that overlap");
      if (!split(part, waiting))
        floors.push_back({{part.face.begin(), part.face.end()}, {part.face}});
    }
  }

 private:
  struct FacePart {
    MapFace face;
    std::array<bool, 3> open{};  ///< The sides that may still need splitting.
  };

  bool split(FacePart part, std::vector<FacePart>& parts) const {
    for (std::size_t i = 0; i < 3; ++i) {
      if (!std::exchange(part.open.at(i), false)) continue;
      const auto [from, to] = side_after(part.face, i);
      const PointIndex apex = part.face[(i + 2) % 3];
      const Vector3 start = vector_of(points_[from]);
      const Vector3 end = vector_of(points_[to]);
      for (const PointIndex point : tree_.touching(extent_of({start, end, end}).grown(range_))) {
        const MapFace first{from, point, apex};
        const MapFace second{point, to, apex};
        if (!on_border_[point] || !lies_along(start, end, vector_of(points_[point])) ||
            area_of(first, points_) <= 0 || area_of(second, points_) <= 0)
          continue;
        parts.push_back({first, {true, false, part.open.at((i + 2) % 3)}});
        parts.push_back({second, {true, part.open.at((i + 1) % 3), false}});
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool lies_along(Vector3 start, Vector3 end, Vector3 point) const {
    const Vector3 way = (end - start).flat();
    const double share = way.dot(point - start) / way.dot(way);
    const Vector3 aside = point - (start + ((end - start) * share));
    // Nearer to both ends than they are to each other, so that splitting comes to an end.
    return std::max((point - start).flat().length(), (point - end).flat().length()) <
               way.length() &&
           aside.flat().length() <= range_.x && std::abs(aside.y) <= range_.y;
  }

  std::span<const Position> points_;
  Vector3 range_;
  BoxTree tree_;
  std::vector<bool> on_border_;
  std::set<FloorSide> unmatched_;
};

/// The outline of two floors that share that side of the first, or nothing if they no longer do.
std::vector<PointIndex> joint_outline(std::vector<PointIndex> first, std::vector<PointIndex> second,
                                      FloorSide side) {
  std::ranges::rotate(first, std::ranges::find(first, side.second));
  std::ranges::rotate(second, std::ranges::find(second, side.first));
  if (first.back() != side.first || second.back() != side.second) return {};
  first.insert(first.end(), second.begin() + 1, second.end() - 1);
  // Any other sides that they share are now spikes.
  for (std::size_t plain = 0; plain < first.size() && first.size() > 4;) {
    if (first[0] == first[2]) {
      first.erase(first.begin(), first.begin() + 2);
      plain = 0;
    } else {
      ++plain;
    }
    std::ranges::rotate(first, first.end() - 1);
  }
  return first;
}

/// Across the longest sides first, which leaves the roundest floors.
void merge_convex(std::vector<Floor>& floors, std::span<const Position> points) {
  const std::map<FloorSide, std::size_t> owners = owners_of(floors);
  std::vector<std::pair<double, FloorSide>> shared;
  for (const auto& [side, owner] : owners) {
    if (side.first > side.second || !owners.contains(reversed(side))) continue;
    shared.emplace_back(-(vector_of(points[side.first]) - vector_of(points[side.second])).length(),
                        side);
  }
  std::ranges::sort(shared);
  DisjointSets merged(floors.size());
  for (const auto& [order, side] : shared) {
    const std::size_t kept = merged.root_of(owners.at(side));
    const std::size_t other = merged.root_of(owners.at(reversed(side)));
    if (kept == other) continue;
    std::vector<PointIndex> outline =
        joint_outline(floors[kept].corners, floors[other].corners, side);
    if (outline.size() > most_merged_corners || !is_convex(outline, points)) continue;
    floors[kept].corners = std::move(outline);
    std::ranges::copy(std::exchange(floors[other], {}).surface,
                      std::back_inserter(floors[kept].surface));
    merged.join(kept, other);
  }
  std::erase_if(floors, [](const Floor& floor) { return floor.corners.empty(); });
}

}  // namespace

void add_navmesh_floors(const Level& mesh, double weld_range, MapData& map) {
  const Vector3 range{weld_range, static_cast<double>(map.step.count), weld_range};
  const std::vector<MapFace> faces = welded_faces(mesh, range);
  map.points = mesh.points;
  const JunctionSplitter splitter(faces, map.points, range);
  for (const MapFace& face : faces) splitter.add_parts(face, map.floors);
  merge_convex(map.floors, map.points);
}

}  // namespace riposte::maps
