// Finds the floors at a point. Each client library does the sums of `height_at` in the same order.
#pragma once

#include "riposte/map_data.hpp"
#include "terrain/cell_grid.hpp"

namespace riposte {

using Triangle3 = std::array<Position, 3>;

/// Their box from above. The 2 mm cover the slivers that rounding leaves between two triangles.
inline Bounds bounds_round(std::span<const Position> points) {
  Bounds box{INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
  for (const Position point : points) {
    const std::int64_t x = point.x.count;
    const std::int64_t z = point.z.count;
    box = {std::min(box.min_x, x), std::min(box.min_z, z), std::max(box.max_x, x),
           std::max(box.max_z, z)};
  }
  return box.grown(2);
}

/// Whether it comes within a few millimetres of a box, from above.
bool comes_near(const Triangle3& corners, const Bounds& box);

/// A place on one of a map's floors.
struct FloorPoint {
  Position at;
  std::uint32_t floor = 0;
};

struct FloorHit {
  Length height;
  Length headroom;
  std::uint32_t floor = 0;
};

/// The triangle on which a walker was last found. It saves a search, and changes no answer.
enum class FloorHint : std::uint32_t {};

class FloorIndex {
 public:
  explicit FloorIndex(const MapData& data);

  /// Calls `visit(FloorPoint, headroom)` for each floor over or under a point, and for some more
  /// than once.
  void for_each_with_headroom(Position at, const auto& visit) const {
    for (const std::uint32_t index : grid_.at(at)) {
      const FloorFace& face = faces_[index];
      if (const auto y = height_at(face.corners, at))
        visit(FloorPoint{{at.x, *y, at.z}, face.floor}, face.headroom);
    }
  }
  /// The same, without the headroom.
  void for_each_at(Position at, const auto& visit) const {
    for_each_with_headroom(at, [&](FloorPoint point, Length /*headroom*/) { visit(point); });
  }

  /// The only floor within `reach` above or below a point, if that can be told quickly.
  [[nodiscard, gnu::always_inline]] std::optional<FloorHit> only_floor(Position at, Length reach,
                                                                       FloorHint& hint) const {
    if (const FloorFace* face = hinted(hint)) {
      if (const auto hit = hit_alone(*face, at, reach)) return hit;
    }
    return search_only_floor(at, reach, hint);
  }
  void prefetch_hinted(FloorHint hint) const {
    if (const FloorFace* face = hinted(hint)) prefetch(face);
  }
  /// It is only a guess at where the walker is.
  [[nodiscard]] std::optional<std::uint32_t> floor_of(FloorHint hint) const {
    const FloorFace* face = hinted(hint);
    return face != nullptr ? std::optional(face->floor) : std::nullopt;
  }

  /// The one nearest in height.
  [[nodiscard]] std::optional<FloorPoint> level_with(Position at) const;
  /// For at least each triangle within that range along the ground, its nearest point.
  void list_near(Position at, std::int64_t range, std::vector<FloorPoint>& points) const;

 private:
  struct FloorFace {
    Triangle3 corners;
    std::uint32_t floor = 0;
    Length headroom;
    /// No other triangle is nearer than this, above or below a point that is well inside this one.
    Length apart = max_coordinate;
  };

  /// Margins round a triangle, in millimetres. The second is more than a neighbour can reach in,
  /// even with the tip of a sliver.
  static constexpr double just_outside = 2;
  static constexpr double well_inside = -20;

  static std::vector<FloorFace> faces_of(const MapData& data);
  static CellGrid grid_of(std::span<const FloorFace> faces);
  void measure_gaps();

  [[nodiscard]] const FloorFace* hinted(FloorHint hint) const {
    const auto index = static_cast<std::size_t>(hint);
    return index < faces_.size() ? &faces_[index] : nullptr;
  }
  [[gnu::always_inline]] static std::optional<FloorHit> hit_alone(const FloorFace& face,
                                                                  Position at, Length reach) {
    const auto y = height_at(face.corners, at, well_inside);
    if (!y || std::max(*y - at.y, at.y - *y) > reach || face.apart <= reach + reach)
      return std::nullopt;
    return FloorHit{*y, face.headroom, face.floor};
  }
  [[nodiscard]] std::optional<FloorHit> search_only_floor(Position at, Length reach,
                                                          FloorHint& hint) const;

  static bool is_in_box_round(const Triangle3& corners, Position at) {
    const auto [min_x, min_z, max_x, max_z] = bounds_round(corners);
    return min_x <= at.x.count && at.x.count <= max_x && min_z <= at.z.count && at.z.count <= max_z;
  }
  /// Empty unless the point is within about that margin of the triangle, from above.
  [[gnu::always_inline]] static std::optional<Length> height_at(const Triangle3& corners,
                                                                Position at,
                                                                double margin = just_outside) {
    const std::array ways{offset(at, corners[0]), offset(at, corners[1]), offset(at, corners[2])};
    const std::array weights{cross(ways[1], ways[2]), cross(ways[2], ways[0]),
                             cross(ways[0], ways[1])};
    const auto slack = [&](Vec from, Vec to) {
      return margin * (std::abs(to.x - from.x) + std::abs(to.z - from.z));
    };
    // One branch for all three edges is mispredicted far less.
    if (std::min({weights[0] + slack(ways[1], ways[2]), weights[1] + slack(ways[2], ways[0]),
                  weights[2] + slack(ways[0], ways[1])}) < 0)
      return std::nullopt;
    double sum = 0;
    double height = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      sum += std::max(weights.at(i), 0.0);
      height += std::max(weights.at(i), 0.0) * real(corners.at(i).y);
    }
    if (sum == 0 || (margin > 0 && !is_in_box_round(corners, at))) return std::nullopt;
    return Length(static_cast<std::int32_t>(std::floor((height / sum) + 0.5)));
  }

  std::vector<FloorFace> faces_;
  CellGrid grid_;
};

}  // namespace riposte
