// Writes a snapshot's entities straight to bytes, from parts that are encoded once for all clients.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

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
  void move(EntityId id, Pose from, Pose to) { moves_.push_back({id, deltas_of(from, to)}); }
  void change(std::string_view condition);
  /// By its place among all that are then in the table.
  void defer(std::size_t place);
  /// For any other fields.
  [[nodiscard]] std::string& fields() { return fields_; }

  /// Appends it as a field of an update, and starts afresh.
  void finish(std::uint64_t baseline, std::string& out);
  /// Takes back its entities, and all of its fields past that many bytes.
  void rewind(std::size_t fields_size);
  /// But for its baseline and its own header. No entity can be added afterwards.
  [[nodiscard]] std::size_t size();

 private:
  struct Move {
    EntityId id{};
    std::array<std::uint32_t, 4> deltas{};  ///< In the order of the columns.
  };

  static constexpr std::uint32_t zigzag(std::int32_t value) {
    return (static_cast<std::uint32_t>(value) << 1U) ^ static_cast<std::uint32_t>(value >> 31U);
  }
  static std::array<std::uint32_t, 4> deltas_of(Pose from, Pose to) {
    const Angle turn =
        from.yaw == to.yaw ? Angle{} : normalized(to.yaw - from.yaw + half_turn) - half_turn;
    return {zigzag((to.at.x - from.at.x).count), zigzag((to.at.y - from.at.y).count),
            zigzag((to.at.z - from.at.z).count), zigzag(turn.count)};
  }

  /// Moves the lists into the fields.
  void close_lists();

  std::string fields_;
  std::string entry_;
  std::string left_;
  std::vector<Move> moves_;
  std::vector<char> column_;
  std::string deferred_;
};

}  // namespace riposte::wire
