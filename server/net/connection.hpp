// One TCP socket, with or without TLS and WebSocket. It lives on one strand at a time: a player's
// on the lobby's, and then on its room's.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "net/arrival.hpp"
#include "net/asio.hpp"
#include "net/stream_poller.hpp"
#include "session/transport.hpp"
#include "transport/wrapping.hpp"

namespace riposte {

class LanePort;

/// Of the other end.
std::string address_of(const tcp::socket& socket);

class Connection final : public Transport, public std::enable_shared_from_this<Connection> {
 public:
  /// Takes what has arrived, or nothing once the client has gone. Returns whether to read on.
  using Reader = std::function<bool(std::string_view bytes)>;

  struct Options {
    TlsContext tls;            ///< Null for none.
    std::string_view not_tls;  ///< What a client that does not speak it is told. It is not copied.
    std::size_t read_size = 4096;
    /// How much it reads and drops while it closes, and for how long.
    std::size_t max_discarded = std::size_t{1} << 20U;
    std::chrono::seconds linger{1};
    std::optional<WebSocket::Pages> websocket;  ///< Empty for none.
    LanePort* lanes = nullptr;
    /// It stays open for sending when the other end has finished, until its reader closes it.
    bool half_closes = false;
  };

  Connection(tcp::socket socket, Strand strand, Options options);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  /// It keeps the token for as long as it exists, which lets the giver count connections.
  void hold(std::shared_ptr<const void> token) { token_ = std::move(token); }
  /// From now on it belongs to that strand, which must be the one that calls this. No read or
  /// write may be under way.
  void read_on(Strand strand, Reader reader);
  /// The same, but nothing wakes for it until it closes: that strand must `poll` it. Between two
  /// polls, any one thread at a time can send.
  void poll_on(Strand strand);
  /// Writes what is waiting, and passes on what has come, with when it did. Gives nothing once the
  /// client has gone. Says whether it is still to be polled.
  bool poll(const std::function<void(std::string_view bytes, Instant arrived)>& reader);
  /// Makes the first read of each one's next `poll`, which must follow on this thread before the
  /// next call. System calls cost less in a row. It calls `between` before each.
  static void read_ahead(std::span<Connection* const> connections,
                         const std::function<void()>& between);
  /// The poller then says when it has anything to read. It can fail.
  [[nodiscard]] bool watch(StreamPoller& poller, std::uint64_t name) const {
    return polled_ && poller.watch(descriptor_, name);
  }
  /// Null if it has no lane.
  [[nodiscard]] LanePort* lane_port() const { return has_lane_ ? options_.lanes : nullptr; }
  /// Whether a poll has anything to do, other than to read.
  [[nodiscard]] bool needs_poll() const { return !polled_ || writing(); }
  [[nodiscard]] bool writing() const { return !unsent_.empty(); }

  void send(std::string_view bytes) override;
  [[nodiscard]] std::size_t backlog() const override { return unsent_.size() - sent_; }
  void close() override;
  [[nodiscard]] std::string address() const override { return address_; }
  std::unique_ptr<DatagramTransport> open_lane() override;

  static constexpr std::size_t most_read_ahead = 64;

 private:
  struct ReadResult {
    std::optional<std::string_view> bytes;  ///< Empty once the other end has gone.
    bool more = false;
    ArrivalStamp stamp;
  };

  ReadResult read_stamped(std::span<char> buffer) const;
  void read();
  void take(const ErrorCode& error, std::size_t size);
  /// Empty if the connection is of no more use.
  std::optional<std::string_view> unwrap(std::string_view bytes);
  void send_raw(std::string_view bytes);
  std::size_t write_now(std::string_view bytes);
  void write_unsent();
  void write_when_ready();
  void finish_closing();

  // What each tick reads comes first.
  int descriptor_;
  bool polled_ = false;  ///< The socket has then let go of the descriptor.
  bool has_lane_ = false;
  const ReadResult* read_ahead_ = nullptr;
  Wrapping wrapping_;
  std::string unsent_;
  std::size_t sent_ = 0;  ///< Of those.

  tcp::socket socket_;
  Strand strand_;
  Options options_;
  asio::steady_timer linger_;
  std::shared_ptr<const void> token_;
  std::string address_;
  Reader reader_;
  std::vector<char> incoming_;
  std::size_t discarded_ = 0;
  std::size_t unread_answers_ = 0;
  bool heard_ = false;
  bool reading_ = false;
  bool closing_ = false;
};

}  // namespace riposte
