// The commands phase.
#pragma once

#include <span>
#include <vector>

#include "riposte/commands.hpp"
#include "systems/hits/hit_collector.hpp"

namespace riposte {

/// The commands that wait until everyone has moved.
struct Deferred {
  std::vector<Cast> casts;
  std::vector<ClaimHits> claims;
};

/// Carries out, refuses or defers each command.
void accept(std::span<const Command> commands, HitCollector& collector, Deferred& deferred);

}  // namespace riposte
