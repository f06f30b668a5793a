#include "bench/player.hpp"

#include <sys/socket.h>

#include "base/random.hpp"
#include "wire/geometry.hpp"

namespace riposte::bench {
namespace {

/// A message that takes nothing from the heap. A thread can have one at a time.
template <class Message>
struct Fleeting {
  static std::vector<char>& memory() {
    static thread_local std::vector<char> bytes(std::size_t{1} << 20U);
    return bytes;
  }

  google::protobuf::Arena arena{memory().data(), memory().size()};
  Message& message = *google::protobuf::Arena::CreateMessage<Message>(&arena);
};

}  // namespace

Player::Player(std::uint16_t port, const std::string& room, bool udp, Counts& counts)
    : counts_(counts), stream_(SOCK_STREAM, port) {
  if (udp) datagrams_.emplace(SOCK_DGRAM, port);
  static int players = 0;
  v1::ClientMessage message;
  message.mutable_hello()->set_protocol_version(wire::protocol_version);
  message.mutable_hello()->set_name("bot-" + std::to_string(players++ % 1000));
  message.mutable_hello()->set_room(room);
  message.mutable_hello()->set_lane(udp);
  send(message);
}

void Player::send(const Socket& socket, std::string_view bytes) {
  counts_.sent += static_cast<double>(bytes.size());
  socket.send(bytes);
}

void Player::send(const v1::ClientMessage& message) {
  std::string frame;
  wire::append_frame(frame, message);
  send(stream_, frame);
}

void Player::stride(Angle heading, std::optional<SkillId> cast) {
  if (!joined()) return;
  v1::ClientMessage message;
  v1::Input& input = *message.mutable_input();
  input.set_sequence(++sequence_);
  input.set_acknowledged(tick);
  input.set_stride(true);
  input.set_walk(heading.count);
  input.set_face(heading.count);
  if (cast) {
    ++cast_counts.casts;
    input.mutable_cast()->set_skill(wire::number(*cast));
    input.mutable_cast()->mutable_shown()->set_tick(tick - std::min<std::uint64_t>(tick, 3));
    input.mutable_cast()->mutable_shown()->set_fraction(parts_of_tick / 2);
  }
  if (lane_) {
    lane_->send(input);
  } else {
    send(message);
  }
}

void Player::read() {
  if (!on_lane_ || sequence_ % 4 == 0) read_stream();
  if (lane_) read_lane();
}

void Player::read_stream() {
  const std::string_view bytes = stream_.receive();
  counts_.received += static_cast<double>(bytes.size());
  deframer_.feed(bytes);
  while (const auto frame = deframer_.next()) {
    const Fleeting<v1::ServerMessage> parsed;
    if (!wire::parse(*frame, parsed.message) || parsed.message.has_farewell())
      throw std::runtime_error("a client was dropped: " + parsed.message.farewell().detail());
    if (parsed.message.has_welcome()) take(parsed.message.welcome());
    if (parsed.message.has_update()) take(parsed.message.update());
  }
}

void Player::read_lane() {
  for (std::string_view bytes; datagrams_ && !(bytes = datagrams_->receive()).empty();) {
    counts_.received += static_cast<double>(bytes.size());
    ++counts_.datagrams;
    const Fleeting<v1::ServerDatagram> opened;
    if (lane_->receive(bytes, opened.message)) take(opened.message.update());
  }
}

void Player::take(const v1::Welcome& welcome) {
  entity_ = welcome.entity();
  if (!datagrams_) return;
  const auto sender = [this](const Socket& socket) {
    return [this, &socket](std::string_view bytes) { send(socket, bytes); };
  };
  lane_ = std::make_unique<client::Lane>(welcome.lane(),
                                         client::Carrier{sender(stream_), sender(*datagrams_)});
}

void Player::take(const v1::Update& update) {
  if (update.serial() <= serial_) return;
  serial_ = update.serial();
  tick = update.tick();
  const v1::Snapshot& snapshot = update.snapshot();
  for (const v1::Entity& entered : snapshot.entered()) {
    if (entered.condition().entity() == entity_) spawned_at = wire::decode(entered.pose()).at;
  }
  counts_.seen += table_sizes_.at(serial_ % table_sizes_.size()) =
      table_sizes_.at(snapshot.baseline() % table_sizes_.size()) + snapshot.entered_size() -
      snapshot.left_size();
  ++counts_.updates;
  for (const v1::Update::Missed& missed : update.missed()) {
    if (missed.parcel() > parcel_) count_hits(missed.events());
    parcel_ = std::max(parcel_, missed.parcel());
  }
  count_hits(update.events());
  parcel_ = std::max(parcel_, update.parcel());
  if (!lane_) return;
  on_lane_ = update.lane_open();
  lane_->follow(update);
  lane_->acknowledge();
}

void Player::count_hits(const google::protobuf::RepeatedPtrField<v1::Event>& events) {
  for (const v1::Event& event : events) {
    counts_.hits += event.has_hit() ? 1 : 0;
    cast_counts.started += event.cast_started().cast().caster() == entity_ ? 1U : 0U;
    const v1::Hit& hit = event.hit();
    const std::uint64_t mark =
        scramble((hit.cast().caster() << 40U) ^ (hit.victim() << 20U) ^ hit.cast().sequence());
    if (hit.victim() == entity_) cast_counts.balance -= mark;
    if (hit.cast().caster() != entity_) continue;
    ++cast_counts.dealt;
    cast_counts.balance += mark;
  }
}

}  // namespace riposte::bench
