// The start and the end of an entity's life, and its leaving the world.
#pragma once

#include "systems/step.hpp"

namespace riposte {

// These two put it at a spawn point if there is no pose.
void begin_life(Entity& entity, std::optional<Pose> pose, Step& step);
void revive(Entity& entity, std::optional<Pose> pose, Step& step);

/// Revives those whose time has come.
void respawn_due(Step& step);

/// Those who have hit it within the assist window, but for its killer.
std::vector<EntityId> assists_in(const Entity& victim, EntityId killer, const Step& step);
/// The last of those to have hit it.
std::optional<EntityId> last_enemy_of(const Entity& victim, const Step& step);
void die(Entity& entity, const CastId& cause, Step& step);

void remove_entity(Entity& entity, Step& step);
/// All that can outlast a cast, and its caster.
void for_each_lasting_source(const Step& step, const auto& visit) {
  const auto visit_each = [&](const auto& things) {
    for (const auto& thing : things) visit(thing.source);
  };
  const State& state = step.state;
  visit_each(state.triggered_casts);
  visit_each(state.zones);
  visit_each(state.projectiles);
  visit_each(state.pending_spawns);
  for (const auto& [name, timer] : state.scripts.timers) visit(timer.source);
  for (const Slot slot : step.lists().with_statuses) visit_each(state.entities.statuses[slot]);
}
/// Once a second, it drops the attributes of those who have left and whose doings are all over.
void forget_departed(Step& step);

}  // namespace riposte
