// Judges from its rooms' stats whether a server is well, and can take more players.
#pragma once

#include <span>

#include "control/room_info.hpp"
#include "hosting/options.hpp"
#include "ops/metrics.hpp"

namespace riposte {

struct ServerHealth : metrics::Levels {
  /// No player is left, and no room that a backend may still need.
  bool deserted = true;
  bool any_ticking = false;  ///< Some open room has ticked, and is not hung.
};

/// It leaves `clients`, `draining` and `journal_lag` to the caller.
ServerHealth assess(std::span<const std::shared_ptr<RoomInfo>> open, const ServerOptions& options,
                    Instant now);
bool is_hung(const RoomStats& room, const ServerOptions& options, Instant now);
/// Whether one more player would cost those in that room.
bool is_overloaded(const RoomInfo& room, const ServerOptions& options);

}  // namespace riposte
