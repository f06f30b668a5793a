#include "net/connection.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <boost/asio/bind_executor.hpp>

#include "net/lane_port.hpp"
#include "ops/log.hpp"
#include "ops/metrics.hpp"
#include "transport/address.hpp"

namespace riposte {
namespace {

/// Left to itself, the kernel would hide megabytes of a client's backlog.
constexpr int kernel_send_buffer = 128 * 1024;
/// A client can draw answers from the wrapping itself, by pinging it.
constexpr std::size_t max_unread_answers = std::size_t{64} << 10U;

constexpr int most_reads_in_poll = 16;

constexpr std::size_t first_read_size = 2048;

/// As of the end of this thread's last reads.
Clocks& clocks() {
  static thread_local Clocks latest;
  return latest;
}

}  // namespace

std::string address_of(const tcp::socket& socket) {
  ErrorCode gone;
  const tcp::endpoint peer = socket.remote_endpoint(gone);
  return gone ? "" : format_address({peer.address().to_string(), peer.port()});
}

Connection::Connection(tcp::socket socket, Strand strand, Options options)
    : descriptor_(socket.native_handle()),
      wrapping_{options.tls ? std::make_unique<TlsStream>(options.tls) : nullptr,
                options.websocket ? std::make_unique<WebSocket>(*options.websocket) : nullptr},
      socket_(std::move(socket)),
      strand_(std::move(strand)),
      options_(std::move(options)),
      linger_(socket_.get_executor()),
      address_(address_of(socket_)),
      incoming_(options_.read_size) {
  ErrorCode ignored;  // A socket that is already dead fails its first read.

  socket_.set_option(tcp::no_delay(true), ignored);
  socket_.set_option(tcp::socket::send_buffer_size(kernel_send_buffer), ignored);
  socket_.non_blocking(true, ignored);
}

Connection::~Connection() {
  if (polled_) ::close(descriptor_);
}

void Connection::poll_on(Strand strand) {
  strand_ = std::move(strand);
  ErrorCode error;
  socket_.release(error);
  polled_ = !error;
  incoming_ = std::vector<char>();
  stamp_arrivals(descriptor_);
}

Connection::ReadResult Connection::read_stamped(std::span<char> buffer) const {
  alignas(cmsghdr) std::array<char, arrival_stamp_space> control{};
  iovec part{buffer.data(), buffer.size()};
  msghdr header{.msg_iov = &part,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
  const ssize_t size = recvmsg(descriptor_, &header, MSG_DONTWAIT);
  if (size <= 0) return size < 0 && errno == EAGAIN ? ReadResult{""} : ReadResult{};
  metrics::count_bytes(metrics::Traffic::stream_in, static_cast<std::size_t>(size));
  return {std::string_view(buffer.data(), static_cast<std::size_t>(size)),
          size == std::ssize(buffer), stamp_of(header)};
}

void Connection::read_ahead(std::span<Connection* const> connections,
                            const std::function<void()>& between) {
  static thread_local std::vector<char> buffer(most_read_ahead * first_read_size);
  static thread_local std::array<ReadResult, most_read_ahead> results;
  std::span<char> free = buffer;
  for (std::size_t i = 0; i < connections.size(); ++i) {
    if (i + 1 < connections.size()) connections[i + 1]->prefetch_head();
    Connection& connection = *connections[i];
    if (!connection.polled_) continue;
    between();
    results.at(i) = connection.read_stamped(free.first(first_read_size));
    free = free.subspan(results.at(i).bytes.value_or("").size());
    connection.read_ahead_ = &results.at(i);
  }
  clocks() = {};
}

bool Connection::poll(const std::function<void(std::string_view bytes, Instant arrived)>& reader) {
  if (polled_ && writing()) write_unsent();
  const ReadResult* first = std::exchange(read_ahead_, nullptr);
  const auto read_more = [&] {
    static thread_local std::array<char, 16'384> buffer;
    const ReadResult result = read_stamped(buffer);
    clocks() = {};
    return result;
  };
  for (int reads = 0; polled_ && reads <= most_reads_in_poll; ++reads) {
    auto [bytes, more, stamp] = reads == 0 && first != nullptr ? *first : read_more();
    const Instant arrived = clocks().instant_of(stamp);
    if (bytes && !bytes->empty() && !wrapping_.is_bare()) bytes = unwrap(*bytes);
    if (bytes && !bytes->empty()) reader(*bytes, arrived);
    if (polled_ && (!bytes || wrapping_.closed())) {
      reader({}, arrived);
      close();
    }
    if (!more) break;
  }
  return polled_;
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
  if (!error) bytes = unwrap({incoming_.data(), size});
  if (bytes && bytes->empty() && wrapping_.closed()) bytes.reset();
  if (bytes && bytes->empty()) {
    read();
    return;
  }
  // A reader that stops may have handed this object to another strand, so it is left alone then.
  Reader reader = std::exchange(reader_, nullptr);
  if (!bytes) {
    reader({});
    if (!options_.half_closes || (error && error != asio::error::eof)) close();
  } else if (reader(*bytes)) {
    if (!closing_) reader_ = std::move(reader);
    read();
  }
}

std::optional<std::string_view> Connection::unwrap(std::string_view bytes) {
  constexpr std::string_view handshake = "\x16\x03";
  if (wrapping_.tls && !std::exchange(heard_, true) &&
      !handshake.starts_with(bytes.substr(0, handshake.size()))) {
    send_raw(options_.not_tls);
    return std::nullopt;
  }
  std::string wire;
  const auto plain = wrapping_.receive(bytes, wire);
  if (!wire.empty()) send_raw(wire);
  unread_answers_ = writing() ? unread_answers_ + wire.size() : 0;
  if (unread_answers_ > max_unread_answers) return std::nullopt;
  if (plain) return *plain;
  log::warning(plain.error().layer == "tls" ? "tls_failed" : "websocket_failed",
               {{"from", address_}, {"error", plain.error().text}});
  return std::nullopt;
}

std::unique_ptr<DatagramTransport> Connection::open_lane() {
  has_lane_ = options_.lanes != nullptr;
  return has_lane_ ? options_.lanes->open_lane() : nullptr;
}

std::size_t Connection::write_now(std::string_view bytes) {
  const ssize_t written = ::send(polled_ ? descriptor_ : socket_.native_handle(), bytes.data(),
                                 bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  // What a broken connection cannot take is dropped. The read reports the break.
  if (written < 0) return errno == EAGAIN ? 0 : bytes.size();
  if (polled_)
    metrics::count_bytes(metrics::Traffic::stream_out, static_cast<std::size_t>(written));
  return static_cast<std::size_t>(written);
}

void Connection::send(std::string_view bytes) {
  send_raw(wrapping_.is_bare() ? bytes : wrapping_.send(bytes));
}

void Connection::send_raw(std::string_view bytes) {
  const bool waiting = !unsent_.empty();
  if (!waiting) bytes.remove_prefix(write_now(bytes));
  if (bytes.empty()) return;
  unsent_ += bytes;
  if (!waiting && !polled_) write_when_ready();
}

void Connection::write_unsent() {
  sent_ += write_now(std::string_view(unsent_).substr(sent_));
  // Only now and then, or a long answer would be moved once for each write.
  if (sent_ > backlog()) unsent_.erase(0, std::exchange(sent_, 0));
  if (!writing()) unsent_.shrink_to_fit();
}

void Connection::write_when_ready() {
  socket_.async_wait(tcp::socket::wait_write,
                     asio::bind_executor(strand_, [self = shared_from_this()](const ErrorCode&) {
                       self->write_unsent();
                       if (self->writing()) {
                         self->write_when_ready();
                       } else if (self->closing_) {
                         self->finish_closing();
                       }
                     }));
}

void Connection::close() {
  if (std::exchange(closing_, true)) return;
  reader_ = nullptr;
  if (std::exchange(polled_, false)) {
    ErrorCode error;
    socket_.assign(tcp::v4(), descriptor_, error);  // Which family it is no longer matters.
    if (error) ::close(descriptor_);
    incoming_.resize(options_.read_size);
    if (writing()) write_when_ready();
  }
  std::string wire;
  wrapping_.close(wire);
  if (!wire.empty()) send_raw(wire);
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
