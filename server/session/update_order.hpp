// The order in which a room makes its sessions' updates. Those that stand together come together,
// since they read the same parts of the snapshot, which are then still in the nearest cache.
#pragma once

#include "session/session_table.hpp"

namespace riposte {

class UpdateOrder {
 public:
  /// Good until a session is added or removed.
  std::span<Session* const> of(const SessionTable& table, const TickSnapshot& snapshot);

 private:
  std::vector<Session*> sessions_;
  std::uint64_t table_version_ = 0;
  SnapshotNumber sorted_ = 0;
};

}  // namespace riposte
