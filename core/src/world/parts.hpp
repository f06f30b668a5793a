// What a world is made of.
#pragma once

#include <memory>

#include "storage/state_hash.hpp"
#include "systems/commands/commands.hpp"
#include "systems/hits/rounds.hpp"
#include "systems/movement/contacts.hpp"
#include "systems/movement/movement.hpp"
#include "systems/scripts/scripts.hpp"
#include "systems/vision/shared_vision.hpp"
#include "world/checkpoint.hpp"

namespace riposte {

struct World::Parts {
  std::shared_ptr<const Rules> rules;
  std::shared_ptr<const storage::Dictionary> dictionary;
  std::shared_ptr<const Terrain> terrain;  ///< Replaced when a wall changes.
  bool simd = true;
  State state;
  History history;
  Contacts contacts;
  Corrections corrections{rules_version, rules->game->rules};
  storage::StateHasher hasher;
  SharedVision shared_vision;                          ///< Only a step may use it.
  PastTerrains past_terrains;                          ///< The same.
  std::unique_ptr<Scripts> scripts = start_scripts();  ///< Null in a game that has none.
  /// Tells it from every other world, even one that was restored from it.
  std::shared_ptr<const int> identity = std::make_shared<const int>();

  // Scratch space, kept between steps only for its capacity.
  Events events;
  Deferred deferred;
  MovementMemory movement{simd ? simd_strides : scalar_strides, Solids(kernels_for(simd))};
  PosedColliders posed;
  HitCollector::Memory gathering;
  Rounds rounds;

  static const Kernels& kernels_for(bool simd) { return simd ? simd_kernels() : scalar_kernels(); }

  std::unique_ptr<Scripts> start_scripts() {
    auto started = rules->game->scripts ? std::make_unique<Scripts>(state, history) : nullptr;
    state.entities.evaluator = started.get();
    return started;
  }

  /// Carries out each `SetWall`, before the tick begins.
  void change_walls(std::span<const Command> commands);

  /// One huge tick must not leave its room that large for good.
  void clear_events() {
    constexpr std::size_t huge = 200'000;
    if (events.capacity() > huge && events.size() < events.capacity() / 16) {
      events = Events();
      gathering = {};
      rounds = {};
    }
    // From the back, so that the front is still in the cache when this step starts to write it.
    while (!events.empty()) events.pop_back();
  }

  /// What a step reads when nothing happens but walking.
  void list_memory(WorkingSet& set) const {
    set.add(this);
    set.add(rules.get());
    set.add(terrain.get());
    state.assists.list_memory(set);
    state.entities.list_memory(set);
    set.add_all(movement.displacements);
    history.list_memory(set);
  }

  Step step() {
    return {*rules->game, *rules,        *terrain,      state,       state.entities, events,
            history,      shared_vision, past_terrains, corrections, scripts.get()};
  }
  /// Between steps, several threads may be reading, and only a const pool can be read by them all.
  [[nodiscard]] const Entities& entities() const { return state.entities; }
  [[nodiscard]] VisionContext vision_context() const {
    return {state, *terrain, corrections.has(Correction::ranges_count_height)};
  }
  [[nodiscard]] RewindView present() const { return history.at({state.tick}); }
};

}  // namespace riposte
