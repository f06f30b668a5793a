// Fear, taunts and mind control, which take an entity out of its own hands.
#pragma once

#include "systems/ai/enemy_search.hpp"

namespace riposte {

/// After it has been settled, if it has or had any of those traits.
void settle_compulsion(Entity& entity, Traits before, Step& step);
/// Gives it this tick's heading or target.
void obey_compulsion(const Entity& entity, EnemySearch& enemies, const Step& step);

/// All of its quarrels end, or an NPC would chase a new ally for ever.
void change_team(Entity& entity, TeamId team, const Step& step);

}  // namespace riposte
