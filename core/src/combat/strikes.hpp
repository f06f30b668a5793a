// Finds whom each cast under way reaches on this tick.
#pragma once

#include <vector>

#include "combat/blows.hpp"
#include "world/history.hpp"

namespace riposte {

/// One strike of one cast, on a tick when it is active.
struct Striking {
  Entity& caster;
  const Casting& casting;
  const Strike& strike;
  std::uint32_t index;
  Tick age;  ///< Ticks since its wind-up ended.

  [[nodiscard]] Blow blow_on(Found found) const {
    return {found.slot, found.hurtbox, casting.id, index, caster.pose.at};
  }
};

class Strikes {
 public:
  void gather(const History& history, Step& step, std::vector<Blow>& blows);

 private:
  Column<std::uint32_t> found_;
};

}  // namespace riposte
