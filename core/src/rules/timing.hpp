// When a cast's strikes fall. It is fixed at the start, whatever then happens to the caster.
#pragma once

#include <optional>
#include <vector>

#include "rules/numbers.hpp"

namespace riposte {

/// One strike's times.
struct StrikeWindow {
  Tick first;
  Tick interval;
  int times = 1;
  Tick active;  ///< How many ticks each lasts.

  /// The ticks since its latest start, if it is active.
  [[nodiscard]] std::optional<Tick> age(Tick now) const {
    if (now < first) return std::nullopt;
    const std::int64_t past =
        times == 1 ? 0 : std::min<std::int64_t>((now - first).count / interval.count, times - 1);
    const Tick since = now - first - Tick(past * interval.count);
    return since < active ? std::optional(since) : std::nullopt;
  }
  bool operator==(const StrikeWindow&) const = default;
};

struct Timing {
  std::vector<StrikeWindow> windows;
  Tick recovers;  ///< The first tick after its last strike.
  Tick ends;      ///< The first tick on which the caster is free.

  void plan(const Skill& skill, const Numbers& numbers, Tick start);
  bool operator==(const Timing&) const = default;
};

}  // namespace riposte
