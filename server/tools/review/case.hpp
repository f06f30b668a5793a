// One player's case: its record beside everyone else's, over all the rooms of a journal.
#pragma once

#include "tools/review/fault_reporter.hpp"
#include "tools/review/players.hpp"
#include "tools/review/sheet.hpp"

namespace riposte::review {

/// Of one figure, among the players who have it.
struct Comparison {
  std::string_view title;
  std::string_view unit;
  std::optional<double> own;
  std::vector<double> others;  ///< In rising order.

  [[nodiscard]] std::string in_words() const;
};

struct Case {
  PlayerRecord record;
  std::array<Comparison, 2> comparisons;  ///< Its hit rate, and its rewind.
  std::vector<std::string> faults;        ///< What could not be read.

  /// These two are safe to print.
  [[nodiscard]] std::string title() const;
  [[nodiscard]] Facts facts() const;
  /// In order of time: the worst of each offence, and then those that left the highest scores.
  [[nodiscard]] std::vector<const ListedViolation*> worst(std::size_t most) const;
};

/// `player` is an id or a name. It fails unless that picks out one player.
tl::expected<Case, std::string> make_case(std::span<const journal::fs::path> rooms,
                                          const std::string& player, FaultReporter& reporter);

/// `riposte case`. It writes the HTML file too, if it is given one. Gives the exit status.
int run_case(const Selection& selection, const std::string& player, const std::string& html);

}  // namespace riposte::review
