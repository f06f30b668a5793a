#include "replication/neighbours.hpp"

#include <algorithm>

namespace riposte {
namespace {

constexpr std::size_t most_strays = 32;

/// Along the ground.
bool is_within(Length range, const Position& a, const Position& b) {
  const std::int64_t x = (a.x - b.x).count;
  const std::int64_t z = (a.z - b.z).count;
  return (x * x) + (z * z) <= std::int64_t{range.count} * range.count;
}

}  // namespace

void Anchors::update(const Publication& publication, const Game& game) {
  const std::span<const Pose> poses = publication.poses();
  range_ = game.view_range + game.view_hysteresis;
  // A runner takes about a dozen ticks to cross it, and it adds about half to a list.
  leeway_ = Length(std::max(range_.count / 8, 1000));
  anchors_.resize(poses.size());
  anchored_.resize(poses.size());
  for (const auto [slot, change] : publication.dirty()) {
    if (change != Publication::Change::entity) continue;
    anchored_[slot] = 0;
    settled_ = false;
  }
  strays_.clear();
  for (const Slot slot : publication.slots()) {
    if (!is_within(leeway_, anchors_[slot], poses[slot].at)) anchored_[slot] = 0;
    if (anchored_[slot] == 0) strays_.push_back(slot);
  }
  settled_ &= strays_.empty();
  // Each observer pays for a stray on every tick, and for a new list only once.
  fresh_ = epoch_ == 0 || strays_.size() > std::min(publication.slots().size() / 8, most_strays);
  if (!fresh_) return;
  ++epoch_;
  settled_ = true;
  strays_.clear();
  for (const Slot slot : publication.slots()) {
    anchors_[slot] = poses[slot].at;
    anchored_[slot] = 1;
  }
}

std::span<const Slot> Neighbours::near(Position at, const Anchors& anchors,
                                       const Publication& publication) {
  const Length leeway = anchors.leeway();
  if (epoch_ != anchors.epoch() || !is_within(leeway, centre_, at)) {
    epoch_ = anchors.epoch();
    centre_ = at;
    // The observer can move by one leeway, and so can another from its anchor, or by two from the
    // far side of that.
    publication.find_near(at, anchors.range() + Length(leeway.count * (anchors.fresh() ? 2 : 3)),
                          listed_);
  }
  if (anchors.settled()) return listed_;

  static thread_local std::vector<Slot> candidates;
  candidates.resize(std::max(candidates.size(), listed_.size() + anchors.strays().size()));
  const std::span<const std::uint8_t> anchored = anchors.anchored();
  auto end = candidates.begin();
  for (const Slot slot : listed_) {
    *end = slot;
    end += anchored[slot];
  }
  const std::span<const EntityId> ids = publication.ids();
  for (const Slot stray : anchors.strays()) {
    if (!is_within(anchors.range(), at, publication.poses()[stray].at)) continue;
    const auto place = std::partition_point(candidates.begin(), end,
                                            [&](Slot slot) { return ids[slot] < ids[stray]; });
    std::copy_backward(place, end, end + 1);
    ++end;
    *place = stray;
  }
  return {candidates.begin(), end};
}

}  // namespace riposte
