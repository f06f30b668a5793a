// Keeps Agones informed of this server, and opens the rooms that allocations ask for. It has its
// own threads, so a slow sidecar delays no room.
#pragma once

#include <condition_variable>
#include <thread>

#include "agones/game_server.hpp"
#include "agones/sidecar.hpp"
#include "hosting/directory.hpp"

namespace riposte::agones {

class Agent {
 public:
  /// Borrows the first two. `on_spent` is called once an allocated server has no more to do.
  Agent(const ServerOptions& options, Directory& directory, std::function<void()> on_spent);
  Agent(const Agent&) = delete;
  Agent& operator=(const Agent&) = delete;
  /// Tells Agones that the server has shut down.
  ~Agent();

 private:
  /// A room that an allocation has asked for.
  struct Allocation {
    std::shared_ptr<RoomInfo> room;  ///< Null once it has closed, or if it could not open.
    Instant last_in_use;
    Instant removed_by;  ///< If it is still listed then, Agones is asked again.
  };

  void watch(const std::stop_token& stop);
  void report(const std::stop_token& stop);
  void keep_allocations(const GameServer& server, Instant now);
  std::shared_ptr<RoomInfo> open(const std::string& room);
  void close_if_unused(Allocation& allocation, Instant now);
  void publish(const GameServer& server, const std::string& counter, std::uint64_t count);
  /// Says whether it worked. Only the first of a row of failures is logged.
  bool tell(std::string_view method, const std::string& path, std::string_view json = "{}");

  const ServerOptions& options_;
  Directory& directory_;
  std::function<void()> on_spent_;
  Sidecar sidecar_{options_.agones.port};

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<GameServer> latest_;

  // These belong to the reporting thread.
  std::map<std::string, Allocation> allocations_;
  std::map<std::string, std::uint64_t> published_;
  std::set<std::string> failing_;

  std::jthread watcher_{std::bind_front(&Agent::watch, this)};
  std::jthread reporter_{std::bind_front(&Agent::report, this)};
};

}  // namespace riposte::agones
