// Writes what has become of the entities in a client's sight since its baseline, within a budget.
#pragma once

#include "replication/baselines.hpp"
#include "replication/interest.hpp"
#include "wire/writer.hpp"

namespace riposte {

/// Appends fields of a snapshot. It leaves in the rows of `next` what the client will then know.
void write_entity_delta(const TickSnapshot& snapshot, Interest& interest, const Baselines& sent,
                        std::size_t bytes, wire::Writer& out, Baseline& next);

}  // namespace riposte
