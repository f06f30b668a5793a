#include "net/connection.hpp"

#include <boost/asio/bind_executor.hpp>

#include "common/address.hpp"
#include "log/log.hpp"

namespace riposte {
namespace {

/// Left to itself, the kernel would hide megabytes of a client's backlog.
constexpr int kernel_send_buffer = 128 * 1024;

}  // namespace

std::string address_of(const tcp::socket& socket) {
  ErrorCode gone;
  const tcp::endpoint peer = socket.remote_endpoint(gone);
  return gone ? "" : format_address({peer.address().to_string(), peer.port()});
}

Connection::Connection(tcp::socket socket, Strand strand, Options options)
    : socket_(std::move(socket)),
      strand_(std::move(strand)),
      options_(std::move(options)),
      tls_(options_.tls ? std::make_unique<TlsStream>(options_.tls) : nullptr),
      linger_(socket_.get_executor()),
      address_(address_of(socket_)),
      incoming_(options_.read_size) {
  ErrorCode ignored;  // A socket that is already dead fails its first read.

  socket_.set_option(tcp::no_delay(true), ignored);
  socket_.set_option(tcp::socket::send_buffer_size(kernel_send_buffer), ignored);
  socket_.non_blocking(true, ignored);
}

void Connection::read_on(Strand strand, Reader reader) {
  strand_ = std::move(strand);
  reader_ = std::move(reader);
  read();
}

void Connection::read() {
  if (std::exchange(reading_, true)) return;
  socket_.async_read_some(
      asio::buffer(incoming_),
      asio::bind_executor(strand_,
                          [self = shared_from_this()](const ErrorCode& error, std::size_t size) {
                            self->take(error, size);
                          }));
}

void Connection::take(const ErrorCode& error, std::size_t size) {
  reading_ = false;
  if (closing_) {
    // Closing with input unread would reset the connection, and could lose the last message.
    discarded_ += size;
    if (error && unsent_.empty()) linger_.cancel();
    if (!error && discarded_ < options_.max_discarded) read();
    return;
  }
  std::optional<std::string_view> bytes;
  if (!error) bytes = {incoming_.data(), size};
  if (bytes && tls_) bytes = decipher(*tls_, *bytes);
  if (bytes && bytes->empty()) {
    read();
    return;
  }
  // A reader that stops may have handed this object to another strand, so it is left alone then.
  Reader reader = std::exchange(reader_, nullptr);
  if (!bytes) {
    reader({});
    close();
  } else if (reader(*bytes)) {
    if (!closing_) reader_ = std::move(reader);
    read();
  }
}

std::optional<std::string_view> Connection::decipher(TlsStream& tls, std::string_view bytes) {
  constexpr std::string_view handshake = "\x16\x03";
  if (!std::exchange(heard_, true) && !handshake.starts_with(bytes.substr(0, handshake.size()))) {
    send_raw(options_.not_tls);
    return std::nullopt;
  }
  static thread_local std::string plain;
  plain.clear();
  std::string wire;
  const auto received = tls.receive(bytes, plain, wire);
  if (!wire.empty()) send_raw(wire);
  if (received) return plain;
  log::warning("tls_failed", {{"from", address_}, {"error", received.error()}});
  return std::nullopt;
}

std::size_t Connection::write_now(std::string_view bytes) {
  ErrorCode error;
  const std::size_t written = socket_.write_some(asio::buffer(bytes), error);
  // What a broken connection cannot take is dropped. The read reports the break.
  return error && error != asio::error::would_block ? bytes.size() : written;
}

void Connection::send(std::string_view bytes) {
  if (!tls_) {
    send_raw(bytes);
    return;
  }
  static thread_local std::string wire;
  wire.clear();
  tls_->send(bytes, wire);
  send_raw(wire);
}

void Connection::send_raw(std::string_view bytes) {
  const bool waiting = !unsent_.empty();
  unsent_.append(waiting ? bytes : bytes.substr(write_now(bytes)));
  if (!waiting && !unsent_.empty()) write_when_ready();
}

void Connection::write_when_ready() {
  socket_.async_wait(tcp::socket::wait_write,
                     asio::bind_executor(strand_, [self = shared_from_this()](const ErrorCode&) {
                       self->sent_ +=
                           self->write_now(std::string_view(self->unsent_).substr(self->sent_));
                       // Only now and then, or a long answer would be moved once for each write.
                       if (self->sent_ > self->backlog())
                         self->unsent_.erase(0, std::exchange(self->sent_, 0));
                       if (!self->unsent_.empty()) {
                         self->write_when_ready();
                         return;
                       }
                       self->unsent_.shrink_to_fit();
                       if (self->closing_) self->finish_closing();
                     }));
}

void Connection::close() {
  if (std::exchange(closing_, true)) return;
  reader_ = nullptr;
  if (tls_) {
    std::string wire;
    tls_->close(wire);
    send_raw(wire);
  }
  linger_.expires_after(options_.linger);
  linger_.async_wait(asio::bind_executor(strand_, [self = shared_from_this()](const ErrorCode&) {
    ErrorCode ignored;
    self->socket_.close(ignored);
  }));
  if (unsent_.empty()) finish_closing();
  read();
}

void Connection::finish_closing() {
  ErrorCode ignored;
  socket_.shutdown(tcp::socket::shutdown_send, ignored);
}

}  // namespace riposte
