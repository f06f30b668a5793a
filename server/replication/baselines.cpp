#include "replication/baselines.hpp"

#include <algorithm>

#include "replication/slot_lists.hpp"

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
  held_.push_back(std::move(next));
}

void Baselines::acknowledge(std::uint64_t serial) {
  if (serial <= baseline().serial || serial > latest().serial) return;
  const auto kept = held_.begin() + static_cast<std::ptrdiff_t>(serial - baseline().serial);
  std::vector<std::unique_ptr<Baseline>>& spares = spare_baselines();
  for (auto old = held_.begin(); old != kept && spares.size() < most_spares; ++old)
    spares.push_back(std::move(*old));
  held_.erase(held_.begin(), kept);
  oldest_attached_ = std::max(oldest_attached_, baseline().snapshot);
}

void Baselines::detach_old(const PoseRing& ring) {
  auto next = held_.begin();
  for (; next != held_.end() && (*next)->snapshot + lifetime <= ring.newest(); ++next) {
    if ((*next)->snapshot >= oldest_attached_) (*next)->detach(ring);
  }
  oldest_attached_ = next != held_.end() ? (*next)->snapshot : never;
}

void Baselines::list_heads(WorkingSet& set) const {
  set.add(&baseline());
  if (unacknowledged() > 0) set.add(held_[1].get());
  if (unacknowledged() > 1) set.add(&latest());
}

void Baselines::list_memory(WorkingSet& set) const {
  const Baseline& next = *held_[std::min<std::size_t>(unacknowledged(), 1)];
  if (next.slots.size() > most_rows_prefetched) return;
  set.add_all(next.slots, next.as_of);
  if (unacknowledged() > 1) set.add_all(latest().slots);
}

}  // namespace riposte
