// What a client will know after each of the updates that it has been sent, back to the latest that
// it is sure to have. That one is the baseline, of which the next update gives the changes.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "riposte/views.hpp"

namespace riposte {

struct EntityBaseline {
  EntityId id{};
  Pose pose;
  // Versions, which differ whenever the things do.
  std::uint32_t condition = 0;
  std::uint32_t properties = 0;
};

/// Its lists are in order of id.
struct Baseline {
  std::uint64_t serial = 0;
  std::vector<EntityBaseline> entities;
  std::vector<std::pair<HazardId, Pose>> hazards;
  std::uint64_t kit_version = 0;
  std::uint64_t walls_version = 0;
  std::uint64_t parcel = 0;
};

class Baselines {
 public:
  /// `parcel` is the last that the client had before its first update.
  explicit Baselines(std::uint64_t parcel = 0) : baseline_{.parcel = parcel} {}

  [[nodiscard]] const Baseline& baseline() const { return baseline_; }
  [[nodiscard]] const Baseline& latest() const {
    return unacknowledged_.empty() ? baseline_ : unacknowledged_.back();
  }
  [[nodiscard]] std::size_t unacknowledged() const { return unacknowledged_.size(); }

  /// What it leaves in `next` is only of use for its memory.
  void add(Baseline& next) {
    unacknowledged_.push_back(std::move(next));
    next = {};
    if (spares().empty()) return;
    next = std::move(spares().back());
    spares().pop_back();
  }

  /// Ignores a serial that it does not hold.
  void acknowledge(std::uint64_t serial) {
    if (serial <= baseline().serial || serial > latest().serial) return;
    const auto passed =
        unacknowledged_.begin() + static_cast<std::ptrdiff_t>(serial - baseline().serial);
    std::swap(baseline_, *std::prev(passed));
    for (Baseline& old : std::span(unacknowledged_.begin(), passed)) {
      if (spares().size() < most_spares) spares().push_back(std::move(old));
    }
    unacknowledged_.erase(unacknowledged_.begin(), passed);
  }

 private:
  static constexpr std::size_t most_spares = 64;

  /// A thread's clients share these, so that the next to be written was the last to be read.
  static std::vector<Baseline>& spares() {
    static thread_local std::vector<Baseline> memory;
    return memory;
  }

  Baseline baseline_;
  std::vector<Baseline> unacknowledged_;
};

}  // namespace riposte
