// Reads from a room's journal what the arena replays of it. Each call waits for the disk.
#pragma once

#include "arena/response.hpp"
#include "journal/folder.hpp"

namespace riposte::viewer {

/// A `Timeline`.
Response read_timeline(const journal::fs::path& room);

/// What a spectator would have been sent, for a few seconds from that tick.
Response read_clip(const journal::fs::path& room, Tick from);
/// As `Marks`: a referee's first few from that tick.
Response read_rulings(const journal::fs::path& room, Tick from);

/// The map's file. The first waits for no disk.
Response map_of_game(const Game& game);
Response read_map(const journal::fs::path& room, Tick tick);

}  // namespace riposte::viewer
