// The datagrams beside a client's stream. The lane opens once a challenge has shown that they pass
// both ways at the client's present address, and closes when its acknowledgements stop.
#pragma once

#include <memory>

#include "session/transport.hpp"

namespace riposte {

class Lane {
 public:
  explicit Lane(std::unique_ptr<DatagramTransport> transport) : transport_(std::move(transport)) {
    close();
  }

  [[nodiscard]] DatagramTransport& transport() const { return *transport_; }
  [[nodiscard]] bool is_open() const { return open_; }
  /// The serial of the latest update that the client has applied.
  [[nodiscard]] std::uint64_t acknowledged() const { return acknowledged_; }

  /// The first two are fields of a `ClientDatagram`.
  void take(std::uint64_t challenge, std::uint64_t serial, bool moved);
  /// Once a tick, after what has arrived.
  void check(std::chrono::nanoseconds elapsed, Duration round_trip);
  void close();
  /// Takes an update's fields. Fails if it is closed, or they do not fit a datagram.
  [[nodiscard]] bool send(std::string_view update);

  /// The most bytes of an update that `send` takes.
  static constexpr std::size_t capacity = 1132;
  /// With this many updates unacknowledged, it must be closed.
  static constexpr std::size_t most_under_way = 64;

 private:
  std::unique_ptr<DatagramTransport> transport_;
  bool open_ = false;
  bool challenge_due_ = false;
  std::uint64_t challenge_ = 0;
  std::uint64_t acknowledged_ = 0;
  std::chrono::nanoseconds stalled_{};
  int stalled_ticks_ = 0;
};

}  // namespace riposte
