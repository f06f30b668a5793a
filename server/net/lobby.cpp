#include "net/lobby.hpp"

#include <fmt/format.h>

#include "common/descriptors.hpp"
#include "common/text.hpp"

namespace riposte {
namespace {

/// The wait for a hello is cut into parts, so that a stall of the server's uses up only one.
constexpr int waits_for_hello = 4;
/// However few clients are allowed, those who resume must get as far as their hello.
constexpr std::size_t least_visitors = 1024;

/// Answers at once and keeps nothing, for a client that the server cannot afford to wait for.
class Doorstep final : public Link {
 public:
  explicit Doorstep(tcp::socket socket) : socket_(std::move(socket)) {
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
    Doorstep link(std::move(socket));
    dismiss(link, full("the server is out of file descriptors (ulimit -n)"));
  }
}

void Lobby::take_websocket(bool insecure, tcp::socket socket, bool affordable) {
  // Without tokens, any site that a developer visits could play on the developer's own machine.
  const bool any_page = insecure || !vault_.current()->token_keys.empty();
  if (affordable && !is_reserved_descriptor(socket.native_handle()))
    receive(
        std::move(socket),
        {.not_tls =
             "HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\nthis port speaks TLS; use wss\n",
         .websocket = any_page ? WebSocket::Pages::any : WebSocket::Pages::local});
}

void Lobby::receive(tcp::socket socket, Connection::Options options) {
  if (visitors_.size() >= std::max(limits_.max_clients, least_visitors))
    turn_away(
        VisitorPtr(visitors_.begin()->second),
        full("too many clients have yet to say hello (--max-clients), and it has waited longest"));

  options.tls = vault_.current()->tls;
  const auto connection =
      std::make_shared<Connection>(std::move(socket), strand_, std::move(options));
  const auto visitor = std::make_shared<Visitor>(Visitor{.connection = connection,
                                                         .deadline = asio::steady_timer(strand_),
                                                         .number = ++last_visitor_});
  visitors_.emplace(visitor->number, visitor);
  connection->read_on(strand_,
                      [this, visitor](std::string_view bytes) { return hear(visitor, bytes); });
  await_hello(visitor, waits_for_hello);
}

void Lobby::await_hello(const VisitorPtr& visitor, int waits) {
  visitor->deadline.expires_after(limits_.idle_timeout / waits_for_hello);
  visitor->deadline.async_wait([this, visitor, waits](const ErrorCode& /*cancelled*/) {
    if (!visitors_.contains(visitor->number)) return;
    if (waits > 1) {
      await_hello(visitor, waits - 1);
    } else {
      turn_away(visitor, {v1::Farewell::REASON_SILENT,
                          fmt::format("it sent no Hello within {} (--idle-timeout)",
                                      format_duration(limits_.idle_timeout))});
    }
  });
}

bool Lobby::hear(const VisitorPtr& visitor, std::string_view bytes) {
  visitor->deframer.feed(bytes);
  std::optional<Dismissal> dismissal;
  if (const auto hello = visitor->deframer.next()) {
    dismissal = place(*visitor, *hello);
  } else if (visitor->deframer.oversized()) {
    dismissal = oversized();
  } else if (!bytes.empty()) {
    return true;
  }
  if (dismissal) dismiss(*visitor->connection, *dismissal);
  forget(visitor);
  return false;
}

void Lobby::turn_away(const VisitorPtr& visitor, const Dismissal& dismissal) {
  dismiss(*visitor->connection, dismissal);
  forget(visitor);
}

void Lobby::forget(const VisitorPtr& visitor) {
  visitor->deadline.cancel();
  visitors_.erase(visitor->number);
}

std::optional<Dismissal> Lobby::place(Visitor& visitor, std::string_view hello) {
  const auto applicant = read_hello(hello, vault_.current()->token_keys, seconds_since_1970());
  if (!applicant) return applicant.error();
  // A write that is under way would end on this strand, after the room's had taken over.
  if (visitor.connection->writing())
    return malformed("it said hello before the end of the handshake");
  return directory_.admit(visitor.connection, *applicant, std::move(visitor.deframer));
}

void Lobby::close() {
  while (!visitors_.empty()) turn_away(VisitorPtr(visitors_.begin()->second), shutting_down());
}

}  // namespace riposte
