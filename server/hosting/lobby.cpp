#include "hosting/lobby.hpp"

#include <fmt/format.h>

#include "session/disconnection.hpp"
#include "text/text.hpp"
#include "transport/descriptors.hpp"

namespace riposte {
namespace {

/// The wait for a hello is cut into parts, so that a stall of the server's uses up only one.
constexpr int waits_for_hello = 4;
/// However few clients are allowed, those who resume must get as far as their hello.
constexpr std::size_t least_pending_clients = 1024;

/// Answers at once and keeps nothing, for a client that the server cannot afford to wait for.
class OneShotTransport final : public Transport {
 public:
  explicit OneShotTransport(tcp::socket socket) : socket_(std::move(socket)) {
    socket_.non_blocking(true, ignored_);
  }
  void send(std::string_view bytes) override { socket_.write_some(asio::buffer(bytes), ignored_); }
  [[nodiscard]] std::size_t backlog() const override { return 0; }
  void close() override {
    std::array<char, wire::max_client_message> hello{};
    socket_.read_some(asio::buffer(hello), ignored_);  // Unread input would cause a reset.
    socket_.close(ignored_);
  }
  [[nodiscard]] std::string address() const override { return address_of(socket_); }

 private:
  tcp::socket socket_;
  ErrorCode ignored_;
};

}  // namespace

void Lobby::take_tcp(LanePort* lanes, tcp::socket socket, bool affordable) {
  static const std::string not_tls = farewell_of(malformed("this port speaks TLS"));
  if (affordable && !is_reserved_descriptor(socket.native_handle())) {
    receive(std::move(socket), {.not_tls = not_tls, .lanes = lanes});
  } else {
    OneShotTransport transport(std::move(socket));
    disconnect_client(transport, full("the server is out of file descriptors (ulimit -n)"));
  }
}

void Lobby::take_websocket(bool insecure, tcp::socket socket, bool affordable) {
  // Without tokens, any site that a developer visits could play on the developer's own machine.
  const bool any_page = insecure || !credential_store_.current()->token_keys.empty();
  if (affordable && !is_reserved_descriptor(socket.native_handle()))
    receive(
        std::move(socket),
        {.not_tls =
             "HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\nthis port speaks TLS; use wss\n",
         .websocket = any_page ? WebSocket::Pages::any : WebSocket::Pages::local});
}

void Lobby::receive(tcp::socket socket, Connection::Options options) {
  if (pending_clients_.size() >= std::max(limits_.max_clients, least_pending_clients))
    turn_away(
        PendingClientPtr(pending_clients_.begin()->second),
        full("too many clients have yet to say hello (--max-clients), and it has waited longest"));

  options.tls = credential_store_.current()->tls;
  const auto connection =
      std::make_shared<Connection>(std::move(socket), strand_, std::move(options));
  const auto client = std::make_shared<PendingClient>(PendingClient{
      .connection = connection, .deadline = asio::steady_timer(strand_), .number = ++last_client_});
  pending_clients_.emplace(client->number, client);
  connection->read_on(strand_,
                      [this, client](std::string_view bytes) { return hear(client, bytes); });
  await_hello(client, waits_for_hello);
}

void Lobby::await_hello(const PendingClientPtr& client, int waits) {
  client->deadline.expires_after(limits_.idle_timeout / waits_for_hello);
  client->deadline.async_wait([this, client, waits](const ErrorCode& /*cancelled*/) {
    if (!pending_clients_.contains(client->number)) return;
    if (waits > 1) {
      await_hello(client, waits - 1);
    } else {
      turn_away(client, {v1::Farewell::REASON_SILENT,
                         fmt::format("it sent no Hello within {} (--idle-timeout)",
                                     format_duration(limits_.idle_timeout))});
    }
  });
}

bool Lobby::hear(const PendingClientPtr& client, std::string_view bytes) {
  client->deframer.feed(bytes);
  std::optional<Disconnection> disconnection;
  if (const auto hello = client->deframer.next()) {
    disconnection = place(*client, *hello);
  } else if (client->deframer.oversized()) {
    disconnection = oversized();
  } else if (!bytes.empty()) {
    return true;
  }
  if (disconnection) disconnect_client(*client->connection, *disconnection);
  forget(client);
  return false;
}

void Lobby::turn_away(const PendingClientPtr& client, const Disconnection& disconnection) {
  disconnect_client(*client->connection, disconnection);
  forget(client);
}

void Lobby::forget(const PendingClientPtr& client) {
  client->deadline.cancel();
  pending_clients_.erase(client->number);
}

std::optional<Disconnection> Lobby::place(PendingClient& client, std::string_view hello) {
  const auto join_request =
      read_hello(hello, credential_store_.current()->token_keys, seconds_since_1970());
  if (!join_request) return join_request.error();
  // A write that is under way would end on this strand, after the room's had taken over.
  if (client.connection->writing())
    return malformed("it said hello before the end of the handshake");
  return directory_.admit(client.connection, *join_request, std::move(client.deframer));
}

void Lobby::close() {
  while (!pending_clients_.empty())
    turn_away(PendingClientPtr(pending_clients_.begin()->second), shutting_down());
}

}  // namespace riposte
