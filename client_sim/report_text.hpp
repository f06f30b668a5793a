// A run in a terminal: how it is going, and how it went.
#pragma once

#include "client_sim/report.hpp"

namespace riposte::sim {

/// Its latest whole second.
struct Progress {
  std::uint64_t second = 0;  ///< How many have passed.
  Seconds duration{};
  std::uint32_t clients_wanted = 0;
  Tally latest;
  std::uint64_t errors = 0;  ///< So far.
};

std::string progress_line(const Progress& progress);

/// Redraws a few lines in place, each with its recent history.
class LiveView {
 public:
  /// Gives what to write to a terminal of that width.
  std::string draw(const Progress& progress, std::size_t columns);
  std::string erase();

 private:
  std::map<std::string_view, std::vector<double>> histories_;
  std::size_t lines_ = 0;
};

/// The thresholds that it missed, or why it is invalid. Empty if it passed.
std::string objections(const Report& report);
/// Labelled figures.
std::vector<std::pair<std::string, std::string>> figures_in_words(const Report& report);
std::string summary(const Report& report);

}  // namespace riposte::sim
