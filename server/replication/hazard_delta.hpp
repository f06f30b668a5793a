// Writes what has become of the hazards in a client's sight since its baseline, within a budget.
#pragma once

#include "replication/baselines.hpp"
#include "replication/tick_snapshot.hpp"

namespace riposte {

/// Appends fields of a snapshot. Past the budget, the farthest from `eye` count as out of sight.
/// It leaves in `known` what the client will then know.
void write_hazard_delta(std::span<const HazardView* const> seen, Position eye,
                        const std::function<bool(EntityId)>& sees, const Baseline& baseline,
                        std::size_t bytes, std::string& out, Baseline& known);

}  // namespace riposte
