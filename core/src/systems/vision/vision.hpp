// Who can see whom, given range, walls and stealth.
#pragma once

#include <vector>

#include "systems/step.hpp"

namespace riposte {

/// What there is to see, and what can hide it.
struct Scenery {
  const Entities& entities;
  const Terrain& terrain;
};

/// By stealth alone. With shared vision, any living ally's detection counts.
bool hidden_from(const Entity& observer, const Entity& other, const Step& step);

void look_round(EntityId observer, const State& state, const Terrain& terrain,
                const RewindView& present, std::vector<Sighting>& sightings);

/// Walls hide a projectile, but not an area: its victims must be able to step out of it.
bool sees(const Entity& observer, const HazardView& hazard, const Scenery& scenery);

}  // namespace riposte
