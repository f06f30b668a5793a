// The commands phase.
#pragma once

#include <span>
#include <vector>

#include "combat/gathering.hpp"
#include "riposte/commands.hpp"

namespace riposte {

/// The commands that wait until everyone has moved.
struct Deferred {
  std::vector<Cast> casts;
  std::vector<ClaimHits> claims;
};

/// Carries out, refuses or defers each command.
void accept(std::span<const Command> commands, Gathering& gathering, Deferred& deferred);

}  // namespace riposte
