// Says what an import found, so that a user can tell whether the map is what was meant.
#pragma once

#include "tools/map/import.hpp"

namespace riposte::maps {

/// Floors that join each other, and no others.
struct MapIsland {
  double area = 0;  ///< In square metres.
  std::vector<std::size_t> floors;
};

/// The largest first.
std::vector<MapIsland> list_islands(const Map& map);

/// What is wrong with a spawn point, if anything.
std::optional<std::string> spawn_fault(const Map& map, Position at);

std::string describe_map(const ImportedMap& imported, const ImportOptions& options);

}  // namespace riposte::maps
