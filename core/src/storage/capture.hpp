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
/// The record must be sound. The snapshot borrows the rules.
Snapshot restore(const WorldRecord& world, const Rules& rules);

}  // namespace riposte::storage
