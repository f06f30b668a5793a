// Works out whom a strike touches on a bot's own screen, in one tick.
#pragma once

#include <span>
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
  /// The server's answer can come before the bot's screen shows a projectile arrive. A victim
  /// whom it has killed must still stop it there.
  std::span<const EntityId> already_hit;
};

struct TouchedEnemy {
  double rank = 0;  ///< How far along a ray, or how early in the tick.
  EntityId id{};

  auto operator<=>(const TouchedEnemy&) const = default;
};

StrikeKind kind_of(const StrikeOutline& strike, const client::SkillInfo& skill);

/// Living enemies, the nearest or the soonest first.
std::vector<TouchedEnemy> enemies_touched(const StrikeInSight& strike, const ScreenStep& screen);

}  // namespace riposte::sim
