// What every phase of a tick works on.
#pragma once

#include <algorithm>
#include <utility>

#include "rules/corrections.hpp"
#include "state/history.hpp"
#include "state/state.hpp"

namespace riposte {

class Scripts;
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
  Scripts* scripts = nullptr;  ///< Null in a game that has none.

  [[nodiscard]] Tick now() const { return state.tick; }
  [[nodiscard]] Worklists& lists() const { return entities.lists; }
  /// Whether any script has a handler for it.
  [[nodiscard]] bool wants(Hook hook) const {
    return scripts != nullptr && rules.handlers.has(hook);
  }
  [[nodiscard]] Rounding rounding() const {
    return corrections.has(Correction::times_do_not_drift) ? Rounding::carried
                                                           : Rounding::each_time;
  }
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

  /// Whose kills and assists that one's are: its owner's, if it is or was a summon.
  [[nodiscard]] EntityId credit_of(EntityId id, const Entity* present) const {
    return state.credit_of(id, present);
  }
  /// Null if it has none.
  [[nodiscard]] CastRecord* record_of(const Source& source) const {
    const auto found = state.cast_records.find(source.record);
    return found != state.cast_records.end() ? &found->second : nullptr;
  }

  /// With the caster's attributes as they are now or were when it left, or else the usual ones.
  [[nodiscard]] Numbers numbers(const Source& source) const {
    return numbers(source, entities.find(source.cast.caster));
  }
  /// For one who has already looked for the caster.
  [[nodiscard]] Numbers numbers(const Source& source, const Entity* caster) const {
    const EntityId id = source.cast.caster;
    const std::span<const double> attributes =
        caster != nullptr
            ? entities.attributes[*caster]
            : std::span<const double>(id == EntityId::none ? rules.usual : state.departed.at(id));
    return {game, source.rank, attributes, {}, 1, {entities.evaluator, id, {}, source.record}};
  }
  /// With that target.
  [[nodiscard]] Numbers numbers(const Source& source, const Entity& target) const {
    Numbers aimed = numbers(source).aimed_at(target.id);
    aimed.target = entities.attributes[target];
    return aimed;
  }
};

}  // namespace riposte
