// Hitboxes in their active window: swept over the tick, and hitting each victim once.
#pragma once

#include <vector>

#include "combat/strikes.hpp"

namespace riposte {

void gather_swing(const Swing& swing, const Striking& striking, const Scene& scene,
                  const Step& step, Column<std::uint32_t>& scratch, std::vector<Blow>& blows);

}  // namespace riposte
