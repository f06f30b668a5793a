// A skill compiled for the step: what each cast would otherwise work out again.
#pragma once

#include <vector>

#include "rules/precomputed.hpp"
#include "rules/timing.hpp"

namespace riposte {

/// How often a skill can be cast.
struct Recharge {
  int charges = 0;
  Tick cooldown;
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
  [[nodiscard]] ZoneNumbers zone(std::uint32_t strike, const Numbers& numbers) const {
    const ZoneNumbers* known = zones_[strike].find(numbers);
    return known != nullptr ? *known : work_out_zone(strike, numbers);
  }
  /// It keeps the timing's memory.
  void schedule(const Numbers& numbers, Tick start, Timing& timing) const;

  SkillOutline outline;
  /// A circle round most of what its areas cover, whose centre is that far ahead of its aim.
  Length search_ahead;
  Length search_radius;
  bool dashes = false;
  bool poses_hitboxes = false;  ///< It has a swing with keyframes.
  bool needs_line = false;      ///< Of sight, to the point or the unit at which it is aimed.

 private:
  [[nodiscard]] Recharge work_out_recharge(const Numbers& numbers) const;
  [[nodiscard]] ZoneNumbers work_out_zone(std::uint32_t strike, const Numbers& numbers) const;

  const Skill* skill_;
  Precomputed<Recharge> recharge_;
  Precomputed<Timing> timing_;                   ///< From tick 0.
  std::vector<Precomputed<ZoneNumbers>> zones_;  ///< By strike.
};

}  // namespace riposte
