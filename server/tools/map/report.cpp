#include "tools/map/report.hpp"

#include <algorithm>

#include "tools/map/floors.hpp"

namespace riposte::maps {
namespace {

constexpr std::size_t most_listed = 5;

std::string place_text(Vector3 at) {
  const auto rounded = [](double millimetres) {
    return (std::round(millimetres / 10) / 100) + 0.0;
  };
  return fmt::format("[{}, {}, {}]", rounded(at.x), rounded(at.y), rounded(at.z));
}

std::string describe_islands(const ImportedMap& imported) {
  const MapData& data = data_of(*imported.map);
  const std::vector<MapIsland> islands = list_islands(*imported.map);
  std::string text = fmt::format("Islands: {}\n", islands.size());
  double rest = 0;
  for (std::size_t i = 0; i < islands.size(); ++i) {
    if (i >= most_listed) {
      rest += islands[i].area;
      continue;
    }
    const std::size_t widest = std::ranges::max(islands[i].floors, {}, [&](std::size_t floor) {
      return area_of(data.floors[floor].corners, data.points);
    });
    const MapFace face = std::ranges::max(data.floors[widest].surface, {}, [&](const MapFace& one) {
      return area_of(one, data.points);
    });
    text += fmt::format("  {:.1f} m² at {}\n", islands[i].area,
                        place_text(middle_of(corners_of(face, data.points))));
  }
  if (islands.size() > most_listed)
    text += fmt::format("  {:.1f} m² in {} more\n", rest, islands.size() - most_listed);
  if (imported.hidden_islands > 0) {
    text += fmt::format("Islands left out, inside solids or on the backs of faces: {}\n",
                        imported.hidden_islands);
  }
  return text;
}

std::string describe_slopes(std::span<const FaceCorners> steep, double slope) {
  if (steep.empty()) return "Slopes too steep: none\n";
  const auto area = [](const FaceCorners& face) { return normal_of(face).length() / 2e6; };
  double all = 0;
  for (const FaceCorners& face : steep) all += area(face);
  return fmt::format("Slopes too steep: {:.1f} m² over {}°, with the largest face at {}\n", all,
                     slope, place_text(middle_of(std::ranges::max(steep, {}, area))));
}

/// Stairs whose steps are too high are the usual cause of islands.
std::string describe_steps(const MapData& data) {
  double length = 0;
  std::optional<MapEdge> longest;
  const auto length_of = [&](const MapEdge& edge) {
    return (vector_of(data.points[edge.to]) - vector_of(data.points[edge.from])).length();
  };
  for (const MapEdge& edge : data.edges) {
    if (edge.low > Length{} || edge.high <= data.step || edge.high > 0.9_m) continue;
    length += length_of(edge);
    if (!longest || length_of(edge) > length_of(*longest)) longest = edge;
  }
  if (!longest || length < 1000) return {};
  return fmt::format(
      "Steps too high: {:.0f} m of edge that --step 0.9 would cross, such as at {}\n",
      length / 1000, place_text(vector_of(data.points[longest->from])));
}

std::string describe_spawns(const Map& map, std::span<const Position> spawns) {
  if (spawns.empty()) return {};
  std::string faults;
  std::size_t count = 0;
  for (const Position spawn : spawns) {
    const auto fault = spawn_fault(map, spawn);
    if (!fault) continue;
    faults += fmt::format("  {} {}\n", place_text(vector_of(spawn)), *fault);
    ++count;
  }
  return fmt::format("Spawn points off the ground: {} of {}\n{}", count, spawns.size(), faults);
}

}  // namespace

std::vector<MapIsland> list_islands(const Map& map) {
  const MapData& data = data_of(map);
  std::vector<MapIsland> islands(data.floors.size());
  for (std::size_t floor = 0; const std::uint32_t island : islands_of(map)) {
    islands[island].area += area_of(data.floors[floor].corners, data.points);
    islands[island].floors.push_back(floor++);
  }
  std::erase_if(islands, [](const MapIsland& island) { return island.floors.empty(); });
  std::ranges::sort(islands, {}, [](const MapIsland& island) {
    return std::pair(-island.area, island.floors.front());
  });
  return islands;
}

std::optional<std::string> spawn_fault(const Map& map, Position at) {
  const Length step = data_of(map).step;
  if (const auto under = floor_under(map, {at.x, at.y + step, at.z})) {
    if (at.y - *under <= step) return std::nullopt;
    return fmt::format("is {} m above the floor", in_metres(at.y - *under));
  }
  std::optional<Length> lowest;
  for (Length top = max_coordinate; const auto floor = floor_under(map, {at.x, top, at.z});) {
    lowest = floor;
    top = *floor - Length(1);
  }
  if (lowest) return fmt::format("is {} m below the floor", in_metres(*lowest - at.y));
  return "has no floor above or below it";
}

std::string describe_map(const ImportedMap& imported, const ImportOptions& options) {
  const Map& map = *imported.map;
  const MapData& data = data_of(map);
  const auto [low, high] = extent_of(data.points);
  return fmt::format("{} bytes, hash {:016x}\nBounds: {} to {}\n", map.bytes().size(), map.hash(),
                     place_text(low), place_text(high)) +
         fmt::format("Floors: {}, edges: {}, links: {}, solid triangles: {}\n", data.floors.size(),
                     data.edges.size(), data.links.size(), data.solids.size()) +
         describe_islands(imported) + describe_slopes(imported.steep, options.slope) +
         describe_steps(data) + describe_spawns(map, options.spawns);
}

}  // namespace riposte::maps
