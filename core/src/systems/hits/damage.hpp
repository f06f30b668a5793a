// How much a hit hurts.
#pragma once

#include "riposte/game.hpp"

namespace riposte {

/// Given all of a case but its usual amount.
Health work_out_damage(DamageCase hit, const Game& game);

}  // namespace riposte
