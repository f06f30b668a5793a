// Loads a game from its TOML file.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

#include "config/fields.hpp"
#include "config/includes.hpp"
#include "game_file/names.hpp"

namespace riposte {

using LoadedGame = tl::expected<std::shared_ptr<const Game>, std::vector<Mistake>>;

/// What else a loader can tell.
struct LoadNotes {
  KeyLog* keys = nullptr;
  std::vector<SourceFile>* files = nullptr;
  std::vector<Mistake>* warnings = nullptr;  ///< Of keys that have no effect.
};

LoadedGame load_game(const std::filesystem::path& file, LoadNotes notes = {});
/// As if `text` were that file's.
LoadedGame parse_game(std::string_view text, const std::filesystem::path& file,
                      LoadNotes notes = {});
/// From the files that an earlier load noted.
LoadedGame restore_game(std::span<const SourceFile> files);

/// Reads a game's keys from the top of a document that may have others. It does not `check` it.
Game read_game(Fields& fields, Names& names, Includes& includes);

/// The game that is built into the server.
std::string_view default_arena();

}  // namespace riposte
