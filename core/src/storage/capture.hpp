// Turns a world's state into records, and records into state.
#pragma once

#include "state/history.hpp"
#include "storage/world_record.hpp"

namespace riposte::storage {

/// A copy of a world's state as it lies in memory, which is quick to take.
struct Snapshot {
  State state;
  History::Saved history;
  std::vector<PairKey> contacts;
};

GlobalsRecord capture_globals(const State& state, const Rules& rules);
/// It keeps the record's memory.
void capture_entity(const Entity& entity, Slot slot, const Rules& rules, EntityRecord& record);
WorldRecord capture(const Snapshot& world, const Rules& rules);

/// The record must be sound.
Snapshot restore(const WorldRecord& world, const Rules& rules);

}  // namespace riposte::storage
