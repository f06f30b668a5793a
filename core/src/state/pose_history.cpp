#include "state/pose_history.hpp"

namespace riposte {

void PoseHistory::add_frame(Tick tick, std::span<const Pose> poses, const PosedColliders& posed) {
  newest_ = tick;
  newest_place_ = (newest_place_ + 1) % frames_.size();
  Frame& added = frames_[newest_place_].overwrite();
  added.poses.assign(poses.begin(), poses.end());
  added.changes.clear();
  added.posed = posed;
  if (versions_.all().size() < poses.size()) versions_.resize(poses.size());
}

void PoseHistory::list_memory(WorkingSet& set) const {
  set.add_all(frames_);
  versions_.list_memory(set);
  for (const std::size_t place : {(newest_place_ + 1) % frames_.size(), newest_place_}) {
    set.add_all(frames_[place].memory(), frames_[place]->poses);
  }
}

[[gnu::noinline]] const PoseHistory::Change& PoseHistory::change_of(Slot slot, Tick tick) const {
  return *std::ranges::lower_bound(frame(tick).changes, slot, {}, &Change::slot);
}

void PoseHistory::note(Slot slot, const Profile& profile, Pose from) {
  Version& latest = versions_[slot];
  if (latest.profile == profile &&
      (profile.id == EntityId::none || frame(newest_ - Tick{1}).poses[slot] == from))
    return;
  frames_[newest_place_].edit().changes.push_back({slot, from, latest});
  latest = {profile, newest_};
}

}  // namespace riposte
