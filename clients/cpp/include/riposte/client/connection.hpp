// Carries sessions over the network. Handlers are called only from inside a loop's `poll` or
// `run_until`.
#pragma once

#include <chrono>
#include <memory>
#include <string_view>

#include "riposte/client/session.hpp"

namespace riposte::client {

/// Serves any number of connections on the thread that calls it, and must outlive them.
class Loop {
 public:
  Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();

  /// Handles what has arrived, and does not wait. Call it once a frame.
  void poll();
  /// Internal: the same, for no longer than that. Says whether it has handled everything.
  bool poll_for(std::chrono::steady_clock::duration most);
  void run_until(std::chrono::steady_clock::time_point time);
  void run_for(std::chrono::steady_clock::duration time) {
    run_until(std::chrono::steady_clock::now() + time);
  }

 private:
  friend class Connection;
  struct Context;
  std::unique_ptr<Context> context_;
};

struct Tls {
  std::string authorities;  ///< A file of the certificates to trust, in PEM. The system's if empty.
};

enum class Transport : std::uint8_t {
  tcp,
  websocket,
  udp,  ///< TCP, with a lane of datagrams beside it for as long as they get through.
};

struct ConnectOptions {
  Transport transport = Transport::tcp;
  std::optional<Tls> tls;
  std::string source;  ///< Internal: the IP address to connect from, unless it is empty.
};

/// Connects, and connects again for as long as the session wants to resume, wherever it is sent.
/// Destroying it leaves the room. The session must outlive it.
class Connection {
 public:
  /// `address` is "HOST:PORT", and for WebSocket it can be "HOST:PORT/PATH".
  Connection(Loop& loop, std::string_view address, Endpoint& session,
             const ConnectOptions& options = {});
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// As if the network had failed, to test how a game takes it.
  void cut();
  /// Internal: from now on it reads at most about that much of its stream.
  void throttle(std::size_t bytes_per_second);

 private:
  class Dialler;
  std::shared_ptr<Dialler> dialler_;
};

}  // namespace riposte::client
