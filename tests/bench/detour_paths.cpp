#include "bench/detour_paths.hpp"

#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "riposte/map_data.hpp"

namespace riposte::bench {
namespace {

constexpr std::uint16_t no_index = 0xFFFF;
constexpr std::size_t detour_corners = DT_VERTS_PER_POLYGON;

std::array<float, 3> floats_of(Position at) {
  const auto of = [](Length length) { return static_cast<float>(length.count) / 1000; };
  return {of(at.x), of(at.y), of(at.z)};
}

/// A map's floors in the arrays that Detour builds a tile from.
struct DetourArrays {
  explicit DetourArrays(const MapData& data) {
    for (const Floor& floor : data.floors) {
      const std::vector<PointIndex> corners(floor.corners.rbegin(), floor.corners.rend());
      for (std::size_t first = 1; first + 1 < corners.size(); first += detour_corners - 2)
        add_polygon(corners, first, data);
    }
    for (const auto& [side, place] : sides) {
      if (const auto twin = sides.find({side.second, side.first}); twin != sides.end())
        polygons[place + detour_corners] =
            static_cast<std::uint16_t>(twin->second / (2 * detour_corners));
    }
  }

  void add_polygon(const std::vector<PointIndex>& corners, std::size_t first, const MapData& data) {
    std::vector<PointIndex> part{corners.front()};
    for (std::size_t i = first; i < corners.size() && part.size() < detour_corners; ++i)
      part.push_back(corners[i]);
    const std::size_t start = polygons.size();
    polygons.resize(start + (2 * detour_corners), no_index);
    for (std::size_t i = 0; i < part.size(); ++i) {
      const auto [number, is_new] = numbers.try_emplace(part[i], points.size());
      if (is_new) points.push_back(floats_of(data.points[part[i]]));
      polygons[start + i] = static_cast<std::uint16_t>(number->second);
      sides[{part[i], part[(i + 1) % part.size()]}] = start + i;
    }
  }

  std::vector<std::array<float, 3>> points;
  std::vector<std::uint16_t> polygons;  ///< Each has its corners, and then its neighbours.
  std::map<PointIndex, std::size_t> numbers;
  std::map<std::pair<PointIndex, PointIndex>, std::size_t> sides;
};

}  // namespace

DetourPaths::DetourPaths(const Map& map)
    : mesh_(dtAllocNavMesh(), dtFreeNavMesh), query_(dtAllocNavMeshQuery(), dtFreeNavMeshQuery) {
  const DetourArrays arrays(data_of(map));
  const std::size_t count = arrays.polygons.size() / (2 * detour_corners);
  const std::vector<std::uint16_t> flags(count, 1);
  const std::vector<std::uint8_t> areas(count, 0);
  dtNavMeshCreateParams tile{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [least, most] =
        std::ranges::minmax(arrays.points, {}, [&](const auto& point) { return point.at(axis); });
    tile.bmin[axis] = least.at(axis);
    tile.bmax[axis] = most.at(axis);
    // A power of two keeps whole metres exact.
    tile.cs = std::max(
        tile.cs, std::exp2(std::ceil(std::log2((tile.bmax[axis] - tile.bmin[axis] + 1) / 65'000))));
  }
  tile.ch = tile.cs;
  std::vector<std::uint16_t> vertices;
  for (const auto& point : arrays.points) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      vertices.push_back(
          static_cast<std::uint16_t>(std::lround((point.at(axis) - tile.bmin[axis]) / tile.cs)));
  }
  tile.verts = vertices.data();
  tile.vertCount = static_cast<int>(arrays.points.size());
  tile.polys = arrays.polygons.data();
  tile.polyFlags = flags.data();
  tile.polyAreas = areas.data();
  tile.polyCount = static_cast<int>(count);
  tile.nvp = DT_VERTS_PER_POLYGON;
  tile.walkableClimb = 0.5F;
  tile.buildBvTree = true;
  unsigned char* bytes = nullptr;
  int size = 0;
  if (count >= 0x8000 || !dtCreateNavMeshData(&tile, &bytes, &size) ||
      dtStatusFailed(mesh_->init(bytes, size, DT_TILE_FREE_DATA)) ||
      dtStatusFailed(query_->init(mesh_.get(), 65'535)))
    throw std::runtime_error("the map does not fit one of Detour's tiles");
}

std::optional<double> DetourPaths::find(Position from, Position to) {
  const dtQueryFilter filter;
  constexpr std::array<float, 3> reach{0.1F, 2, 0.1F};
  const std::array ends{floats_of(from), floats_of(to)};
  std::array<dtPolyRef, 2> polygons{};
  std::array<float, 3> nearest{};
  for (std::size_t end = 0; end < 2; ++end)
    query_->findNearestPoly(ends.at(end).data(), reach.data(), &filter, &polygons.at(end),
                            nearest.data());
  const auto most = static_cast<int>(corridor_.size());
  int passed = 0;
  int corners = 0;
  const dtStatus status = query_->findPath(polygons[0], polygons[1], ends[0].data(), ends[1].data(),
                                           &filter, corridor_.data(), &passed, most);
  if (status != DT_SUCCESS) return std::nullopt;
  query_->findStraightPath(ends[0].data(), ends[1].data(), corridor_.data(), passed, points_.data(),
                           nullptr, nullptr, &corners, most);
  double length = 0;
  for (std::size_t i = 3; i < 3 * static_cast<std::size_t>(corners); i += 3)
    length += static_cast<double>(
        std::hypot(points_[i] - points_[i - 3], points_[i + 2] - points_[i - 1]));
  return length * 1000;
}

}  // namespace riposte::bench
