// Writes what has become of the hazards in a client's sight since its baseline, within a budget.
#pragma once

#include "replication/baselines.hpp"
#include "replication/interest.hpp"
#include "wire/writer.hpp"

namespace riposte {

/// Appends fields of a snapshot. Past the budget, the farthest count as out of sight. It leaves in
/// `known` what the client will then know.
void write_hazard_delta(const TickSnapshot& tick_snapshot, const Interest& interest,
                        const Baseline& baseline, std::size_t bytes, wire::Writer& out,
                        Baseline& known);

}  // namespace riposte
