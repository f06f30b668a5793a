// The commands phase.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "riposte/commands.hpp"
#include "systems/hits/rounds.hpp"
#include "systems/spawns/spawning.hpp"

namespace riposte {

using MaybeRefusal = std::optional<Refusal>;

/// The commands that wait for a phase of their own.
struct Deferred {
  SpawnQueue spawns;
  std::vector<const Cast*> casts;
  std::vector<const ClaimHits*> claims;
  std::vector<std::size_t> imports;  ///< Their places among the commands.

  void clear() {
    casts.clear();
    claims.clear();
    imports.clear();
  }
};

/// For one that names an entity, and has no phase of its own.
MaybeRefusal obey_at_once(const Command& command, Step& step);

/// Carries out, refuses or defers each command. It adds to those that wait already.
void accept(std::span<const Command> commands, HitCollector& collector, Rounds& rounds,
            Deferred& deferred);

}  // namespace riposte
