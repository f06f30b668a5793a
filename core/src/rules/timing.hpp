// When a cast's strikes fall. It is fixed at the start, whatever then happens to the caster.
#pragma once

#include <vector>

#include "rules/numbers.hpp"

namespace riposte {

/// One strike's times.
struct StrikeWindow {
  Tick first;
  Tick interval;
  int times = 1;
  Tick active;  ///< How many ticks each lasts.

  /// The ticks since its latest start. It is below 0 before the first.
  [[nodiscard]] Tick age(Tick now) const {
    if (now < first || times == 1) return now - first;
    const std::int64_t past =
        std::min<std::int64_t>((now - first).count / interval.count, times - 1);
    return now - first - Tick(past * interval.count);
  }
  [[nodiscard]] bool is_active(Tick now) const { return first <= now && age(now) < active; }
  bool operator==(const StrikeWindow&) const = default;
};

struct Timing {
  std::vector<StrikeWindow> windows;
  Tick recovers;  ///< The first tick after its last strike.
  Tick ends;      ///< The first tick on which the caster is free.

  void plan(const Skill& skill, const Numbers& numbers, Tick start);
  /// All that `plan` reads.
  static std::vector<const Formula*> formulas_of(const Skill& skill);
  bool operator==(const Timing&) const = default;
};

}  // namespace riposte
