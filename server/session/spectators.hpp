// A room's spectators. Each sees all of it, and sends nothing.
#pragma once

#include <list>
#include <memory>

#include "replication/budget.hpp"
#include "replication/replicator.hpp"
#include "session/disconnection.hpp"
#include "session/transport.hpp"
#include "session/welcome.hpp"

namespace riposte {

/// Makes what a client of the players' protocol would be sent if it had no entity.
class Spectator {
 public:
  explicit Spectator(int tick_rate) : budget_(spectator_bytes_per_second, tick_rate) {}

  /// Framed, and the first time after a welcome.
  void append_update(const TickSnapshot& tick_snapshot, const SharedWelcome& shared_welcome,
                     bool paused, std::string& out);

 private:
  Replicator replicator_;
  Budget budget_;
};

class Spectators {
 public:
  /// It may disconnect the client at once.
  void admit(std::shared_ptr<Transport> transport, int tick_rate);
  void show(const TickSnapshot& tick_snapshot, const SharedWelcome& shared_welcome, bool paused);
  void close(const Disconnection& disconnection);

 private:
  std::list<std::pair<std::shared_ptr<Transport>, Spectator>> watching_;
};

}  // namespace riposte
