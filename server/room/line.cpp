#include "room/line.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "wire/geometry.hpp"

namespace riposte {

std::optional<Dismissal> Line::receive(std::string_view bytes, Instant now, const SendTimes& sent) {
  deframer_.feed(bytes);
  while (const auto message = leaving_ ? std::nullopt : deframer_.next()) {
    if (auto dismissal = take(*message, now, sent)) return dismissal;
  }
  return deframer_.oversized() ? std::optional(oversized()) : std::nullopt;
}

std::optional<Dismissal> Line::take(std::string_view message, Instant now, const SendTimes& sent) {
  if (!allowance_.spend()) {
    return Dismissal{
        v1::Farewell::REASON_FLOODING,
        fmt::format("it sent more than the limit of {} messages a second", max_messages_a_second)};
  }
  static thread_local v1::ClientMessage parsed;
  if (!wire::parse(message, parsed)) return malformed("a message is not a ClientMessage");
  silence_ = {};
  switch (parsed.kind_case()) {
    case v1::ClientMessage::kHello: return malformed("it sent a second Hello");
    case v1::ClientMessage::KIND_NOT_SET:
      return malformed("a message holds nothing that this server knows");
    case v1::ClientMessage::kLeave: leaving_ = true; break;
    case v1::ClientMessage::kPing:
      ping_ = parsed.ping().token();
      if (const Tick tick = wire::tick_of(parsed.ping().acknowledged()); sent.has_sent(tick))
        acknowledged_ = std::max(acknowledged_, tick);
      break;
    case v1::ClientMessage::kInput:
      parsed.mutable_input()->DiscardUnknownFields();
      take(parsed.input(), now, sent);
  }
  return std::nullopt;
}

void Line::take(const v1::Input& input, Instant now, const SendTimes& sent) {
  if (input.sequence() <= last_received_) {
    ++replays_;
    return;
  }
  last_received_ = input.sequence();
  predicts_ |= input.stride() || input.has_claim();
  inputs_.push(input, now);
  const Tick acknowledged = wire::tick_of(input.acknowledged());
  if (const auto time = acknowledged > acknowledged_ ? sent.of(acknowledged) : std::nullopt) {
    acknowledged_ = acknowledged;
    round_trip_.add(now - *time);
  }
}

std::optional<Dismissal> Line::check(std::chrono::nanoseconds elapsed, const Limits& limits,
                                     std::size_t spare) {
  if (link_->backlog() > limits.max_backlog + spare) {
    return Dismissal{
        v1::Farewell::REASON_NOT_READING,
        fmt::format("it left more than {} bytes unread (--max-backlog)", limits.max_backlog), true};
  }
  silence_ += elapsed;
  if (silence_ <= limits.idle_timeout) return std::nullopt;
  return Dismissal{
      v1::Farewell::REASON_SILENT,
      fmt::format("it sent nothing for {} (--idle-timeout)", format_duration(limits.idle_timeout)),
      true};
}

void Line::send(std::string& bytes) {
  if (const auto token = std::exchange(ping_, std::nullopt)) {
    v1::ServerMessage message;
    message.mutable_pong()->set_token(*token);
    wire::append_frame(bytes, message);
  }
  link_->send(bytes);
}

}  // namespace riposte
