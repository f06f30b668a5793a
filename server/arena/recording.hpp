// Reads from a room's journal what the arena replays of it. Each call waits for the disk.
#pragma once

#include <tl/expected.hpp>

#include "control/control_request.hpp"
#include "journal/folder.hpp"
#include "tools/review/sheet.hpp"

namespace riposte::viewer {

/// An encoded message.
using Found = tl::expected<std::string, Problem>;

inline tl::unexpected<Problem> not_found(std::string text) {
  return tl::unexpected(Problem{"not_found", "", std::move(text)});
}

/// To a message that has them.
void add_facts(const review::Facts& facts, auto& message) {
  for (const auto& [heading, words] : facts) {
    auto& fact = *message.add_facts();
    fact.set_heading(heading);
    fact.set_words(words);
  }
}

/// 1 for a score that would warn its player.
inline double severity_of(double score, const Conduct& conduct) {
  return score / std::max(conduct.thresholds[1].value_or(20), 1e-3);
}

/// A `Timeline`.
Found read_timeline(const journal::fs::path& room);

/// What a spectator would have been sent, for a few seconds from that tick.
Found read_clip(const journal::fs::path& room, Tick from);
/// As `Marks`: a referee's first few from that tick.
Found read_rulings(const journal::fs::path& room, Tick from);

/// The map's file. The first waits for no disk.
Found map_of_game(const Game& game);
Found read_map(const journal::fs::path& room, Tick tick);

}  // namespace riposte::viewer
