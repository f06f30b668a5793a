// Writes what has become of the entities in a client's sight since its baseline, within a budget.
#pragma once

#include "replication/baselines.hpp"
#include "replication/tick_snapshot.hpp"
#include "wire/snapshot_writer.hpp"

namespace riposte {

/// `self` is null for a spectator. It leaves in `known` what the client will then know.
void write_entity_delta(const TickSnapshot& tick_snapshot, const EntityView* self,
                        std::span<Seen> seen, const Baselines& sent, std::size_t bytes,
                        wire::SnapshotWriter& out, std::vector<EntityBaseline>& known);

}  // namespace riposte
