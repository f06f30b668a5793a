// The server as a whole: its ports, its rooms and its journal, each on their threads.
#pragma once

#include <functional>

#include "game_file/served_game.hpp"
#include "hosting/options.hpp"

namespace riposte {

class Server {
 public:
  /// Null, having logged why, if it cannot start.
  static std::unique_ptr<Server> start(ServerOptions options, ServedGame game);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// The last call. Sends every client a farewell, and says whether the journal took everything.
  bool stop();

  [[nodiscard]] const Address& admin_address() const;
  [[nodiscard]] Address game_address() const;
  /// For the connections that come from now on.
  void reload_credentials();
  /// `on_spent` is called, on another thread, once an allocated server has no more to do.
  void report_to_agones(std::function<void()> on_spent);
  /// Takes no more players or rooms, and tells those who are here when it stops.
  void drain(std::chrono::steady_clock::time_point stop);
  /// Whether nobody would notice if it stopped.
  [[nodiscard]] bool deserted() const;

 private:
  struct Parts;
  explicit Server(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace riposte
