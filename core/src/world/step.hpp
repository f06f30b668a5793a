// What every phase of a tick works on.
#pragma once

#include <span>
#include <utility>

#include "riposte/events.hpp"
#include "world/random.hpp"
#include "world/roster.hpp"

namespace riposte {

struct State {
  Tick tick;
  Random random;
  Roster roster;
  bool operator==(const State&) const = default;
};

struct Step {
  const Game& game;
  State& state;
  Events& events;

  [[nodiscard]] Tick now() const { return state.tick; }
  /// Every slot, vacant ones too. A vacant one is neither alive nor due to respawn.
  [[nodiscard]] std::span<Entity> entities() const { return state.roster.slots(); }
};

}  // namespace riposte
