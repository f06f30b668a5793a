// WebSocket as a filter of bytes, like TLS. Binary messages carry a stream, and their boundaries
// mean nothing. It knows no socket, so any carrier can use it.
#pragma once

#include <memory>
#include <string>
#include <tl/expected.hpp>

namespace riposte {

/// Each call appends to `wire` what must be sent to the other end.
class WebSocket {
 public:
  /// Which web pages may connect. A client that is no browser names none, and always may.
  enum class Pages : std::uint8_t { local, any };

  /// A server's end.
  explicit WebSocket(Pages pages);
  /// A client's end, for that "HOST:PORT".
  explicit WebSocket(std::string host, std::string path = "/");
  WebSocket(const WebSocket&) = delete;
  WebSocket& operator=(const WebSocket&) = delete;
  ~WebSocket();

  /// Appends the messages' bytes to `plain`. A client starts by receiving nothing.
  tl::expected<void, std::string> receive(std::string_view bytes, std::string& plain,
                                          std::string& wire);
  [[nodiscard]] bool established() const;
  /// By the other end.
  [[nodiscard]] bool closed() const;
  // These two do nothing unless it is established.
  void send(std::string_view plain, std::string& wire);
  void close(std::string& wire);

 private:
  class Handshake;
  class Frames;

  std::unique_ptr<Handshake> handshake_;  ///< Until it is established.
  std::unique_ptr<Frames> frames_;
};

}  // namespace riposte
