// The commands phase.
#pragma once

#include <span>
#include <vector>

#include "combat/decrees.hpp"
#include "riposte/commands.hpp"
#include "world/step.hpp"

namespace riposte {

/// The commands that wait until everyone has moved.
struct Deferred {
  std::vector<Cast> casts;
  std::vector<ClaimHits> claims;
  std::vector<Decree> decrees;
};

/// Carries out, refuses or defers each command.
void accept(std::span<const Command> commands, Step& step, Deferred& deferred);

}  // namespace riposte
