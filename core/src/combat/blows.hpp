// The one place where hits take effect.
#pragma once

#include "combat/gathering.hpp"

namespace riposte {

/// Applies the gathered blows, then those that they set off, and so on, round by round.
///
/// A victim takes a round's blows heaviest first, then nearest first, then by lot. Attributes and
/// traits change only between rounds. So neither the order in which commands arrived nor the one in
/// which entities joined decides who gets a kill.
void apply_blows(Gathering& gathering);

/// For a blow that comes before any is gathered. The casts that it sets off strike with the rest.
void apply_alone(const Blow& blow, Gathering& gathering);

}  // namespace riposte
