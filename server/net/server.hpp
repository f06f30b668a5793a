// The server as a whole: a listener, a lobby and rooms, on a pool of threads.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "common/address.hpp"
#include "journal/journal.hpp"
#include "riposte/game.hpp"
#include "room/limits.hpp"

namespace riposte {

struct ServerOptions {
  std::string bind = "127.0.0.1";
  std::uint16_t port = default_game_port;
  unsigned threads = std::max(std::thread::hardware_concurrency(), 1U);
  std::optional<std::uint64_t> seed;
  Limits limits;
  journal::Options journal;  ///< There is none if its folder is empty.
};

struct ServedGame {
  std::shared_ptr<const Game> game;
  std::vector<SourceFile> files;
};

/// Call it before starting any thread. Only the server's own threads then take SIGINT and SIGTERM,
/// so that one which comes as it starts or stops cannot kill it.
void hold_stop_signals();

/// Runs until SIGINT or SIGTERM. Returns false, having logged why, if it cannot start.
[[nodiscard]] bool serve(const ServedGame& game, const ServerOptions& options);

}  // namespace riposte
