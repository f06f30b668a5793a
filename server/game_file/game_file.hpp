// Loads a game from its TOML file.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

#include "document/value.hpp"
#include "riposte/game.hpp"

namespace riposte {

using LoadedGame = tl::expected<std::shared_ptr<const Game>, std::vector<Mistake>>;

LoadedGame load_game(const std::filesystem::path& file);
/// As if `text` were that file's.
LoadedGame parse_game(std::string_view text, const std::filesystem::path& file);

/// The game that is built into the server.
std::string_view default_arena();

}  // namespace riposte
