// The connections of one room's players. Inputs take effect only on a tick, so reading them all
// just before one spares a wake-up for each.
#pragma once

#include "net/connection.hpp"
#include "room/room.hpp"

namespace riposte {

class PlayerSockets {
 public:
  /// Once the room has taken it, under that id.
  void add(ConnectionId id, std::shared_ptr<Connection> connection);
  /// Gives the room all that has come, and forgets those that have closed.
  void hear(Room& room);
  void clear() { players_.clear(); }

 private:
  struct Player {
    ConnectionId id{};
    std::shared_ptr<Connection> connection;  ///< Null once it has closed.
    /// One with a lane seldom sends on its stream, so that is read only when the poller says so.
    bool watched = false;
  };

  /// Those to poll now. It lasts until this thread's next call.
  std::span<Player* const> due();

  std::vector<Player> players_;
  StreamPoller poller_;
  LanePort* lane_port_ = nullptr;  ///< Null until one has a lane.
};

}  // namespace riposte
