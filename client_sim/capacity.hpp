// Searches for the most clients that meet a plan's thresholds.
#pragma once

#include <functional>

#include "client_sim/plan.hpp"
#include "client_sim/report.hpp"

namespace riposte::sim {

using RunTrial = std::function<Report(std::uint32_t clients)>;

/// Doubles from `first` until a trial fails, and then halves the gap to within 5%. Gives the report
/// of the largest trial that passed, or else of the last, with all the trials listed. It is invalid
/// unless the server's own failure bounds the answer.
Report find_capacity(std::uint32_t first, std::uint32_t most, const RunTrial& run);

/// The same from a plan's own number of clients. Each trial ramps up, and then holds for as long as
/// the plan's longest stage.
Report find_capacity(Plan plan, const std::function<Report(const Plan&)>& run);

}  // namespace riposte::sim
