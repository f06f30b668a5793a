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
  std::vector<GroupRelation> group_relations;             ///< In order of key.
  std::map<EntityId, Affiliation> departed_affiliations;  ///< Of the departed that had any.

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

  /// Of one that may have left, and that had that team, to another.
  [[nodiscard]] Stance stance(EntityId id, TeamId team, const Entity& other) const {
    if (!entities.teams_decide) return stance_beyond_teams(id, team, other);
    return allied(id, team, other) ? Stance::friendly : Stance::hostile;
  }
  [[nodiscard]] Stance stance(const Entity& entity, const Entity& other) const {
    return stance(entity.id, entity.team, other);
  }
  [[nodiscard, gnu::pure]] Stance stance_beyond_teams(EntityId id, TeamId team,
                                                      const Entity& other) const;
  /// A summon has its owner's relations, and one that is mind-controlled its controller's.
  [[nodiscard]] Affiliate affiliate_of(EntityId id, TeamId team, const Entity* present) const;
};

}  // namespace riposte
