// The server as a whole: its ports, its rooms and its journal, each on their threads.
#pragma once

#include "net/options.hpp"

namespace riposte {

class Server {
 public:
  /// Null, having logged why, if it cannot start.
  static std::unique_ptr<Server> start(ServerOptions options, ServedGame game);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// Sends every client a farewell, and waits for the journal.
  ~Server();

  [[nodiscard]] const Address& admin_address() const;
  [[nodiscard]] Address game_address() const;
  /// For the connections that come from now on.
  void reload_credentials();

 private:
  struct Parts;
  explicit Server(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

/// Call it before starting any thread, so that only `serve` takes SIGINT, SIGTERM and SIGHUP.
void hold_signals();
/// Waits for SIGINT or SIGTERM, and gives which it was.
int await_stop(const std::function<void()>& on_hangup);
/// Runs until SIGINT or SIGTERM. Returns false, having logged why, if it cannot start.
[[nodiscard]] bool serve(ServerOptions options, ServedGame game);

}  // namespace riposte
