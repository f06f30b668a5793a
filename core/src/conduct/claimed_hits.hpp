// Confirms or refuses the hits that a client says that its strike has made.
#pragma once

#include <span>

#include "combat/gathering.hpp"

namespace riposte {

/// Answers each named target with one verdict.
void gather_claimed_hits(std::span<const ClaimHits> claims, Gathering& gathering);

}  // namespace riposte
