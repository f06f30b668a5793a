// Which of a list of entities are within an observer's range. The two kernels give the same
// answers.
#pragma once

#include "riposte/publication.hpp"

namespace riposte {

/// Distances are along the ground.
struct ViewRange {
  /// The slots that a kernel settles at once, with a bit for each.
  static constexpr std::size_t block = 64;

  std::span<const Pose> poses;  ///< By slot.
  Position eye;
  Length usual;
  Length farthest;  ///< For those that it saw.
  const SlotBits& saw;
};

/// Copies those in range to the start of `kept`, which is no shorter, and gives how many they are.
std::size_t scalar_keep_in_range(const ViewRange& range, std::span<const Slot> slots,
                                 std::span<Slot> kept);
/// The best that this processor can run.
std::size_t simd_keep_in_range(const ViewRange& range, std::span<const Slot> slots,
                               std::span<Slot> kept);

}  // namespace riposte
