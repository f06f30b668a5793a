// Confirms or refuses the hits that a client says that its strike has made.
#pragma once

#include <span>

#include "systems/hits/hit_collector.hpp"

namespace riposte {

/// Answers each named target with one verdict.
void gather_claimed_hits(std::span<const ClaimHits* const> claims, HitCollector& collector);

}  // namespace riposte
