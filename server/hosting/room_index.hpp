// Finds a room by its id or its instance, from when it opens until long after it has closed.
#pragma once

#include <deque>
#include <map>

#include "control/room_info.hpp"

namespace riposte {

class RoomIndex {
 public:
  /// `takes_id` is false for a past room whose id an open one has.
  void file(const std::shared_ptr<RoomInfo>& room, bool takes_id);
  /// These two forget the oldest closed rooms, once there are too many.
  void note_closed(const std::shared_ptr<RoomInfo>& room, bool on_disk);
  void note_deleted(const std::string& instance);

  /// By its instance, or else by its id. Null if it is unknown.
  [[nodiscard]] std::shared_ptr<RoomInfo> find(const std::string& room) const;
  /// Of the rooms that have had the id.
  [[nodiscard]] std::shared_ptr<RoomInfo> latest(const std::string& id) const;
  [[nodiscard]] std::vector<std::shared_ptr<RoomInfo>> closed() const;

 private:
  using RoomInfos = std::deque<std::shared_ptr<RoomInfo>>;

  void forget_oldest(RoomInfos& closed, std::size_t kept);

  RoomInfos on_disk_;   ///< The latest closed rooms that the journal holds.
  RoomInfos off_disk_;  ///< The latest of the other closed rooms.
  std::map<std::string, std::shared_ptr<RoomInfo>> by_instance_;
  std::map<std::string, std::shared_ptr<RoomInfo>> by_id_;
};

}  // namespace riposte
