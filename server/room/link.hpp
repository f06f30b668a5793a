// A client's connection, as a room sees it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "riposte/v1/session.pb.h"

namespace riposte {

/// No call waits, and none calls back into the room.
class Link {
 public:
  virtual ~Link() = default;

  virtual void send(std::string_view bytes) = 0;
  /// The bytes that have been sent but that the network has not yet taken.
  [[nodiscard]] virtual std::size_t backlog() const = 0;
  /// Once what has been sent is delivered, or after a short wait.
  virtual void close() = 0;
  /// For the log.
  [[nodiscard]] virtual std::string address() const = 0;
};

/// Why a client is being sent away.
struct Dismissal {
  v1::Farewell::Reason reason;
  std::string detail;
  bool resumable = false;  ///< Its session lives on.
};

/// Framed.
std::string farewell_of(const Dismissal& dismissal);
/// Tells the client and the log, and closes the link.
void dismiss(Link& link, const Dismissal& dismissal, std::string_view room = "",
             std::string_view player = "");

Dismissal malformed(std::string detail);
Dismissal oversized();
Dismissal full(std::string detail);
Dismissal unauthorized(std::string detail);
Dismissal no_session();
Dismissal shutting_down();

}  // namespace riposte
