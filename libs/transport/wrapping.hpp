// What lies between a socket and the messages: TLS, WebSocket, both or neither. It knows no socket.
#pragma once

#include "transport/tls.hpp"
#include "transport/websocket.hpp"

namespace riposte {

/// What its calls return is good until the next call of the same kind on that thread.
struct Wrapping {
  struct Failure {
    std::string_view layer;  ///< "tls" or "websocket".
    std::string text;
  };

  /// Gives the messages' bytes, and appends to `wire` what must be sent back. A client starts by
  /// receiving nothing.
  tl::expected<std::string_view, Failure> receive(std::string_view bytes, std::string& wire) const;
  /// Gives what to put on the wire.
  [[nodiscard]] std::string_view send(std::string_view plain) const;
  void close(std::string& wire) const;

  [[nodiscard]] bool is_bare() const { return !tls && !websocket; }
  [[nodiscard]] bool established() const {
    return (!tls || tls->established()) && (!websocket || websocket->established());
  }
  [[nodiscard]] bool closed() const { return websocket && websocket->closed(); }

  std::unique_ptr<TlsStream> tls;
  std::unique_ptr<WebSocket> websocket;
};

}  // namespace riposte
