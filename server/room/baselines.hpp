// What a client will know after each of the updates that it has been sent, back to the latest that
// it is sure to have. That one is the baseline, of which the next update gives the changes.
#pragma once

#include <algorithm>
#include <vector>

#include "riposte/views.hpp"

namespace riposte {

struct Known {
  EntityId id{};
  Pose pose;
  // Versions, which differ whenever the things do.
  std::uint32_t condition = 0;
  std::uint32_t properties = 0;
};

/// Its lists are in order of id.
struct Knowledge {
  std::uint64_t serial = 0;
  std::vector<Known> entities;
  std::vector<std::pair<HazardId, Pose>> hazards;
  std::uint64_t kit_version = 0;
  std::uint64_t walls_version = 0;
  std::uint64_t parcel = 0;
};

class Baselines {
 public:
  /// `parcel` is the last that the client had before its first update.
  explicit Baselines(std::uint64_t parcel = 0) : held_{{.parcel = parcel}} {}

  [[nodiscard]] const Knowledge& baseline() const { return held_.front(); }
  [[nodiscard]] const Knowledge& latest() const { return held_[count_ - 1]; }
  [[nodiscard]] std::size_t unacknowledged() const { return count_ - 1; }

  /// What it leaves in `next` is only of use for its memory.
  void add(Knowledge& next) {
    if (count_ == held_.size()) held_.emplace_back();
    std::swap(held_[count_++], next);
  }

  /// Ignores a serial that it does not hold.
  void acknowledge(std::uint64_t serial) {
    if (serial <= baseline().serial || serial > latest().serial) return;
    const auto passed = static_cast<std::ptrdiff_t>(serial - baseline().serial);
    std::rotate(held_.begin(), held_.begin() + passed,
                held_.begin() + static_cast<std::ptrdiff_t>(count_));
    count_ -= static_cast<std::size_t>(passed);
    held_.resize(std::min(held_.size(), count_ + most_spares));
  }

 private:
  static constexpr std::size_t most_spares = 3;

  std::vector<Knowledge> held_;  ///< Those past the count are spares.
  std::size_t count_ = 1;
};

}  // namespace riposte
