// What every phase of a tick works on.
#pragma once

#include <span>
#include <utility>

#include "base/random.hpp"
#include "geometry/body.hpp"
#include "rules/corrections.hpp"
#include "rules/rules.hpp"
#include "state/entity_table.hpp"

namespace riposte {

/// One who has left, for as long as something that it started goes on.
struct Departed {
  EntityId entity{};
  std::vector<double> attributes;
};

struct Revealed {
  EntityId entity{};
  TeamId team{};
  Tick ends;  ///< The first tick after which it is hidden again.
  bool operator==(const Revealed&) const = default;

  [[nodiscard]] bool to(const Entity& observer) const {
    return team == TeamId::none || team == observer.team;
  }
};

struct State {
  Tick tick;
  Random random;
  EntityTable entities;
  std::vector<CastState>
      triggered_casts;  ///< The casts that other skills and passives have started.
  std::vector<ZoneState> zones;
  std::vector<ProjectileState> projectiles;
  std::uint64_t last_hazard = 0;
  std::vector<Departed> departed;
  std::vector<Revealed> revealed;
  std::vector<Wall> named_walls;
};

/// Of each of a world's triggered casts, zones, flights and reveals.
inline constexpr std::size_t max_in_play = 65'536;

class History;

struct Step {
  const Game& game;
  const Rules& rules;
  State& state;
  Events& events;
  const History& history;
  Corrections corrections;

  [[nodiscard]] Tick now() const { return state.tick; }
  /// Every slot, vacant ones too. A vacant one is neither alive nor due to respawn.
  [[nodiscard]] std::span<Entity> entities() const { return state.entities.slots(); }
  [[nodiscard]] const Terrain& terrain() const { return rules.terrain; }
  [[nodiscard]] Hull hull(const Entity& entity) const {
    return rules.hulls[index_of(entity.archetype)];
  }

  /// Null if it is dead or gone.
  [[nodiscard]] Entity* living(EntityId id) const {
    Entity* entity = state.entities.find(id);
    return entity != nullptr && entity->alive() ? entity : nullptr;
  }

  /// Also null if it has died since that source began.
  [[nodiscard]] Entity* living(EntityId id, const Source& since) const {
    Entity* entity = living(id);
    return entity != nullptr && entity->born <= since.began ? entity : nullptr;
  }

  /// With the caster's attributes as they are now or were when it left, or else the usual ones.
  [[nodiscard]] Numbers numbers(const Source& source) const {
    if (const Entity* caster = state.entities.find(source.cast.caster))
      return {game, source.rank, caster->attributes};
    if (source.cast.caster == EntityId::none) return {game, source.rank, rules.usual};
    const auto gone = std::ranges::find(state.departed, source.cast.caster, &Departed::entity);
    return {game, source.rank, gone->attributes};
  }
};

inline Body body_of(const Entity& entity, Pose pose, const Game& game) {
  return carried(game[entity.archetype].colliders.front().body, pose);
}
inline Body body_of(const Entity& entity, const Game& game) {
  return body_of(entity, entity.pose, game);
}

}  // namespace riposte
