// A room's spectators. Each sees all of it, and sends nothing.
#pragma once

#include <list>
#include <memory>

#include "room/budget.hpp"
#include "room/link.hpp"
#include "room/viewer.hpp"
#include "room/welcome.hpp"

namespace riposte {

/// Makes what a client of the players' protocol would be sent if it had no entity.
class Spectator {
 public:
  explicit Spectator(int tick_rate) : budget_(spectator_bytes_a_second, tick_rate) {}

  /// Framed, and the first time after a welcome.
  void append_update(const Frame& frame, const Greeting& greeting, bool paused, std::string& out);

 private:
  Viewer viewer_;
  Budget budget_;
};

class Gallery {
 public:
  /// It may dismiss the client at once.
  void admit(std::shared_ptr<Link> link, int tick_rate);
  void show(const Frame& frame, const Greeting& greeting, bool paused);
  void close(const Dismissal& dismissal);

 private:
  std::list<std::pair<std::shared_ptr<Link>, Spectator>> seats_;
};

}  // namespace riposte
