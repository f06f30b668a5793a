#include "replication/pose_ring.hpp"

#include <algorithm>

namespace riposte {

void PoseRing::widen(std::size_t width) {
  std::vector<Pose> wider(depth * width);
  for (std::size_t row = 0; row < depth; ++row)
    std::copy_n(poses_.data() + (row * width_), width_, wider.data() + (row * width));
  poses_ = std::move(wider);
  width_ = width;
  occupants_.resize(width);
}

void PoseRing::add(const Publication& publication) {
  if (const std::size_t slots = publication.ids().size(); slots > width_)
    widen(slots + (slots / 4));
  const std::size_t row = ++newest_ % depth;
  std::ranges::copy(publication.poses(), poses_.data() + (row * width_));
  departures_.at(row).clear();
  for (const auto [slot, change] : publication.dirty()) {
    if (change != Publication::Change::entity) continue;
    if (occupants_[slot].id != EntityId::none)
      departures_.at(row).push_back({slot, occupants_[slot].id});
    occupants_[slot] = {publication.ids()[slot], newest_};
  }
}

void PoseRing::list_memory(WorkingSet& set) const {
  constexpr SnapshotNumber usual_age = 5;
  for (SnapshotNumber row = newest_ + depth - usual_age; row <= newest_ + depth + 1; ++row)
    set.add(poses_.data() + (row % depth * width_), width_);
  set.add_all(occupants_);
  set.add(&departures_[(newest_ + 1) % depth]);
}

EntityId PoseRing::id(ShortSnapshotNumber snapshot, Slot slot) const {
  const ShortSnapshotNumber age = static_cast<ShortSnapshotNumber>(newest_) - snapshot;
  for (SnapshotNumber later = newest_ - age + 1; later <= occupants_[slot].since; ++later) {
    const std::vector<Departure>& departures = departures_.at(later % depth);
    const auto found = std::ranges::lower_bound(departures, slot, {}, &Departure::slot);
    if (found != departures.end() && found->slot == slot) return found->id;
  }
  return occupants_[slot].id;
}

}  // namespace riposte
