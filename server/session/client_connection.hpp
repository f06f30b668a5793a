// One connection in a room. It checks and queues what the client sends, and measures its link.
#pragma once

#include <memory>
#include <optional>

#include "riposte/map.hpp"
#include "session/disconnection.hpp"
#include "session/input_queue.hpp"
#include "session/lane.hpp"
#include "session/round_trip.hpp"
#include "session/token_bucket.hpp"
#include "session/transport.hpp"
#include "wire/framing.hpp"

namespace riposte {

/// Names a connection in one room, and is never reused.
enum class ConnectionId : std::uint64_t { none = 0 };

class Session;

class ClientConnection {
 public:
  ClientConnection(ConnectionId number, std::shared_ptr<Transport> transport, wire::Deframer unread)
      : connection_id(number), transport_(std::move(transport)), deframer_(std::move(unread)) {}

  /// Gives the reason if the client must go.
  std::optional<Disconnection> receive(std::string_view bytes, Instant now, const SendTimes& sent);
  /// The same, for the datagrams that have come since the last call.
  std::optional<Disconnection> receive_datagrams(const SendTimes& sent);
  void open_lane();

  void earn(std::chrono::nanoseconds gap) { message_rate_.earn(gap); }
  /// Gives the reason if it has now been silent for too long, or has left too much unread. It may
  /// leave `spare` bytes beyond the limit.
  std::optional<Disconnection> check(std::chrono::nanoseconds elapsed, const Limits& limits,
                                     std::size_t spare);
  /// For its next pong.
  void note_tick_time(std::chrono::nanoseconds taken) {
    slowest_tick_ = std::max(slowest_tick_, taken);
  }
  /// Sends an update's fields by the lane, or else appends them to the stream's `messages`, as it
  /// does the answer to its last ping. Says whether they go by the stream, and so are sure to
  /// arrive.
  bool send(std::string& messages, std::string_view update);
  /// Answers its last `MapRequest`. One connection is sent the map at most twice.
  void send_map_piece(std::string& messages, const Map* map);
  [[nodiscard]] bool wants_map() const { return map_wanted_.has_value(); }
  /// Only the first call appends anything.
  void give_notice(std::string& messages, Duration stops_in);

  [[nodiscard]] Transport& transport() const { return *transport_; }
  /// Null if it has none.
  [[nodiscard]] Lane* lane() { return lane_ ? &*lane_ : nullptr; }
  [[nodiscard]] InputQueue& inputs() { return inputs_; }
  [[nodiscard]] Duration round_trip() const { return round_trip_.bound(); }
  [[nodiscard]] Tick acknowledged() const { return acknowledged_; }
  [[nodiscard]] bool predicts() const { return predicts_; }
  [[nodiscard]] bool leaving() const { return leaving_; }
  /// Starts to load what receiving will read.
  void prefetch_parts() const {
    transport_->prefetch_head();
    prefetch(inputs_.front().data(), inputs_.front().size());
    if (lane_) lane_->transport().prefetch_incoming();
  }
  /// How many inputs it has repeated since the last call.
  int take_replays() { return std::exchange(replays_, 0); }

  const ConnectionId connection_id;
  Session* session = nullptr;  ///< Null while it waits to join.

 private:
  std::optional<Disconnection> take(std::string_view message, Instant now, const SendTimes& sent);
  std::optional<Disconnection> take_datagram(Lane& lane, std::string_view content, Instant time,
                                             bool moved, const SendTimes& sent);
  void take(v1::Input& input, Instant now, const SendTimes& sent);

  std::shared_ptr<Transport> transport_;
  std::optional<Lane> lane_;
  wire::Deframer deframer_;
  TokenBucket message_rate_;
  std::chrono::nanoseconds silence_{};
  std::uint64_t last_received_ = 0;

  InputQueue inputs_;
  RoundTrip round_trip_;
  Tick acknowledged_;
  Tick known_to_inputs_;
  int replays_ = 0;
  bool predicts_ = false;
  bool leaving_ = false;
  bool has_notice_ = false;
  std::optional<std::uint64_t> ping_;
  std::optional<std::uint32_t> map_wanted_;  ///< An offset.
  std::size_t map_bytes_sent_ = 0;
  std::chrono::nanoseconds slowest_tick_{};
};

}  // namespace riposte
