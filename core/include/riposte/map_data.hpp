// Internal: what a map file holds, for the programs that make, describe and draw one.
// docs/maps.md gives the format.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "riposte/map.hpp"

namespace riposte {

inline constexpr std::uint32_t map_format_version = 1;
/// A headroom or an edge's top that has no end.
inline constexpr Length unbounded_height{1'000'000'000};
inline constexpr std::size_t max_floor_corners = 1024;

/// Indexes a map's points.
using PointIndex = std::uint32_t;
using MapFace = std::array<PointIndex, 3>;

/// A polygon that can be walked on. Two floors join where they share an edge's two points.
struct Floor {
  /// Convex from above. Going round, x turns towards z.
  std::vector<PointIndex> corners;
  std::vector<MapFace> surface;  ///< These give its heights, and turn the same way.
  Length headroom = unbounded_height;
};

/// Stops a walker whose body spans any height from `low` to `high` above it. With no height at
/// all, it is an open ledge.
struct MapEdge {
  PointIndex from = 0;
  PointIndex to = 0;
  Length low;
  Length high;
};

struct MapData {
  Length step;        ///< The most that a walker steps up or down.
  Length radius;      ///< What a baker has already taken off the floors' borders.
  Length lip;         ///< How far from the top of an edge a walker can still stand.
  bool bare = false;  ///< It has no solids but its floors.
  std::vector<Position> points;
  std::vector<Floor> floors;
  std::vector<MapEdge> edges;
  std::vector<std::array<PointIndex, 2>> links;  ///< Ledges to jump down, from and to.
  std::vector<MapFace> solids;                   ///< These stop sight and shots.
};

[[nodiscard]] std::string encode_map(const MapData& data);
[[nodiscard]] const MapData& data_of(const Map& map);

/// The share of a line that comes before the first solid.
[[nodiscard]] std::optional<double> first_solid(const Map& map, Position from, Position to);
/// The height of the highest floor at or under a point.
[[nodiscard]] std::optional<Length> floor_under(const Map& map, Position at);
/// For each floor, a number that it shares with those that it joins, directly or not.
[[nodiscard]] std::vector<std::uint32_t> islands_of(const Map& map);

}  // namespace riposte
