// The ways in which a client is sent away.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "session/transport.hpp"

namespace riposte {

/// Why a client is being sent away.
struct Disconnection {
  v1::Farewell::Reason reason;
  std::string detail;
  bool resumable = false;  ///< Its session lives on.
  std::string missed;      ///< Encoded, as fields of the farewell.
  std::optional<journal::Redirect> redirect;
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
Disconnection replaced();
Disconnection moved(journal::Redirect redirect);
Disconnection room_failed(std::string reason);
Disconnection shutting_down();

}  // namespace riposte
