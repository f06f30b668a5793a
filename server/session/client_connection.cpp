#include "session/client_connection.hpp"

#include <fmt/format.h>

#include "session/disconnection.hpp"
#include "text/text.hpp"
#include "wire/geometry.hpp"
#include "wire/reader.hpp"

namespace riposte {
namespace {

/// Looking for unknown fields is slow, and in a message this short they can take little room.
constexpr std::size_t longest_unchecked = 128;

/// A datagram repeats every input that is not yet acknowledged, and most need not be decoded.
bool is_numbered_up_to(std::uint64_t last, std::string_view input) {
  wire::RawField first;
  return wire::Reader(input).next(first) &&
         first.is(v1::Input::kSequenceFieldNumber, wire::RawField::Kind::varint) &&
         first.number <= last;
}

Disconnection flooding() {
  return {
      v1::Farewell::REASON_FLOODING,
      fmt::format("it sent more than the limit of {} messages a second", max_messages_per_second)};
}

}  // namespace

std::optional<Disconnection> ClientConnection::receive(std::string_view bytes, Instant now,
                                                       const SendTimes& sent) {
  if (const auto message = leaving_ ? std::nullopt : deframer_.sole_message(bytes))
    return take(*message, now, sent);
  deframer_.feed(bytes);
  while (const auto message = leaving_ ? std::nullopt : deframer_.next()) {
    if (auto disconnection = take(*message, now, sent)) return disconnection;
  }
  return deframer_.oversized() ? std::optional(oversized()) : std::nullopt;
}

std::optional<Disconnection> ClientConnection::take(std::string_view message, Instant now,
                                                    const SendTimes& sent) {
  if (!message_rate_.spend()) return flooding();
  silence_ = {};
  // Nearly all are inputs, and parsing one within its message would allocate.
  static thread_local v1::Input input;
  if (const auto bytes = wire::sole_field(message, v1::ClientMessage::kInputFieldNumber);
      bytes && wire::parse(*bytes, input)) {
    take(input, now, sent);
    return std::nullopt;
  }
  static thread_local v1::ClientMessage parsed;
  if (!wire::parse(message, parsed)) return malformed("a message is not a ClientMessage");
  if (message.size() > longest_unchecked) parsed.DiscardUnknownFields();
  switch (parsed.kind_case()) {
    case v1::ClientMessage::kHello: return malformed("it sent a second Hello");
    case v1::ClientMessage::KIND_NOT_SET:
      return malformed("a message holds nothing that this server knows");
    case v1::ClientMessage::kLeave: leaving_ = true; break;
    case v1::ClientMessage::kMapRequest: map_wanted_ = parsed.map_request().offset(); break;
    case v1::ClientMessage::kPing:
      ping_ = parsed.ping().token();
      if (const Tick tick = wire::tick_of(parsed.ping().acknowledged()); sent.has_sent(tick))
        acknowledged_ = std::max(acknowledged_, tick);
      break;
    case v1::ClientMessage::kInput: take(*parsed.mutable_input(), now, sent);
  }
  return std::nullopt;
}

void ClientConnection::open_lane() {
  if (auto datagrams = transport_->open_lane()) lane_.emplace(std::move(datagrams));
}

std::optional<Disconnection> ClientConnection::receive_datagrams(const SendTimes& sent) {
  if (!lane_) return std::nullopt;
  static thread_local Inbox inbox;
  Lane& lane = *lane_;
  lane.transport().collect(inbox);
  return inbox.find_first([&](std::string_view content, Instant time, bool moved) {
    return take_datagram(lane, content, time, moved, sent);
  });
}

std::optional<Disconnection> ClientConnection::take_datagram(Lane& lane, std::string_view content,
                                                             Instant time, bool moved,
                                                             const SendTimes& sent) {
  using enum wire::RawField::Kind;
  static thread_local std::vector<std::string_view> inputs;
  static thread_local v1::Input input;
  const auto unreadable = [] { return malformed("a datagram is not a ClientDatagram"); };
  std::uint64_t challenge = 0;
  std::uint64_t serial = 0;
  inputs.clear();
  wire::Reader reader(content);
  for (wire::RawField field; reader.next(field);) {
    if (field.is(v1::ClientDatagram::kChallengeFieldNumber, fixed64)) challenge = field.number;
    if (field.is(v1::ClientDatagram::kSerialFieldNumber, varint)) serial = field.number;
    if (field.is(v1::ClientDatagram::kInputsFieldNumber, bytes) &&
        !is_numbered_up_to(last_received_, field.bytes))
      inputs.push_back(field.bytes);
  }
  if (reader.broken()) return unreadable();
  silence_ = {};
  lane.take(challenge, serial, moved);
  bool paid = false;
  for (const std::string_view encoded : inputs) {
    if (!wire::parse(encoded, input)) return unreadable();
    // One that comes after a gap waits for the stream, and will be sent again.
    if (input.sequence() != last_received_ + 1) continue;
    if (!message_rate_.spend()) return flooding();
    paid = true;
    if (encoded.size() > longest_unchecked) input.DiscardUnknownFields();
    take(input, time, sent);
  }
  return paid || message_rate_.spend() ? std::nullopt : std::optional(flooding());
}

void ClientConnection::take(v1::Input& input, Instant now, const SendTimes& sent) {
  if (input.sequence() <= last_received_) {
    replays_ += lane_ ? 0 : 1;  // A client that leaves its lane repeats what it is unsure of.
    return;
  }
  last_received_ = input.sequence();
  predicts_ |= input.stride() || input.has_claim();

  // A ping can overtake inputs, so its acknowledgement says nothing of theirs.
  const Tick acknowledged = wire::tick_of(input.acknowledged());
  if (acknowledged > known_to_inputs_ && sent.has_sent(acknowledged)) {
    known_to_inputs_ = acknowledged;
    if (const auto time = sent.of(acknowledged)) {
      acknowledged_ = std::max(acknowledged_, acknowledged);
      round_trip_.add(now - *time);
    }
  }
  inputs_.push(input, now,
               std::chrono::ceil<Duration>(now - sent.of(known_to_inputs_).value_or(now)));
}

std::optional<Disconnection> ClientConnection::check(std::chrono::nanoseconds elapsed,
                                                     const Limits& limits, std::size_t spare) {
  if (transport_->backlog() > limits.max_backlog + spare) {
    return Disconnection{
        v1::Farewell::REASON_NOT_READING,
        fmt::format("it left more than {} bytes unread (--max-backlog)", limits.max_backlog), true};
  }
  if (lane_) lane_->check(elapsed, round_trip());
  silence_ += elapsed;
  if (silence_ <= limits.idle_timeout) return std::nullopt;
  return Disconnection{
      v1::Farewell::REASON_SILENT,
      fmt::format("it sent nothing for {} (--idle-timeout)", format_duration(limits.idle_timeout)),
      true};
}

bool ClientConnection::send(std::string& messages, std::string_view update) {
  const bool by_stream = !lane_ || !lane_->send(update);
  if (by_stream) wire::append_frame(messages, v1::ServerMessage::kUpdateFieldNumber, update);
  if (const auto token = std::exchange(ping_, std::nullopt)) {
    v1::ServerMessage message;
    message.mutable_pong()->set_token(*token);
    message.mutable_pong()->set_slowest_tick_us(
        static_cast<std::uint64_t>(std::exchange(slowest_tick_, {}).count() / 1000));
    wire::append_frame(messages, message);
  }
  return by_stream;
}

void ClientConnection::send_map_piece(std::string& messages, const Map* map) {
  // A client that does not read gets no more.
  if (!map_wanted_ || transport_->backlog() > wire::map_piece_size) return;
  const std::uint32_t offset = *map_wanted_;
  map_wanted_.reset();
  const std::string_view bytes = map != nullptr ? map->bytes() : std::string_view();
  v1::ServerMessage message;
  v1::MapPiece& piece = *message.mutable_map_piece();
  piece.set_offset(offset);
  if (offset < bytes.size() && map_bytes_sent_ < 2 * bytes.size())
    piece.set_data(std::string(bytes.substr(offset, wire::map_piece_size)));
  map_bytes_sent_ += piece.data().size();
  wire::append_frame(messages, message);
}

void ClientConnection::give_notice(std::string& messages, Duration stops_in) {
  if (std::exchange(has_notice_, true)) return;
  v1::ServerMessage message;
  message.mutable_notice()->set_stops_in_ms(static_cast<std::uint64_t>(stops_in.count()));
  wire::append_frame(messages, message);
}

}  // namespace riposte
