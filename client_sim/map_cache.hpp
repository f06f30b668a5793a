// Lets all of a tester's bots share a game's map, which only one of them fetches and decodes.
#pragma once

#include <map>
#include <mutex>

#include "riposte/client/session.hpp"

namespace riposte::sim {

/// Any thread can use it.
class MapCache {
 public:
  /// Held by the bot that is fetching a map. If it lets go too soon, another takes over.
  using Lease = std::shared_ptr<const bool>;

  /// After each of a session's updates. It must have joined with `fetches_map` off.
  void serve(client::Session& session, Lease& lease);

 private:
  struct Entry {
    std::shared_ptr<const Map> map;
    std::weak_ptr<const bool> fetcher;
  };

  std::mutex mutex_;
  std::map<std::uint64_t, Entry> entries_;  ///< By hash.
};

inline client::Join without_fetching(client::Join join) {
  join.fetches_map = false;
  return join;
}

}  // namespace riposte::sim
