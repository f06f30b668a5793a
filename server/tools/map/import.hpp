// Turns a studio's level into a map.
#pragma once

#include "tools/map/level.hpp"

namespace riposte::maps {

struct ImportedMap {
  std::shared_ptr<const Map> map;
  std::vector<FaceCorners> steep;  ///< Slopes that face up, are too steep, and are not walls.
  std::size_t hidden_islands = 0;
};

/// An error reads on from the file's name.
tl::expected<ImportedMap, std::string> import_map(const ImportOptions& options);

/// The whole command: it imports, writes and reports. The drawing is left out if its path is empty.
int run_import(ImportOptions options, const std::filesystem::path& output,
               const std::filesystem::path& drawing);

}  // namespace riposte::maps
