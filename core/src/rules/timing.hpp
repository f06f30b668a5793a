// When a cast's strikes fall. It is fixed at the start, whatever then happens to the caster.
#pragma once

#include <vector>

#include "rules/numbers.hpp"

namespace riposte {

/// Of the time between a strike's repeats.
enum class Rounding : bool {
  carried,    ///< Each falls on the tick nearest to its exact time.
  each_time,  ///< Rules version 1 rounded the interval itself.
};

/// One strike's times.
struct StrikeWindow {
  Tick first;
  Tick interval;
  int times = 1;
  std::int32_t excess = 0;  ///< Of its interval, as in `Period`.
  Tick active;              ///< How many ticks each lasts.

  /// Counting from 0.
  [[nodiscard]] Tick start_of(std::int64_t time) const {
    return first + Tick(time * interval.count) +
           (excess == 0 ? Tick{} : whole_ticks(time * excess));
  }
  [[nodiscard]] Tick last() const { return start_of(times - 1); }
  /// The ticks since its latest start. It is below 0 before the first.
  [[nodiscard]] Tick age(Tick now) const {
    return now < first || times == 1 ? now - first : now - start_of(latest(now));
  }
  /// Which of its times started last.
  [[nodiscard]] std::int64_t latest(Tick now) const;
  [[nodiscard]] bool is_active(Tick now) const { return first <= now && age(now) < active; }
  bool operator==(const StrikeWindow&) const = default;
};

struct Timing {
  std::vector<StrikeWindow> windows;
  Tick recovers;  ///< The first tick after its last strike.
  Tick ends;      ///< The first tick on which the caster is free.

  void plan(const Skill& skill, const Numbers& numbers, Tick start, Rounding rounding = {});
  /// All that `plan` reads.
  static std::vector<const Formula*> formulas_of(const Skill& skill);
  bool operator==(const Timing&) const = default;
};

}  // namespace riposte
