// Checks the positions that a client claims for its entity.
//
// An entity earns distance with time, up to a burst, and each claim spends some. When the server
// moves it, most of its savings go. For as long as the client may not have heard of that, a claim
// that does not fit is dropped, but is no offence.
#pragma once

#include <optional>

#include "systems/step.hpp"

namespace riposte {

std::optional<Refusal> take_claimed_move(const ClaimMove& claim, Entity& entity, Step& step);

/// Once a tick.
void earn_distance(Entity& entity, bool can_walk, bool glided, const Step& step);

}  // namespace riposte
