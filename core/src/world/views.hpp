// Turns the state into what onlookers and owners can know of it.
#pragma once

#include <vector>

#include "riposte/prediction.hpp"
#include "systems/step.hpp"

namespace riposte {

/// Reuses the view's memory.
void fill_view(const Entity& entity, Tick now, EntityView& view);

Gait gait_of(const Entity& entity, Tick now, const Game& game);

void list_hazards(const State& state, const Game& game, std::vector<HazardView>& hazards);

}  // namespace riposte
