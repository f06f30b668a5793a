#include "terrain/floor_index.hpp"

namespace riposte {
namespace {

/// Whether the line of one of the first's edges has all of the second beyond it, give or take 2 mm.
bool has_separating_edge(const Triangle3& first, const Triangle3& second) {
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec along = offset(first.at(i), first.at((i + 1) % 3));
    const auto is_beyond = [&](Position corner) {
      return cross(along, offset(first.at(i), corner)) <
             2 * (std::abs(along.x) + std::abs(along.z));
    };
    if (std::ranges::all_of(second, is_beyond)) return true;
  }
  return false;
}

/// At least how far one is above the other.
Length gap_between(const Triangle3& first, const Triangle3& second) {
  const auto [first_low, first_high] = std::ranges::minmax(first, {}, &Position::y);
  const auto [second_low, second_high] = std::ranges::minmax(second, {}, &Position::y);
  return std::max(first_low.y - second_high.y, second_low.y - first_high.y);
}

}  // namespace

// It does not if the line of one of its edges has the box on one side, and the triangle on the
// other.
bool comes_near(const Triangle3& corners, const Bounds& box) {
  const auto middle = [](std::int64_t low, std::int64_t high) {
    return static_cast<double>(low + high) / 2;
  };
  const Vec center{middle(box.min_x, box.max_x), middle(box.min_z, box.max_z)};
  const Vec half{middle(-box.min_x, box.max_x) + 4, middle(-box.min_z, box.max_z) + 4};
  for (std::size_t i = 0; i < 3; ++i) {
    const Position from = corners.at(i);
    const Vec along = offset(from, corners.at((i + 1) % 3));
    const double apex = cross(along, offset(from, corners.at((i + 2) % 3)));
    const double side = cross(along, center - offset({}, from));
    const double reach = (std::abs(along.x) * half.z) + (std::abs(along.z) * half.x);
    if (side - reach > std::max(apex, 0.0) || side + reach < std::min(apex, 0.0)) return false;
  }
  return true;
}

FloorIndex::FloorIndex(const MapData& data) : faces_(faces_of(data)), grid_(grid_of(faces_)) {
  measure_gaps();
}

void FloorIndex::measure_gaps() {
  constexpr std::size_t most_to_compare = 32;
  for (std::size_t cell = 0; cell < grid_.cell_count(); ++cell) {
    const std::span<const std::uint32_t> near = grid_.in_cell(cell);
    if (near.size() > most_to_compare) {
      for (const std::uint32_t face : near) faces_[face].apart = {};
      continue;
    }
    for (std::size_t i = 0; i < near.size(); ++i) {
      FloorFace& first = faces_[near[i]];
      for (const std::uint32_t other : near.first(i)) {
        FloorFace& second = faces_[other];
        if (has_separating_edge(first.corners, second.corners) ||
            has_separating_edge(second.corners, first.corners))
          continue;
        const Length gap = gap_between(first.corners, second.corners);
        first.apart = std::min(first.apart, gap);
        second.apart = std::min(second.apart, gap);
      }
    }
  }
}

std::vector<FloorIndex::FloorFace> FloorIndex::faces_of(const MapData& data) {
  std::vector<FloorFace> faces;
  for (std::uint32_t floor = 0; floor < data.floors.size(); ++floor) {
    for (const auto [a, b, c] : data.floors[floor].surface)
      faces.push_back(
          {{data.points[a], data.points[b], data.points[c]}, floor, data.floors[floor].headroom});
  }
  return faces;
}

CellGrid FloorIndex::grid_of(std::span<const FloorFace> faces) {
  std::vector<Bounds> boxes;
  for (const FloorFace& face : faces) boxes.push_back(bounds_round(face.corners));
  return CellGrid(boxes, [&](std::uint32_t face, const Bounds& cell) {
    return comes_near(faces[face].corners, cell);
  });
}

std::optional<FloorHit> FloorIndex::search_only_floor(Position at, Length reach,
                                                      FloorHint& hint) const {
  for (const std::uint32_t index : grid_.at(at)) {
    if (const auto hit = hit_alone(faces_[index], at, reach)) {
      hint = FloorHint{index};
      return hit;
    }
  }
  return std::nullopt;
}

std::optional<FloorPoint> FloorIndex::level_with(Position at) const {
  std::optional<FloorPoint> best;
  const auto rise = [&](FloorPoint point) { return std::abs(real(point.at.y) - real(at.y)); };
  for_each_at(at, [&](FloorPoint point) {
    if (!best || rise(point) < rise(*best)) best = point;
  });
  return best;
}

void FloorIndex::list_near(Position at, std::int64_t range, std::vector<FloorPoint>& points) const {
  std::vector<std::uint32_t> near;
  grid_.for_each_near(at, range, [&](std::uint32_t face) { near.push_back(face); });
  std::ranges::sort(near);
  near.erase(std::ranges::unique(near).begin(), near.end());
  points.clear();
  for (const std::uint32_t index : near) {
    const auto& [corners, floor, headroom, apart] = faces_[index];
    if (const auto y = height_at(corners, at)) {
      points.push_back({{at.x, *y, at.z}, floor});
      continue;
    }
    Vec3 best = offset3(at, corners[0]);
    for (std::size_t i = 0; i < 3; ++i) {
      const SweptSphere edge{offset3(at, corners[i]), offset3(at, corners[(i + 1) % 3])};
      const Vec3 nearest = edge.at(share_along({edge.from.flat(), edge.to.flat()}, {}));
      if (length(nearest.flat()) < length(best.flat())) best = nearest;
    }
    points.push_back({shifted3(at, best), floor});
  }
}

}  // namespace riposte
