// Keeps a room's failure from reaching the rest of the server.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "control/room_info.hpp"
#include "ops/memory_budget.hpp"
#include "ops/metrics.hpp"

namespace riposte {

struct RoomFailure {
  metrics::FailureCause cause{};
  std::string reason;  ///< For people.
};

/// Does a room's work under its budget, which can be null. It fails if the work throws, or leaves
/// the room past that budget.
std::optional<RoomFailure> attempt(MemoryBudget* budget, const std::function<void()>& work);

/// Tells the log, the metrics and anyone who asks about the room.
void report(const RoomFailure& failure, RoomInfo& room_info);

}  // namespace riposte
