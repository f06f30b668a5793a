// Writes a snapshot's entities straight to bytes, from parts that are encoded once for all clients.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "riposte/game.hpp"
#include "wire/short_writer.hpp"

namespace riposte::wire {

/// Each list must be given in order of id. A `condition` is an encoded `Condition`, and a `row` is
/// a place among all that will be in the client's table.
class SnapshotWriter {
 public:
  // No less than each adds, but for the sets of rows and the lists' own headers.
  static std::size_t size_of_entry(std::string_view name, std::string_view condition);
  /// `climbs` says whether any of the snapshot's moves changes a height.
  static std::size_t size_of_move(Pose from, Pose to, bool climbs);
  static std::size_t size_of_health(EntityId id, Health health);

  /// Before any entity is given.
  void expect(std::size_t most_rows);

  void leave(EntityId id);
  void enter(ArchetypeId archetype, std::string_view name, Pose pose, std::string_view condition);
  void move(std::size_t row, Pose from, Pose to) {
    if (from.at != to.at) {
      moved_.add(row);
      dx_.add(zigzag((to.at.x - from.at.x).count));
      dy_.add(zigzag((to.at.y - from.at.y).count));
      dz_.add(zigzag((to.at.z - from.at.z).count));
    }
    if (from.yaw == to.yaw) return;
    turned_.add(row);
    dyaw_.add(turn_of(from.yaw, to.yaw));
  }
  void change(std::string_view condition);
  void change_health(EntityId id, Health health);
  void defer(std::size_t row) { deferred_.add(row); }
  /// For any other fields.
  [[nodiscard]] std::string& fields() { return fields_; }

  /// Appends it as a field of an update, and starts afresh.
  void finish(std::uint64_t baseline, std::string& out);
  /// Takes back its entities, and all of its fields past that many bytes.
  void take_back(std::size_t fields_size);
  /// But for its baseline and its own header. No entity can be added afterwards.
  [[nodiscard]] std::size_t size();

 private:
  /// Both of these have their room made beforehand, so adding checks nothing.
  struct Field {
    void add(std::uint64_t value) {
      any |= value;
      size = static_cast<std::size_t>(write_varint(&bytes[size], value) - bytes.data());
    }

    std::vector<char> bytes;
    std::size_t size = 0;
    std::uint64_t any = 0;
  };
  struct RowSet {
    void add(std::size_t row) {
      size = (row / 8) + 1;
      bytes[row / 8] = static_cast<char>(bytes[row / 8] | (1 << (row % 8)));
    }

    std::vector<char> bytes;
    std::size_t size = 0;
  };

  static std::uint64_t turn_of(Angle from, Angle to) {
    return zigzag((normalized(to - from + half_turn) - half_turn).count);
  }

  /// Moves the lists into the fields.
  void close_lists();

  std::string fields_;
  std::string left_;
  std::string health_changed_;
  std::string health_;
  RowSet moved_, turned_, deferred_;
  Field dx_, dy_, dz_, dyaw_;
};

}  // namespace riposte::wire
