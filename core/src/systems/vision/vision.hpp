// Who can see whom, given range, walls and stealth.
#pragma once

#include <vector>

#include "state/history_frame.hpp"
#include "systems/step.hpp"

namespace riposte {

/// By stealth alone. With shared vision, any living ally's detection counts.
bool hidden_from(const Entity& observer, const Entity& other, const Step& step);

void look_round(EntityId observer, const Rules& rules, const State& state,
                const HistoryFrame& frame, std::vector<Sighting>& sightings);

/// Walls hide a projectile, but not an area: its victims must be able to step out of it.
bool sees(const Entity& observer, const HazardView& hazard, const Rules& rules);

}  // namespace riposte
