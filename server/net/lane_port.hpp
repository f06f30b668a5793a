// The UDP socket of every lane. It opens datagrams on its own thread, so that strangers' cost a
// room nothing, and leaves them for the rooms to collect. It never answers one itself.
#pragma once

#include <boost/asio/ip/udp.hpp>
#include <mutex>
#include <unordered_map>

#include "net/asio.hpp"
#include "session/transport.hpp"

namespace riposte {

class LanePort {
 public:
  /// Throws if it cannot listen there.
  LanePort(const Strand& strand, const tcp::endpoint& beside);
  LanePort(const LanePort&) = delete;
  LanePort& operator=(const LanePort&) = delete;
  ~LanePort();

  /// Any thread can call it. The port must outlive the transport.
  std::unique_ptr<DatagramTransport> open_lane();
  /// Sends what this thread's lanes have been given, many to a system call.
  static void flush();
  /// On its strand. Lanes can still send.
  void stop_reading();

 private:
  struct Mailbox;
  struct Batch;
  class Client;

  void await_datagrams();
  void read();
  /// That many from the start of the incoming batch.
  void deliver(unsigned count);

  asio::ip::udp::socket socket_;
  int descriptor_ = -1;
  bool reading_ = true;
  std::unique_ptr<Batch> incoming_;
  std::mutex mutex_;  ///< While it is held, no mailbox comes or goes.
  std::unordered_map<std::uint64_t, Mailbox*> mailboxes_;  ///< By lane id.
};

}  // namespace riposte
