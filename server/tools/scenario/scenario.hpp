// Runs one scenario file: a game file that also places entities, commands them, and expects things.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/value.hpp"

namespace riposte::scenario {

struct Result {
  std::vector<Mistake> mistakes;  ///< If there are any, it did not run.
  std::vector<std::string> failures;
  std::vector<std::string> timeline;
};

/// Unless it has an `include`, it includes the nearest game.toml in its folder or above.
Result run(const std::filesystem::path& file, KeyLog* keys = nullptr);

/// Whether a file that was found in a folder is a scenario, and not a part of a game.
bool is_scenario(const std::filesystem::path& file);
/// The same, but false for a file that cannot be read.
bool has_scenario_keys(const std::filesystem::path& file);

}  // namespace riposte::scenario
