#include "net/checkup.hpp"

namespace riposte {

Checkup assess(std::span<const std::shared_ptr<Dossier>> open, const ServerOptions& options,
               Instant now) {
  Checkup checkup{{.rooms = open.size()}};
  double waiting = 0;
  for (const std::shared_ptr<Dossier>& room : open) {
    const Vitals vitals = room->vitals();
    checkup.players += vitals.players;
    checkup.entities += vitals.entities;
    checkup.hung_rooms += is_hung(vitals, options, now) ? 1U : 0U;
    // However slow it is, a room counts as one thread's load.
    checkup.load += std::min(vitals.load.working, 1.0) / options.threads;
    waiting += vitals.load.waiting / static_cast<double>(open.size());
    checkup.deserted &= vitals.players == 0 && !room->header.by_backend;
  }
  // Rooms also wait when other processes or a quota take the cores.
  checkup.overloaded = options.max_load > 0 && std::max(checkup.load, waiting) > options.max_load;
  return checkup;
}

bool is_hung(const Vitals& room, const ServerOptions& options, Instant now) {
  return room.open() && now - room.last_beat > options.hang_timeout;
}

bool is_overloaded(const Dossier& room, const ServerOptions& options) {
  const Vitals vitals = room.vitals();
  // A stepped room is as busy as its backend makes it.
  return options.max_load > 0 && !room.header.stepped &&
         (vitals.thinned || vitals.load.working > options.max_load);
}

}  // namespace riposte
