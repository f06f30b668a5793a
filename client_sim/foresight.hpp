// Works out whom a strike touches on a bot's own screen, in one tick.
#pragma once

#include <vector>

#include "client_sim/tally.hpp"
#include "riposte/client/session.hpp"

namespace riposte::sim {

/// How the bot's screen has changed over that tick.
struct ScreenStep {
  const client::Session* session = nullptr;
  Pose own_before;
  Pose own;
  Moment shown_before;
  Moment shown;
};

/// One strike of one cast.
struct StrikeInSight {
  const client::SkillInfo* skill = nullptr;
  const StrikeOutline* strike = nullptr;
  Pose aim;  ///< For a projectile, as it was at the launch.
  Angle pitch;
  Tick age;  ///< Since the strike began.
};

StrikeKind kind_of(const StrikeOutline& strike, const client::SkillInfo& skill);

/// Living enemies, the nearest or the soonest first.
std::vector<EntityId> enemies_touched(const StrikeInSight& strike, const ScreenStep& screen);

}  // namespace riposte::sim
