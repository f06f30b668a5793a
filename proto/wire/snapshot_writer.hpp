// Writes a snapshot's entities straight to bytes, from parts that are encoded once for all clients.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "riposte/game.hpp"

namespace riposte::wire {

/// Each list must be given in order of id. A `condition` is an encoded `Condition`.
class SnapshotWriter {
 public:
  // No less than each adds, but for a move's id and the lists' own headers.
  static std::size_t size_of_entry(std::string_view name, std::string_view condition);
  /// `climbs` says whether any of the snapshot's moves changes a height.
  static std::size_t size_of_move(Pose from, Pose to, bool climbs);

  void leave(EntityId id);
  void enter(ArchetypeId archetype, std::string_view name, Pose pose, std::string_view condition);
  void move(EntityId id, Pose from, Pose to);
  void change(std::string_view condition);
  /// By its place among all that are then in the table.
  void defer(std::size_t place);
  /// For any other fields.
  [[nodiscard]] std::string& fields() { return fields_; }

  /// Appends it as a field of an update, and starts afresh.
  void finish(std::uint64_t baseline, std::string& out);

 private:
  std::string fields_;
  std::string entry_;
  std::string left_;
  std::string moved_;
  std::array<std::string, 4> columns_;
  std::string deferred_;
  EntityId last_moved_{};
};

}  // namespace riposte::wire
