#include "tools/map/hidden_floors.hpp"

#include <algorithm>

#include "tools/map/floors.hpp"

namespace riposte::maps {
namespace {

constexpr double sight_range = 200'000;
constexpr Vector3 eye_height{0, 600, 0};

/// Areas, in square metres.
struct IslandSurvey {
  double all = 0;
  double on_backs = 0;
  double enclosed = 0;
  double border = 0;       ///< In metres.
  double top = -HUGE_VAL;  ///< In millimetres.
  bool has_spawn = false;

  /// Such as the top of a thin wall.
  [[nodiscard]] bool is_sliver() const { return 2 * all < 0.15 * border; }
  [[nodiscard]] bool is_on_backs() const { return on_backs > 0.9 * all; }
  [[nodiscard]] bool is_enclosed() const { return enclosed > 0.9 * all; }
};

/// It sees the back of a face above it and on most sides. Another solid may reach in.
bool is_enclosed(Vector3 eye, const FaceIndex& solids) {
  const auto sees_back = [&](Vector3 way) {
    const auto hit = solids.first_hit(eye, eye + (way * sight_range));
    return hit && !hit->front;
  };
  constexpr std::array<Vector3, 4> sides{{{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}};
  return sees_back({0, 1, 0}) && std::ranges::count_if(sides, sees_back) >= 3;
}

void survey_floor(const Floor& floor, const MapData& map, const FaceIndex& solids,
                  std::span<const Position> spawns, IslandSurvey& island) {
  const double area = area_of(floor.corners, map.points);
  const Vector3 middle = middle_of(corners_of(floor.surface.front(), map.points));
  const auto ground = solids.first_hit(middle + eye_height, middle - eye_height, true);
  island.all += area;
  island.top = std::max(island.top, middle.y);
  island.on_backs += ground && !ground->front ? area : 0;
  island.enclosed += is_enclosed(middle + eye_height, solids) ? area : 0;
  island.has_spawn |= std::ranges::any_of(spawns, [&](Position spawn) {
    return std::ranges::any_of(floor.surface, [&](const MapFace& face) {
      const auto is_inside = [&](std::size_t i) {
        return turn_of(map.points[face[i]], map.points[face[(i + 1) % 3]], spawn) >= 0;
      };
      return is_inside(0) && is_inside(1) && is_inside(2) &&
             std::abs(middle_of(corners_of(face, map.points)).y - spawn.y.count) < 1000;
    });
  });
}

}  // namespace

std::size_t remove_hidden_islands(const FaceIndex& solids, std::span<const Position> spawns,
                                  MapData& map) {
  const std::map<FloorSide, std::size_t> owners = owners_of(map.floors);
  DisjointSets joined(map.floors.size());
  for (const auto& [side, floor] : owners) {
    if (const auto twin = owners.find(reversed(side)); twin != owners.end())
      joined.join(floor, twin->second);
  }
  std::map<std::size_t, IslandSurvey> islands;
  for (std::size_t floor = 0; floor < map.floors.size(); ++floor)
    survey_floor(map.floors[floor], map, solids, spawns, islands[joined.root_of(floor)]);

  for (const auto& [side, floor] : owners) {
    const Vector3 way = vector_of(map.points[side.first]) - vector_of(map.points[side.second]);
    if (!owners.contains(reversed(side)))
      islands[joined.root_of(floor)].border += way.length() / 1000;
  }
  // A lower sliver still catches those who fall.
  double highest = -HUGE_VAL;
  for (const auto& [root, island] : islands)
    highest = island.is_sliver() ? highest : std::max(highest, island.top);
  std::erase_if(islands, [&](const auto& entry) {
    return entry.second.is_sliver() && entry.second.top > highest + 2000;
  });

  double on_fronts = 0;
  double on_backs = 0;
  for (const auto& [root, island] : islands) {
    if (!island.is_enclosed()) (island.is_on_backs() ? on_backs : on_fronts) += island.all;
  }
  // In a level that is mirrored, or wound at random, backs and fronts mean nothing.
  const bool is_wound = 2 * on_fronts > on_backs;
  const std::size_t removed = std::erase_if(islands, [&](const auto& entry) {
    const IslandSurvey& island = entry.second;
    return is_wound && !island.has_spawn && (island.is_enclosed() || island.is_on_backs());
  });
  std::vector<Floor> kept;
  for (std::size_t floor = 0; floor < map.floors.size(); ++floor) {
    if (islands.contains(joined.root_of(floor))) kept.push_back(std::move(map.floors[floor]));
  }
  map.floors = std::move(kept);
  return removed;
}

}  // namespace riposte::maps
