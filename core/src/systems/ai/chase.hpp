// Takes a chaser round what stands between it and its target, and an NPC home again.
#pragma once

#include "systems/step.hpp"

namespace riposte {

/// Whether chasers and NPCs look for paths, or else go straight.
inline bool uses_paths(const Step& step) {
  return step.corrections.has(Correction::chases_use_paths) &&
         (step.terrain.has_obstacles() || step.game.gravity > Speed{});
}

/// Seeing past obstacles is costly, so an NPC that is far from its target, or has lost it, thinks
/// only this often. Between its turns it walks on, and knows nothing of the target.
inline constexpr int ticks_between_turns = 4;

/// Slots that lie side by side in memory take their turns together.
inline std::int64_t phase_of(Slot slot, const Step& step) { return step.now().count + (slot / 64); }
inline bool is_turn_of(Slot slot, const Step& step) {
  return phase_of(slot, step) % ticks_between_turns == 0;
}
inline bool awaits_turn(Slot slot, const Step& step) {
  return step.entities.attack_order[slot].distant && !is_turn_of(slot, step);
}
/// Whether a gap of that many millimetres to its reach will surely last until the NPC's next turn.
bool can_await_turn(const Entity& npc, const Entity& target, double gap, const Step& step);

/// On every other turn, a chaser looks again at its way.
inline constexpr int ticks_between_looks = 2 * ticks_between_turns;
inline bool looks_now(Slot slot, const Step& step) {
  return phase_of(slot, step) % ticks_between_looks == 0;
}

/// What a chaser will read of the map.
template <LookupStage stage>
void prefetch_chase(Slot slot, Slot target, const Step& step) {
  const MapIndex* map = step.terrain.map();
  if (map == nullptr || step.entities.attack_order[slot].target == EntityId::none) return;
  if (stage == LookupStage::cell)
    map->solids.prefetch_line_of_sight(step.pose(slot).at, step.pose(target).at);
  if (!looks_now(slot, step)) return;
  for (const Slot end : {slot, target})
    map->mesh.prefetch_near<stage>(step.entities.floor_hint[end]);
}

enum class ChaseMove : std::uint8_t {
  straight,
  by_path,      ///< Or it waits where its path has ended.
  unreachable,  ///< It has had no way to its target for some seconds.
};

/// For one that is not yet within reach.
ChaseMove plan_chase(const Entity& entity, const Entity& target, const Step& step);
/// For one that is within reach, or has stopped to cast.
void pause_chase(const Entity& entity, const Step& step);

/// By way of that place, if there is one.
void send_home(const Entity& npc, Position home, std::optional<Position> by, const Step& step);
/// Whether it is on its way to where it lost its target, from where it will go home.
bool is_searching(const Entity& npc, Position home, const Step& step);

}  // namespace riposte
