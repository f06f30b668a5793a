// Where a room takes its backend's requests. It knows no socket and no clock, and one thread at a
// time calls it.
#pragma once

#include "control/dossier.hpp"
#include "control/errand.hpp"
#include "room/room.hpp"

namespace riposte {

/// How a room ends.
struct Closure {
  journal::Ending ending = journal::Ending::closed;
  std::string reason;
  bool server_stops = false;
};

class Desk {
 public:
  virtual ~Desk() = default;

  /// Finishes it, now or in a later beat.
  virtual void take(const ErrandPtr& errand, Instant now) = 0;
  [[nodiscard]] virtual int beats_a_second() const = 0;
  virtual void beat(Instant now) = 0;
  /// The last call.
  virtual void end(const Closure& closure, Instant now) = 0;

  /// Null if it takes no players.
  [[nodiscard]] virtual Room* room() = 0;
  [[nodiscard]] virtual Chronicle& chronicle() = 0;
  [[nodiscard]] virtual Vitals vitals() = 0;
};

using MakeDesk = std::function<std::unique_ptr<Desk>(Instant now)>;

}  // namespace riposte
