// The UDP socket of every lane. It opens datagrams on its own thread, so that a flood of strangers'
// does not hold up the rooms, and leaves them for the rooms to collect. It never answers one
// itself.
#pragma once

#include <atomic>
#include <boost/asio/ip/udp.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <mutex>

#include "net/asio.hpp"
#include "net/datagram_batch.hpp"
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
  /// For a room that is about to tick. Between reads the port's thread rests, and this reads a few
  /// batches of what has come meanwhile, unless the last read was within a millisecond.
  void catch_up();
  /// Sends what this thread's lanes have been given, many to a system call.
  static void flush();
  /// On its strand. Lanes can still send.
  void stop_reading();

 private:
  struct Mailbox;
  class Client;

  void await_datagrams();
  /// Says whether more may be waiting. The mutex must be held.
  bool read_batch();

  asio::ip::udp::socket socket_;
  int descriptor_ = -1;
  std::chrono::milliseconds rest_{};  ///< Waking for each datagram would cost more than opening it.
  std::atomic<bool> reading_ = true;
  std::atomic<Instant> last_read_{Instant()};
  std::mutex mutex_;  ///< Of the next two, and of each mailbox's opener.
  std::unique_ptr<IncomingBatch> incoming_;
  boost::unordered_flat_map<std::uint64_t, Mailbox*> mailboxes_;  ///< By lane id.
};

}  // namespace riposte
