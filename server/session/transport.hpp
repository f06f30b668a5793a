// A client's connection, as a room sees it.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ops/schedule.hpp"
#include "riposte/units.hpp"
#include "riposte/v1/session.pb.h"

namespace riposte {

/// Carries sealed datagrams to and from one client. No call waits.
class DatagramTransport {
 public:
  struct Arrival {
    std::string content;  ///< It was sealed with the client's key, and has not come before.
    Instant time;
    bool moved = false;  ///< From another address, to which datagrams go from now on.
  };

  virtual ~DatagramTransport() = default;

  [[nodiscard]] virtual const v1::Lane& keys() const = 0;
  /// Replaces them with what has come since the last call.
  virtual void collect(std::vector<Arrival>& arrivals) = 0;
  virtual void send(std::string_view content) = 0;
};

/// With fresh secrets.
v1::Lane new_lane_keys();

/// No call waits, and none calls back into the room.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual void send(std::string_view bytes) = 0;
  /// The bytes that have been sent but that the network has not yet taken.
  [[nodiscard]] virtual std::size_t backlog() const = 0;
  /// Once what has been sent is delivered, or after a short wait.
  virtual void close() = 0;
  /// For the log.
  [[nodiscard]] virtual std::string address() const = 0;
  /// Null if it can have none.
  virtual std::unique_ptr<DatagramTransport> open_lane() { return nullptr; }
};

/// Why a client is being sent away.
struct Disconnection {
  v1::Farewell::Reason reason;
  std::string detail;
  bool resumable = false;  ///< Its session lives on.
  std::string missed;      ///< Encoded, as fields of the farewell.
};

/// Framed.
std::string farewell_of(const Disconnection& disconnection);
/// Tells the client and the log, and closes the transport.
void disconnect_client(Transport& transport, const Disconnection& disconnection,
                       std::string_view room = "", std::string_view player = "");

Disconnection malformed(std::string detail);
Disconnection oversized();
Disconnection full(std::string detail);
Disconnection unauthorized(std::string detail);
Disconnection no_session();
Disconnection shutting_down();

}  // namespace riposte
