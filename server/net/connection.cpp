#include "net/connection.hpp"

#include <boost/asio/bind_executor.hpp>

#include "common/address.hpp"

namespace riposte {
namespace {

/// How long a closing connection has to take its last message.
constexpr std::chrono::seconds linger_time{1};
constexpr std::size_t max_discarded = std::size_t{1} << 20U;
/// Left to itself, the kernel would hide megabytes of a client's backlog.
constexpr int kernel_send_buffer = 128 * 1024;

}  // namespace

std::string address_of(const tcp::socket& socket) {
  ErrorCode gone;
  const tcp::endpoint peer = socket.remote_endpoint(gone);
  return gone ? "" : format_address({peer.address().to_string(), peer.port()});
}

Connection::Connection(tcp::socket socket, Strand strand, std::shared_ptr<const void> token)
    : socket_(std::move(socket)),
      strand_(std::move(strand)),
      linger_(socket_.get_executor()),
      token_(std::move(token)),
      address_(address_of(socket_)) {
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
    if (!error && discarded_ < max_discarded) read();
    return;
  }
  // A reader that stops may have handed this object to another strand, so it is left alone then.
  Reader reader = std::exchange(reader_, nullptr);
  if (error) {
    reader({});
    ErrorCode ignored;
    socket_.close(ignored);
  } else if (reader({incoming_.data(), size})) {
    if (!closing_) reader_ = std::move(reader);
    read();
  }
}

std::size_t Connection::write_now(std::string_view bytes) {
  ErrorCode error;
  const std::size_t written = socket_.write_some(asio::buffer(bytes), error);
  // What a broken connection cannot take is dropped. The read reports the break.
  return error && error != asio::error::would_block ? bytes.size() : written;
}

void Connection::send(std::string_view bytes) {
  const bool waiting = !unsent_.empty();
  unsent_.append(waiting ? bytes : bytes.substr(write_now(bytes)));
  if (!waiting && !unsent_.empty()) write_when_ready();
}

void Connection::write_when_ready() {
  socket_.async_wait(tcp::socket::wait_write,
                     asio::bind_executor(strand_, [self = shared_from_this()](const ErrorCode&) {
                       self->unsent_.erase(0, self->write_now(self->unsent_));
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
  linger_.expires_after(linger_time);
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
