// The clients that one thread plays, each on its own fixed schedule.
#pragma once

#include <functional>

#include "client_sim/map_cache.hpp"
#include "client_sim/plan.hpp"

namespace riposte::sim {

/// What a worker's thread needs of the run. Any thread can call these.
struct WorkerContext {
  const Plan& plan;
  Instant start;
  std::function<bool()> must_stop;
  /// With each second's tally, counted from 0. The last second's can come in two parts.
  std::function<void(std::uint64_t second, const Tally&)> hand_in;
  std::function<void(const std::string& line)> show_hit;  ///< Can be empty.
  std::shared_ptr<MapCache> maps = std::make_shared<MapCache>();
};

/// Plays those clients until the plan's end. Says whether it had time to start all that were due.
bool run_worker(const WorkerContext& context, const std::vector<std::uint32_t>& clients);

}  // namespace riposte::sim
