// The entities that waves, skills and scripts make, and their leaving when their time is up.
#pragma once

#include "systems/hits/strike_context.hpp"

namespace riposte {

/// Says whether there is room for it to wait.
bool schedule_spawn(PendingSpawn pending, const Step& step);
/// Gives it the other's archetype, base attributes, skills and health.
void copy_into(PendingSpawn& pending, const Entity& original, const Step& step);
void call_summons(const Summon& summon, const CastState& casting, const StrikeContext& context,
                  const Step& step);

/// Part of the spawn phase. It removes those whose time is up, and then makes those that are due.
void spawn_scheduled(Step& step);

}  // namespace riposte
