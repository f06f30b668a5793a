// Where a room takes its backend's requests. It knows no socket and no clock, and one thread at a
// time calls it.
#pragma once

#include "control/control_request.hpp"
#include "control/room_info.hpp"
#include "room/room.hpp"

namespace riposte {

/// How a room ends.
struct RoomEnd {
  journal::Ending ending = journal::Ending::closed;
  std::string reason;
  bool server_stops = false;
  std::optional<journal::Redirect> moved_to;
};

class RoomController {
 public:
  virtual ~RoomController() = default;

  /// Finishes it, now or in a later tick.
  virtual void take(const ControlRequestPtr& pending, Instant now) = 0;
  [[nodiscard]] virtual int tick_rate() const = 0;
  virtual void run_tick(Instant now) = 0;
  /// The last call.
  virtual void end(const RoomEnd& closure, Instant now) = 0;

  /// Null if it takes no players.
  [[nodiscard]] virtual Room* room() = 0;
  [[nodiscard]] virtual RoomLog& room_log() = 0;
  [[nodiscard]] virtual RoomStats stats() = 0;
};

using MakeController = std::function<std::unique_ptr<RoomController>(Instant now)>;

}  // namespace riposte
