// How many results and how many bytes of journal one player's inputs may still cause. Without it, a
// player could push everyone's results out of memory, and other rooms' evidence off the disk.
#pragma once

#include <algorithm>

#include "ops/limits.hpp"
#include "ops/schedule.hpp"

namespace riposte {

struct InputCost {
  double results = 0;
  double bytes = 0;
};

class PlayerBudget {
 public:
  /// Fails, and spends nothing, unless there is enough of both.
  bool spend(InputCost cost, const Limits& limits, Instant now) {
    earn(limits, now);
    if (spent_.results + cost.results >
            burst_seconds * static_cast<double>(limits.player_results) ||
        spent_.bytes + cost.bytes > burst_seconds * static_cast<double>(limits.player_journal))
      return false;
    spent_ = {spent_.results + cost.results, spent_.bytes + cost.bytes};
    return true;
  }
  /// These two are for what a step shows an input to have really cost.
  void charge_result() { ++spent_.results; }
  void refund_result() { spent_.results = std::max(spent_.results - 1, 0.0); }

  /// Says whether it is whole again.
  bool earn(const Limits& limits, Instant now) {
    const double seconds = std::chrono::duration<double>(now - as_of_).count();
    as_of_ = now;
    spent_ = {
        std::max(spent_.results - (seconds * static_cast<double>(limits.player_results)), 0.0),
        std::max(spent_.bytes - (seconds * static_cast<double>(limits.player_journal)), 0.0)};
    return spent_.results == 0 && spent_.bytes == 0;
  }

 private:
  static constexpr double burst_seconds = 10;

  InputCost spent_;
  Instant as_of_;
};

}  // namespace riposte
