#include "client_sim/map_cache.hpp"

namespace riposte::sim {

void MapCache::serve(client::Session& session, Lease& lease) {
  const client::GameInfo& game = session.game();
  if (!game.map_hash || (game.map && !lease)) return;
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_[*game.map_hash];
  if (!entry.map) entry.map = game.map;
  if (entry.map) {
    lease.reset();
    session.give_map(entry.map);
  } else if (entry.fetcher.expired()) {
    entry.fetcher = lease = std::make_shared<const bool>();
    session.fetch_map();
  }
}

}  // namespace riposte::sim
