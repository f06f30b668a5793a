// Moves the caster of a dash. swings.hpp finds whom it hits on the way.
#pragma once

#include "systems/hits/strike_context.hpp"
#include "systems/step.hpp"

namespace riposte {

void start_dash(const Dash& dash, Entity& caster, const CastState& casting,
                const StrikeContext& context, const Step& step);

/// Bends the rest of a dash towards its unit, or the way that its caster has been steered.
void bend_dash(const Dash& dash, const Entity& caster, const CastState& casting,
               const StrikeContext& context, const Step& step);

}  // namespace riposte
