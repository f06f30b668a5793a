// The one place where hits take effect.
#pragma once

#include "systems/hits/hit_collector.hpp"

namespace riposte {

/// Applies the gathered pending hits, then those that they set off, and so on, round by round.
///
/// A victim takes a round's pending hits heaviest first, then nearest first, then by lot.
/// Attributes and traits change only between rounds. So neither the order in which commands arrived
/// nor the one in which entities joined decides who gets a kill.
void apply_hits(HitCollector& collector);

/// For a pending hit that comes before any is gathered. The casts that it sets off strike with the
/// rest.
void apply_alone(const PendingHit& pending, HitCollector& collector);

}  // namespace riposte
