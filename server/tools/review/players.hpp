// Adds up what each player has done, over all the rooms of a journal.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "tools/review/fault_reporter.hpp"
#include "tools/review/rooms.hpp"

namespace riposte::review {

/// From a player's first result in one room to its last.
struct Visit {
  journal::fs::path room;
  std::string id;
  std::string game;  ///< Its name. Empty for a referee's room.
  journal::WallTime first{};
  journal::WallTime last{};
  double weight = 0;  ///< Of its violations there.
  Conduct conduct;    ///< For a referee's room, the defaults.
  int tick_rate = 0;  ///< 0 for a referee's room.
};

struct ListedViolation {
  std::size_t visit = 0;
  std::uint64_t sequence = 0;
  Tick tick;
  journal::WallTime time{};
  Violation violation;
};

inline constexpr std::size_t most_violations_listed = 10'000;

/// In a referee's room, a player is a caster's id.
struct PlayerRecord {
  std::string player;
  std::set<std::string> names;  ///< That others saw, where they differ from its id.
  std::vector<Visit> visits;
  double weight = 0;  ///< Of all its violations, with no decay.
  double peak_score = 0;
  std::int64_t violations = 0;
  std::map<std::string_view, std::int64_t> offences;
  std::int64_t flags = 0;
  std::int64_t casts = 0;
  std::int64_t attacks = 0;  ///< Its casts that could hit an enemy.
  double attacks_that_hit = 0;
  std::int64_t kills = 0;
  std::int64_t rewound = 0;
  double rewind_sum_ms = 0;
  double rewind_max_ms = 0;
  std::int64_t rewinds_cut = 0;
  std::deque<ListedViolation> listed;  ///< The latest, and only for a player who was asked for.

  [[nodiscard]] double hit_rate() const;
  [[nodiscard]] double rewind_mean_ms() const;
  /// By its id, or by a name in any case of ASCII letters.
  [[nodiscard]] bool answers_to(std::string_view word) const;
};

/// The heaviest offenders come first.
std::vector<PlayerRecord> read_players(std::span<const journal::fs::path> rooms,
                                       std::string_view asked_for, FaultReporter& reporter);

}  // namespace riposte::review
