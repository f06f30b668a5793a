// A skill compiled for the step: what each cast would otherwise work out again.
#pragma once

#include <vector>

#include "rules/precomputed.hpp"
#include "rules/timing.hpp"

namespace riposte {

/// How often a skill can be cast.
struct Recharge {
  int charges = 0;
  Period cooldown;
};

struct ZoneNumbers {
  Sizes sizes{};
  StrikeWindow window;  ///< Of its pulses, counted from when it opens.
};

class SkillPlan {
 public:
  /// Borrows the skill.
  SkillPlan(const Skill& skill, const Game& game);

  [[nodiscard]] Recharge recharge(const Numbers& numbers) const {
    const Recharge* known = recharge_.find(numbers);
    return known != nullptr ? *known : work_out_recharge(numbers);
  }
  /// For a strike whose delivery is a zone.
  [[nodiscard]] ZoneNumbers zone(std::uint32_t strike, const Numbers& numbers,
                                 Rounding rounding) const {
    const ZoneNumbers* known = zones_[strike].find(numbers);
    return known != nullptr && (rounding == Rounding::carried || !pulses_)
               ? *known
               : work_out_zone(strike, numbers, rounding);
  }
  /// It keeps the timing's memory.
  void schedule(const Numbers& numbers, Tick start, Rounding rounding, Timing& timing) const;

  SkillOutline outline;
  /// A circle round most of what its areas cover, whose centre is that far ahead of its aim.
  Length search_ahead;
  Length search_radius;
  bool dashes = false;
  bool poses_hitboxes = false;  ///< It has a swing with keyframes.
  bool needs_line = false;      ///< Of sight, to the point or the unit at which it is aimed.
  bool shoots_from_aim = false;
  bool lent = false;  ///< A status grants it or swaps it in.

 private:
  [[nodiscard]] Recharge work_out_recharge(const Numbers& numbers) const;
  [[nodiscard]] ZoneNumbers work_out_zone(std::uint32_t strike, const Numbers& numbers,
                                          Rounding rounding) const;

  const Skill* skill_;
  bool pulses_ = false;  ///< One of its strikes or its areas repeats.
  Precomputed<Recharge> recharge_;
  Precomputed<Timing> timing_;                   ///< From tick 0.
  std::vector<Precomputed<ZoneNumbers>> zones_;  ///< By strike.
};

}  // namespace riposte
