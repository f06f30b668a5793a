#include "replication/baselines.hpp"

#include <algorithm>

namespace riposte {
namespace {

constexpr std::size_t most_spares = 64;

/// A thread's clients share these, so that the next to be written was the last to be read.
std::vector<std::unique_ptr<Baseline>>& spare_baselines() {
  static thread_local std::vector<std::unique_ptr<Baseline>> memory;
  return memory;
}

}  // namespace

EntityId Baseline::id_of(std::size_t row, const PoseRing& ring) const {
  const auto copy = std::ranges::lower_bound(copies, row, {}, &Copy::row);
  return copy != copies.end() && copy->row == row ? copy->id : ring.id(as_of[row], slots[row]);
}

void Baseline::detach(const PoseRing& ring) {
  std::size_t old = copies.size();
  copies.resize(slots.size());
  for (std::size_t row = slots.size(); row-- > 0;) {
    copies[row] = old > 0 && copies[old - 1].row == row ? copies[--old]
                                                        : Copy{row, ring.id(as_of[row], slots[row]),
                                                               ring.pose(as_of[row], slots[row])};
  }
}

std::unique_ptr<Baseline> Baselines::draft() {
  std::vector<std::unique_ptr<Baseline>>& spares = spare_baselines();
  if (spares.empty()) return std::make_unique<Baseline>();
  std::unique_ptr<Baseline> spare = std::move(spares.back());
  spares.pop_back();
  return spare;
}

void Baselines::add(std::unique_ptr<Baseline> next) {
  oldest_attached_ = std::min(oldest_attached_, next->snapshot);
  latest_->later = std::move(next);
  latest_ = latest_->later.get();
}

void Baselines::acknowledge(std::uint64_t serial) {
  if (serial <= baseline_->serial || serial > latest_->serial) return;
  std::vector<std::unique_ptr<Baseline>>& spares = spare_baselines();
  while (baseline_->serial < serial) {
    std::unique_ptr<Baseline> old = std::move(baseline_);
    baseline_ = std::move(old->later);
    if (spares.size() < most_spares) spares.push_back(std::move(old));
  }
  oldest_attached_ = std::max(oldest_attached_, baseline_->snapshot);
}

void Baselines::detach_old(const PoseRing& ring) {
  Baseline* next = baseline_.get();
  for (; next != nullptr && next->snapshot + lifetime <= ring.newest(); next = next->later.get()) {
    if (next->snapshot >= oldest_attached_) next->detach(ring);
  }
  oldest_attached_ = next != nullptr ? next->snapshot : never;
}

}  // namespace riposte
