#include "socket.hpp"

#include <utility>

#include <boost/asio/post.hpp>

namespace riposte::client {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using ErrorCode = boost::system::error_code;

/// The wait for a silent server is counted in parts, so that a pause of our own uses up only one.
constexpr int seconds_of_patience = 10;
constexpr std::size_t max_unsent = std::size_t{1} << 20U;

}  // namespace

Socket::Socket(asio::io_context& io, Route route, Endpoint& session, OnLoss on_loss)
    : resolver_(io),
      socket_(io),
      datagrams_(io),
      watchdog_(io),
      route_(std::move(route)),
      wrapping_{route_.tls ? std::make_unique<TlsStream>(route_.tls, route_.address.host) : nullptr,
                route_.transport == Transport::websocket
                    ? std::make_unique<WebSocket>(format_address(route_.address), route_.path)
                    : nullptr},
      session_(&session),
      on_loss_(std::move(on_loss)) {}

/// A handler that keeps this object alive, and does nothing once it is closed.
template <class Next>
auto Socket::on_success(Next next) {
  return [self = shared_from_this(), next = std::move(next)](const ErrorCode& error,
                                                             const auto&... results) {
    if (self->session_ == nullptr) return;
    if (error) {
      self->fail(error == asio::error::eof ? "the server closed the connection" : error.message());
    } else {
      next(results...);
    }
  };
}

void Socket::connect() {
  watch();
  resolver_.async_resolve(route_.address.host, std::to_string(route_.address.port),
                          on_success([this](const tcp::resolver::results_type& found) {
                            connect_to({found.begin(), found.end()}, asio::error::host_not_found);
                          }));
}

void Socket::connect_to(std::vector<tcp::endpoint> servers, const ErrorCode& last) {
  if (servers.empty()) {
    fail(last.message());
    return;
  }
  const tcp::endpoint server = servers.front();
  servers.erase(servers.begin());
  ErrorCode error;
  socket_.close(error);
  socket_.open(server.protocol(), error);
  if (!error && !route_.source.empty()) {
    const auto source = asio::ip::make_address(route_.source, error);
    if (!error) socket_.bind({source, 0}, error);
  }
  if (error) {
    connect_to(std::move(servers), error);
    return;
  }
  socket_.async_connect(
      server, [self = shared_from_this(), servers = std::move(servers)](const ErrorCode& refused) {
        if (self->session_ == nullptr) return;
        if (refused) {
          self->connect_to(servers, refused);
        } else {
          self->start();
        }
      });
}

void Socket::close() {
  session_ = nullptr;
  ErrorCode ignored;
  // Closing with input unread would reset the connection, and could lose what was sent last.
  while (socket_.available(ignored) > 0 &&
         socket_.read_some(asio::buffer(incoming_), ignored) == incoming_.size()) {
  }
  socket_.close(ignored);
  datagrams_.close(ignored);
}

void Socket::fail(const std::string& why) {
  if (session_ == nullptr) return;
  close();
  on_loss_({opened_ ? "lost" : "unreachable", format_address(route_.address) + ": " + why,
            std::chrono::seconds(silent_seconds_)});
}

void Socket::start() {
  ErrorCode ignored;
  socket_.set_option(tcp::no_delay(true), ignored);
  socket_.non_blocking(true, ignored);
  take({});
}

void Socket::open_session() {
  opened_ = true;
  Carrier carrier{[weak = weak_from_this()](std::string_view bytes) {
    if (const auto self = weak.lock()) self->send(bytes);
  }};
  if (route_.transport == Transport::udp && open_datagrams()) {
    carrier.datagram = [weak = weak_from_this()](std::string_view bytes) {
      ErrorCode lost;
      if (const auto self = weak.lock()) self->datagrams_.send(asio::buffer(bytes), 0, lost);
    };
    read_datagrams();
  }
  session_->open(std::move(carrier));
}

bool Socket::open_datagrams() {
  ErrorCode error;
  const tcp::endpoint server = socket_.remote_endpoint(error);
  if (!error && !route_.source.empty()) {
    const asio::ip::udp::endpoint source(socket_.local_endpoint(error).address(), 0);
    if (!error) datagrams_.open(source.protocol(), error);
    if (!error) datagrams_.bind(source, error);
  }
  if (!error) datagrams_.connect({server.address(), server.port()}, error);
  if (!error) datagrams_.non_blocking(true, error);
  return !error;
}

void Socket::read_datagrams() {
  datagrams_.async_receive(asio::buffer(datagram_),
                           [self = shared_from_this()](const ErrorCode& error, std::size_t size) {
                             // An error only reports that an earlier datagram was turned away.
                             if (self->session_ != nullptr && !error)
                               self->session_->receive_datagram({self->datagram_.data(), size});
                             if (self->session_ == nullptr || self->session_->ending()) {
                               self->close();
                             } else {
                               self->read_datagrams();
                             }
                           });
}

void Socket::read() {
  socket_.async_read_some(asio::buffer(incoming_, bytes_a_second_ > 0 ? bytes_a_second_ : SIZE_MAX),
                          on_success([this](std::size_t size) { take({incoming_.data(), size}); }));
}

void Socket::take(std::string_view bytes) {
  silent_seconds_ = 0;
  std::string wire;
  const auto plain = wrapping_.receive(bytes, wire);
  send_raw(wire);
  if (!plain) {
    const auto& [layer, text] = plain.error();
    fail((layer == "tls" ? "TLS failed: " : "WebSocket failed: ") + text +
         (text == "wrong version number" ? "; does that port speak it?" : ""));
    return;
  }
  if (!opened_ && wrapping_.established()) open_session();
  if (!plain->empty()) session_->receive(*plain);
  if (session_ == nullptr || (opened_ && session_->ending())) {
    close();
  } else if (bytes_a_second_ > 0 && !bytes.empty()) {
    resting_ = true;
  } else {
    read();
  }
}

void Socket::send(std::string_view bytes) {
  if (unsent_.size() > max_unsent) {
    asio::post(socket_.get_executor(), [self = shared_from_this()] {
      self->fail("the server left more than 1 MiB unread");
    });
    return;
  }
  send_raw(wrapping_.send(bytes));
}

void Socket::send_raw(std::string_view bytes) {
  const bool waiting = !unsent_.empty();
  unsent_.append(bytes);
  if (!waiting && !bytes.empty()) write();
}

void Socket::write() {
  ErrorCode error;
  unsent_.erase(0, socket_.write_some(asio::buffer(unsent_), error));
  // The read reports a broken connection, after any farewell that came before the break.
  if (error && error != asio::error::would_block) unsent_.clear();
  if (unsent_.empty()) return;
  socket_.async_wait(tcp::socket::wait_write, on_success([this] { write(); }));
}

void Socket::watch() {
  watchdog_.expires_after(std::chrono::seconds(1));
  watchdog_.async_wait(on_success([this] {
    if (++silent_seconds_ > seconds_of_patience) {
      fail("no answer for 10 s");
    } else {
      if (std::exchange(resting_, false)) read();
      watch();
    }
  }));
}

}  // namespace riposte::client
