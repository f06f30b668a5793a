// A client that sends whatever bytes a test likes, and reads only when asked to.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "riposte/v1/session.pb.h"
#include "wire/framing.hpp"

namespace riposte::test {

std::string hello_frame(const std::string& room = "");
std::string ping_frame();

class RawClient {
 public:
  /// `address` is on the loopback interface.
  explicit RawClient(const std::string& address);
  RawClient(const RawClient&) = delete;
  RawClient& operator=(const RawClient&) = delete;
  ~RawClient();

  void send(std::string_view bytes) const;
  /// Empty once the server has closed the connection.
  std::optional<v1::ServerMessage> receive();
  /// Reads to the end, and gives the farewell's reason, or "none".
  std::string farewell();

 private:
  int socket_;
  wire::Deframer deframer_{wire::max_server_message};
};

}  // namespace riposte::test
