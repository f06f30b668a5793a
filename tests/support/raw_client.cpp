#include "support/raw_client.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <stdexcept>

#include "transport/address.hpp"
#include "wire/events.hpp"

namespace riposte::test {
namespace {

std::string frame_of(const v1::ClientMessage& message) {
  std::string bytes;
  wire::append_frame(bytes, message);
  return bytes;
}

}  // namespace

std::string hello_frame(const std::string& room) {
  v1::ClientMessage message;
  message.mutable_hello()->set_protocol_version(1);
  message.mutable_hello()->set_name("raw");
  message.mutable_hello()->set_room(room);
  return frame_of(message);
}

std::string ping_frame() {
  v1::ClientMessage message;
  message.mutable_ping()->set_token(7);
  return frame_of(message);
}

RawClient::RawClient(const std::string& address)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const int smallest_buffer = 1;
  setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &smallest_buffer, sizeof smallest_buffer);
  const auto server = std::bit_cast<sockaddr>(
      sockaddr_in{AF_INET, htons(parse_address(address).value().port), {htonl(INADDR_LOOPBACK)}});
  if (connect(socket_, &server, sizeof server) != 0)
    throw std::runtime_error("cannot reach " + address);
}

RawClient::~RawClient() { close(socket_); }

void RawClient::send(std::string_view bytes) const {
  ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::optional<v1::ServerMessage> RawClient::receive() {
  for (std::array<char, 4096> block{};;) {
    if (const auto bytes = deframer_.next()) {
      v1::ServerMessage message;
      if (!wire::parse(*bytes, message)) throw std::runtime_error("the server sent nonsense");
      return message;
    }
    const ssize_t size = ::read(socket_, block.data(), block.size());
    if (size <= 0) return std::nullopt;
    deframer_.feed({block.data(), static_cast<std::size_t>(size)});
  }
}

std::string RawClient::farewell() {
  std::string reason = "none";
  while (const auto message = receive()) {
    if (message->has_farewell()) reason = wire::name_of(message->farewell().reason());
  }
  return reason;
}

}  // namespace riposte::test
