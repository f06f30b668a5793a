// Turns a world's state into records, and records into state.
#pragma once

#include "broadphase/pair_key.hpp"
#include "state/pose_history.hpp"
#include "storage/world_record.hpp"

namespace riposte::storage {

/// A world's state as it lies in memory. It is quick to take, since it shares the larger parts.
struct Snapshot {
  State state;
  PoseHistory history;
  std::vector<PairKey> contacts;  ///< In no set order.
};

WorldRecord capture(const Snapshot& world);
EntityRecord capture(const Entity& entity, const Entities& entities);
/// What is kept of one that has left, or would be if it left now.
DepartedRecord capture_absent(EntityId id, const State& state);
/// The record must be sound. The snapshot borrows the rules.
Snapshot restore(const WorldRecord& world, const Rules& rules);
/// Into the record's slot, which has its id already.
void restore_entity(const EntityRecord& record, Entities& entities);
void restore_departed(const DepartedRecord& record, State& state);

}  // namespace riposte::storage
