#include "hosting/room_index.hpp"

#include <algorithm>

namespace riposte {
namespace {

/// Without a journal, each holds its last results in memory.
constexpr std::size_t closed_rooms_kept = 256;
constexpr std::size_t closed_rooms_kept_on_disk = 100'000;

}  // namespace

void RoomIndex::file(const std::shared_ptr<RoomInfo>& room, bool takes_id) {
  by_instance_[room->origin.instance] = room;
  if (takes_id) by_id_[room->origin.room] = room;
}

void RoomIndex::note_closed(const std::shared_ptr<RoomInfo>& room, bool on_disk) {
  (on_disk ? on_disk_ : off_disk_).push_back(room);
  forget_oldest(on_disk_, closed_rooms_kept_on_disk);
  forget_oldest(off_disk_, closed_rooms_kept);
}

void RoomIndex::note_deleted(const std::string& instance) {
  const auto found = std::ranges::find_if(
      on_disk_, [&](const auto& room) { return room->origin.instance == instance; });
  if (found == on_disk_.end()) return;
  off_disk_.push_back(*found);
  on_disk_.erase(found);
  forget_oldest(off_disk_, closed_rooms_kept);
}

std::shared_ptr<RoomInfo> RoomIndex::find(const std::string& room) const {
  // An instance comes first, since a player can give a room any id.
  const auto found = by_instance_.find(room);
  return found == by_instance_.end() ? latest(room) : found->second;
}

std::shared_ptr<RoomInfo> RoomIndex::latest(const std::string& id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

std::vector<std::shared_ptr<RoomInfo>> RoomIndex::closed() const {
  std::vector<std::shared_ptr<RoomInfo>> rooms(on_disk_.begin(), on_disk_.end());
  rooms.insert(rooms.end(), off_disk_.begin(), off_disk_.end());
  return rooms;
}

void RoomIndex::forget_oldest(RoomInfos& closed, std::size_t kept) {
  for (; closed.size() > kept; closed.pop_front()) {
    const Origin& oldest = closed.front()->origin;
    by_instance_.erase(oldest.instance);
    if (latest(oldest.room) == closed.front()) by_id_.erase(oldest.room);
  }
}

}  // namespace riposte
