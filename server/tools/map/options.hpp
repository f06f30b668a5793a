// What a user can tell the importer, and how its steps refuse a file.
#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "riposte/units.hpp"

namespace riposte::maps {

struct ImportOptions {
  std::filesystem::path file;
  bool z_up = false;
  std::optional<double> scale;  ///< Metres for each of the file's units or pixels.
  bool navmesh = false;
  Length radius;
  Length step{500};
  double slope = 50;  ///< In degrees.
  std::optional<Length> cell;
  std::optional<Length> height;  ///< Of a heightmap's white, or of a Tiled map's walls.
  std::vector<std::string> layers;
  std::vector<Position> spawns;
  /// Told of each stage as it starts.
  std::function<void(const std::string&)> progress = [](const std::string&) {};
};

/// It is thrown, since it has to leave the file readers' callbacks. `import_map` returns its text.
struct ImportError : std::runtime_error {
  template <class... Values>
  explicit ImportError(fmt::format_string<Values...> text, Values&&... values)
      : std::runtime_error(fmt::format(text, std::forward<Values>(values)...)) {}
};

}  // namespace riposte::maps
