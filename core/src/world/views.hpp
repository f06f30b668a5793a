// Turns the state into what onlookers and owners can know of it.
#pragma once

#include <vector>

#include "riposte/prediction.hpp"
#include "state/state.hpp"

namespace riposte {

/// Reuses the view's memory.
void fill_view(const Entity& entity, Tick now, const Entities& entities, EntityView& view);

Gait gait_of(const Entity& entity, Tick now, const Entities& entities);

void list_hazards(const State& state, const Game& game, std::vector<HazardView>& hazards);

}  // namespace riposte
