#include "replication/baselines.hpp"

#include <algorithm>

namespace riposte {
namespace {

constexpr std::size_t most_spares = 64;

/// A thread's clients share these, so that the next to be written was the last to be read.
std::vector<Baseline>& spare_baselines() {
  static thread_local std::vector<Baseline> memory;
  return memory;
}

}  // namespace

void Baseline::detach(const PoseRing& ring) {
  static thread_local std::vector<EntityPose> all;
  all.clear();
  BaselineCursor(*this, ring).finish([](const EntityPose& pose) { all.push_back(pose); });
  copies = all;
  shared_from = UINT64_MAX;
}

void Baselines::add(Baseline& next) {
  unacknowledged_.push_back(std::move(next));
  std::vector<Baseline>& spares = spare_baselines();
  if (spares.empty()) {
    next = {};
    return;
  }
  next = std::move(spares.back());
  spares.pop_back();
}

void Baselines::acknowledge(std::uint64_t serial) {
  if (serial <= baseline().serial || serial > latest().serial) return;
  const auto passed =
      unacknowledged_.begin() + static_cast<std::ptrdiff_t>(serial - baseline().serial);
  std::swap(baseline_, *std::prev(passed));
  std::vector<Baseline>& spares = spare_baselines();
  for (Baseline& old : std::span(unacknowledged_.begin(), passed)) {
    if (spares.size() < most_spares) spares.push_back(std::move(old));
  }
  unacknowledged_.erase(unacknowledged_.begin(), passed);
}

void Baselines::detach_oldest(const PoseRing& ring) {
  // Says whether a later one can be as old.
  const auto detach_if_old = [&](Baseline& old) {
    if (old.shared_from == UINT64_MAX) return true;
    if (old.shared_from + PoseRing::depth > ring.newest() + 1) return false;
    old.detach(ring);
    return true;
  };
  if (detach_if_old(baseline_)) std::ranges::find_if_not(unacknowledged_, detach_if_old);
}

}  // namespace riposte
