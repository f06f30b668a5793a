#include "bench/backend.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <bit>
#include <stdexcept>

namespace riposte::bench {
namespace {

std::unique_ptr<Server> start_server(const journal::Options& journal, ServedGame game) {
  ServerOptions options;
  options.game.port = options.admin.port = 0;
  options.threads = 1;
  options.seed = 1;
  options.journal = journal;
  auto server = Server::start(std::move(options), std::move(game));
  if (!server) throw std::runtime_error("the server did not start");
  return server;
}

}  // namespace

Backend::Backend(const journal::Options& journal, ServedGame game)
    : server_(start_server(journal, std::move(game))),
      socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const int on = 1;
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const auto admin = std::bit_cast<sockaddr>(
      sockaddr_in{AF_INET, htons(server_->admin_address().port), {htonl(INADDR_LOOPBACK)}});
  if (connect(socket_, &admin, sizeof admin) != 0)
    throw std::runtime_error("cannot reach the admin port");
  send("GET /v1/stream HTTP/1.1\r\nUpgrade: riposte\r\n\r\n");
  for (std::string header; !header.ends_with("\r\n\r\n");) header += receive();
}

Backend::~Backend() { close(socket_); }

void Backend::send(std::string_view bytes) const {
  if (::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes))
    throw std::runtime_error("the server did not take a request");
}

std::string_view Backend::receive() {
  const ssize_t size = ::read(socket_, block_.data(), block_.size());
  if (size <= 0) throw std::runtime_error("the server closed the stream");
  return {block_.data(), static_cast<std::size_t>(size)};
}

std::string_view Backend::exchange(std::string_view frame) {
  for (send(frame);; deframer_.feed(receive())) {
    if (const auto response = deframer_.next()) return *response;
  }
}

v1::Response Backend::ask(const v1::Request& request) {
  return response_in(exchange(frame_of(request)));
}

std::string frame_of(const v1::Request& request) {
  std::string frame;
  wire::append_frame(frame, request);
  return frame;
}

v1::Response response_in(std::string_view bytes) {
  v1::Response response;
  if (!wire::parse(bytes, response)) throw std::runtime_error("the server sent nonsense");
  if (response.has_error()) throw std::runtime_error(response.error().message());
  for (const v1::ItemAnswer& answer : response.batch().items()) {
    if (!answer.ok()) throw std::runtime_error(answer.error().message());
  }
  return response;
}

}  // namespace riposte::bench
