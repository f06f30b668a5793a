// All of a world's present state. Copying it is cheap, since its larger parts are shared.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/random.hpp"
#include "state/assist_log.hpp"
#include "state/entities.hpp"
#include "state/reveals.hpp"
#include "terrain/wall_history.hpp"

namespace riposte {

/// Of each of a world's triggered casts, zones, projectiles and reveals.
inline constexpr std::size_t max_in_play = 65'536;

struct State {
  Tick tick;
  Random random;
  Entities entities;
  AssistLog assists{entities.game().ticks(entities.game().assist_window)};
  std::vector<CastState> triggered_casts;  ///< Those that other skills and passives have started.
  std::vector<ZoneState> zones;
  std::vector<ProjectileState> projectiles;
  std::uint64_t last_hazard = 0;
  /// The attributes of each who has left, for as long as something that it started goes on.
  std::map<EntityId, std::vector<double>> departed;
  Reveals reveals;
  std::vector<Wall> named_walls;
  std::vector<WallChange> wall_changes;  ///< Those that a rewind can still undo. Times are ticks.
};

}  // namespace riposte
