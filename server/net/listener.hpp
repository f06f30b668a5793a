// Accepts TCP connections, and keeps doing so when the process runs out of descriptors.
#pragma once

#include <fstream>
#include <functional>

#include "net/asio.hpp"

namespace riposte {

class Listener {
 public:
  /// `affordable` is false when the process is out of descriptors. The client must then be refused
  /// at once.
  using Taker = std::function<void(tcp::socket socket, bool affordable)>;

  /// Calls `take` on the strand, with sockets that belong to `home`. Throws if it cannot listen
  /// there.
  Listener(const Strand& strand, asio::io_context& home, const tcp::endpoint& endpoint, Taker take);

  [[nodiscard]] tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }
  void close();

 private:
  void accept();
  void recover(const ErrorCode& error);

  asio::io_context& context_;
  tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  Taker take_;
  /// Given up for a moment to accept a client that would otherwise wait unanswered.
  std::ifstream spare_;
  std::chrono::steady_clock::time_point next_warning_;
};

}  // namespace riposte
