// Draws an imported map from above, as SVG.
#pragma once

#include "tools/map/import.hpp"

namespace riposte::maps {

std::string draw_map(const ImportedMap& imported, std::span<const Position> spawns);

}  // namespace riposte::maps
