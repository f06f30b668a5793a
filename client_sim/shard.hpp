// Runs one shard of a plan over its threads, and gathers what they count.
#pragma once

#include <functional>

#include "client_sim/plan.hpp"
#include "client_sim/report_text.hpp"

namespace riposte::sim {

struct Watcher {
  std::function<void(const Progress&)> each_second;
  /// These two are called on any thread.
  std::function<void(const std::string& line)> show_hit;  ///< Can be empty.
  std::function<bool()> interrupted;
};

/// Says why this process cannot run it, having raised its limit of descriptors as far as it can.
std::optional<std::string> check_descriptors(const Plan& plan);

Report run_shard(const Plan& plan, const Watcher& watcher);

}  // namespace riposte::sim
