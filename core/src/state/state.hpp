// All of a world's present state. Copying it is cheap, since its larger parts are shared.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/random.hpp"
#include "state/assist_log.hpp"
#include "state/entities.hpp"
#include "state/reveals.hpp"
#include "state/scheduled.hpp"
#include "terrain/wall_history.hpp"

namespace riposte {

/// Of each of a world's triggered casts, zones, projectiles, reveals, timers and scheduled
/// commands.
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
  std::map<EntityId, EntityId> departed_owners;  ///< Of the summons among the departed.
  std::vector<PendingSpawn> pending_spawns;
  std::map<std::uint32_t, CastRecord> cast_records;  ///< By serial number.
  std::uint32_t last_serial = 0;
  ScriptState scripts;

  /// Never 0. It comes round again only after four billion others.
  std::uint32_t take_serial() { return last_serial = (last_serial % UINT32_MAX) + 1; }

  /// Who has the credit for what that one does: its owner, or else itself. `present` is null if it
  /// has left.
  [[nodiscard]] EntityId credit_of(EntityId id, const Entity* present) const {
    if (present != nullptr) {
      const EntityId owner = entities.owner_of(*present);
      return owner != EntityId::none ? owner : id;
    }
    const auto gone = departed_owners.find(id);
    return gone != departed_owners.end() ? gone->second : id;
  }

  /// An entity with no team is still the ally of its summons, and they are each other's.
  [[nodiscard]] bool allied(EntityId id, TeamId team, const Entity& other) const {
    return riposte::allied(id, team, other) ||
           ((entities.has_had_summons || !departed_owners.empty()) && share_owner(id, team, other));
  }
  [[nodiscard, gnu::noinline]] bool share_owner(EntityId id, TeamId team,
                                                const Entity& other) const {
    return team == TeamId::none && other.team == TeamId::none &&
           credit_of(id, entities.find(id)) == credit_of(other.id, &other);
  }
};

}  // namespace riposte
