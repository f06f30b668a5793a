// A game, with the files that it came from, which a journal keeps.
#pragma once

#include "game_file/game_file.hpp"

namespace riposte {

struct ServedGame {
  std::shared_ptr<const Game> game;
  std::vector<SourceFile> files;
};

inline tl::expected<ServedGame, std::vector<Mistake>> load_served_game(
    const std::optional<std::string>& file) {
  ServedGame served;
  const LoadNotes notes{.files = &served.files};
  const LoadedGame game =
      file ? load_game(*file, notes) : parse_game(default_arena(), "arena.toml", notes);
  if (!game) return tl::unexpected(game.error());
  served.game = *game;
  return served;
}

}  // namespace riposte
