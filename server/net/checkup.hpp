// Judges from its rooms' vitals whether a server is well, and can take more players.
#pragma once

#include <span>

#include "control/dossier.hpp"
#include "metrics/metrics.hpp"
#include "net/options.hpp"

namespace riposte {

struct Checkup : metrics::Levels {
  /// No player is left, and no room that a backend may still need.
  bool deserted = true;
};

/// It leaves `clients`, `draining` and `journal_lag` to the caller.
Checkup assess(std::span<const std::shared_ptr<Dossier>> open, const ServerOptions& options,
               Instant now);
bool is_hung(const Vitals& room, const ServerOptions& options, Instant now);
/// Whether one more player would cost those in that room.
bool is_overloaded(const Dossier& room, const ServerOptions& options);

}  // namespace riposte
