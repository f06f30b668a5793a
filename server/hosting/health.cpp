#include "hosting/health.hpp"

namespace riposte {

ServerHealth assess(std::span<const std::shared_ptr<RoomInfo>> open, const ServerOptions& options,
                    Instant now) {
  ServerHealth health{{.rooms = open.size()}};
  double waiting = 0;
  for (const std::shared_ptr<RoomInfo>& room : open) {
    const RoomStats stats = room->stats();
    health.players += stats.players;
    health.entities += stats.entities;
    health.hung_rooms += is_hung(stats, options, now) ? 1U : 0U;
    health.any_ticking |= stats.load.working > 0 && !is_hung(stats, options, now);
    // However slow it is, a room counts as one thread's load.
    health.load += std::min(stats.load.working, 1.0) / options.threads;
    waiting += stats.load.waiting / static_cast<double>(open.size());
    health.deserted &= stats.players == 0 && !room->header.by_backend;
  }
  // Rooms also wait when other processes or a quota take the cores.
  health.overloaded = options.max_load > 0 && std::max(health.load, waiting) > options.max_load;
  return health;
}

bool is_hung(const RoomStats& room, const ServerOptions& options, Instant now) {
  return room.open() && now - room.last_tick_time > options.hang_timeout;
}

bool is_overloaded(const RoomInfo& room, const ServerOptions& options) {
  const RoomStats stats = room.stats();
  // A stepped room is as busy as its backend makes it.
  return options.max_load > 0 && !room.header.stepped &&
         (stats.thinned || stats.load.working > options.max_load);
}

}  // namespace riposte
