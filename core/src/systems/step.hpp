// What every phase of a tick works on.
#pragma once

#include <algorithm>

#include "rules/corrections.hpp"
#include "state/history.hpp"
#include "state/state.hpp"

namespace riposte {

class SharedVision;

struct Step {
  const Game& game;
  const Rules& rules;
  const Terrain& terrain;
  State& state;
  Entities& entities;  ///< The state's.
  Events& events;
  const History& history;
  SharedVision& shared_vision;
  PastTerrains& past_terrains;
  Corrections corrections;

  [[nodiscard]] Tick now() const { return state.tick; }
  [[nodiscard]] Worklists& lists() const { return entities.lists; }
  [[nodiscard]] Pose& pose(SlotRef at) const { return entities.pose[at]; }
  [[nodiscard]] Hull hull(const Entity& entity) const {
    return rules[entity.archetype].mobility.hull;
  }
  [[nodiscard]] Locomotion locomotion(const Entity& entity) const {
    return {terrain, rules[entity.archetype].mobility, &entities.floor_hint[entity]};
  }
  [[nodiscard]] Navigator navigator(const Entity& entity) const {
    return {terrain, rules[entity.archetype].walker};
  }

  /// With the walls as they stood in that tick.
  [[nodiscard]] const Terrain& terrain_at(Tick tick) const {
    return state.wall_changes.empty() ? terrain
                                      : past_terrains.at(tick.count, terrain, state.wall_changes);
  }
  /// Whether a wall or the map then cut a line, either end of which may be at someone's feet.
  [[nodiscard]] bool shielded(Position from, Position to, Tick tick) const {
    const Terrain& then = terrain_at(tick);
    return corrections.has(Correction::wall_tops_are_clear) ? then.shields(from, to)
                                                            : then.cuts(from, to);
  }

  /// For a range, or for which of several is nearest.
  [[nodiscard]] double distance(Position from, Position to) const {
    return corrections.has(Correction::ranges_count_height) ? distance3(from, to)
                                                            : length(offset(from, to));
  }
  [[nodiscard]] double distance(Position from, const Body& body) const {
    return corrections.has(Correction::ranges_count_height) ? distance_to_axis(from, body)
                                                            : length(offset(from, body.at));
  }

  /// Breaks ties between entities, differently on each tick.
  [[nodiscard]] std::uint64_t lot_of(EntityId id) const {
    return scramble(state.random.state ^ static_cast<std::uint64_t>(id));
  }

  /// Null if it is dead or gone.
  [[nodiscard]] Entity* living(EntityId id) const {
    Entity* entity = entities.find(id);
    return entity != nullptr && entity->alive() ? entity : nullptr;
  }

  /// Also null if it has died since that source began.
  [[nodiscard]] Entity* living(EntityId id, const Source& since) const {
    Entity* entity = living(id);
    return entity != nullptr && entity->born <= since.began ? entity : nullptr;
  }

  /// With the caster's attributes as they are now or were when it left, or else the usual ones.
  [[nodiscard]] Numbers numbers(const Source& source) const {
    return numbers(source, entities.find(source.cast.caster));
  }
  /// For one who has already looked for the caster.
  [[nodiscard]] Numbers numbers(const Source& source, const Entity* caster) const {
    if (caster != nullptr) return {game, source.rank, entities.attributes[*caster]};
    if (source.cast.caster == EntityId::none) return {game, source.rank, rules.usual};
    return {game, source.rank, state.departed.at(source.cast.caster)};
  }
};

}  // namespace riposte
