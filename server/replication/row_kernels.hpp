// The arithmetic of an update, for all the entities in a client's sight at once.
#pragma once

#include <vector>

#include "replication/pose_ring.hpp"

namespace riposte {

/// What the kernels read of an entity, besides its poses.
struct RowMarks {
  static constexpr std::uint8_t oldest = UINT8_MAX;  ///< That many snapshots, or more.
  static constexpr Length unit_of_reach{100};

  std::uint8_t health_age = 0;     ///< Since its health changed, or more of its condition.
  std::uint8_t condition_age = 0;  ///< Since more than its health did.
  std::uint16_t reach = 0;         ///< Within about this distance, it can soon hit another.
};

/// Bits of a row's flags.
namespace row {
inline constexpr std::int32_t entering = 1;  ///< The baseline lacks it.
inline constexpr std::int32_t hurt = 2;      ///< Its health has changed, or more.
inline constexpr std::int32_t changed = 4;   ///< More than its health has.
inline constexpr std::int32_t has_properties = 8;
inline constexpr std::int32_t in_reach = 16;  ///< Of the player's skills, or the player of its own.
/// The player owns it, or may have heard since the baseline that it came or went, or of its
/// properties. It must not be taken back to the baseline.
inline constexpr std::int32_t promised = 32;
inline constexpr std::int32_t deferred = 64;
/// Those that take more than a move to tell.
inline constexpr std::int32_t state_changed = entering | hurt | has_properties;

/// Every bit or none, for a loop that is to have no branch.
constexpr std::uint32_t all_if_deferred(std::int32_t flags) {
  return 0U - ((static_cast<std::uint32_t>(flags) / deferred) & 1U);
}
}  // namespace row

/// A row for each entity in sight, in order of id. Each column has room for a vector past them.
struct RowTable {
  /// Gives it those rows, each as of that snapshot.
  void reset(std::span<const Slot> seen, ShortSnapshotNumber now);

  std::size_t size = 0;
  std::vector<Slot> slots;
  std::vector<ShortSnapshotNumber> as_of;  ///< The present one, if the client does not know it.
  std::vector<Pose> old_poses;             ///< As they were then.
  std::vector<Pose> poses;
  std::vector<RowMarks> marks;

  // `compare_rows` works these out from those.
  std::vector<std::int32_t> dx, dy, dz, dyaw;
  std::vector<float> squared_distances;  ///< From the player, in square millimetres.
  std::vector<std::int32_t> flags;
};

/// What an update says of a table. Each column has a value for each row of its set.
struct PackedRows {
  std::size_t words = 0;  ///< In each set.
  std::vector<std::uint64_t> moved, turned, deferred, with_state_changes;
  std::size_t moves = 0;
  std::vector<std::int32_t> dx, dy, dz;
  bool climbs = false;  ///< Whether `dy` has any but zeros.
  std::size_t turns = 0;
  std::vector<std::int32_t> dyaw;
};

/// The player's, or the origin for a spectator.
struct Viewpoint {
  ShortSnapshotNumber now = 0;
  Position at;
  std::uint16_t reach = 0;
};

void compare_rows(const Viewpoint& from, RowTable& rows);
void pack_rows(const RowTable& rows, PackedRows& packed);

}  // namespace riposte
