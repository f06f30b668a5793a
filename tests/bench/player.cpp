#include "bench/player.hpp"

#include <sys/socket.h>

#include "base/random.hpp"
#include "wire/geometry.hpp"
#include "wire/reader.hpp"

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

wire::RawField first_field(std::string_view message) {
  wire::RawField first;
  wire::Reader(message).next(first);
  return first;
}

/// The caster and the sequence of a `CastId`.
std::pair<std::uint64_t, std::uint64_t> cast_in(std::string_view bytes) {
  std::pair<std::uint64_t, std::uint64_t> cast;
  wire::Reader reader(bytes);
  for (wire::RawField field; reader.next(field);) {
    if (field.field == v1::CastId::kCasterFieldNumber) cast.first = field.number;
    if (field.field == v1::CastId::kSequenceFieldNumber) cast.second = field.number;
  }
  return cast;
}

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
    if (const wire::RawField first = first_field(*frame);
        first.field == v1::ServerMessage::kUpdateFieldNumber) {
      take_update(first.bytes);
      continue;
    }
    const Fleeting<v1::ServerMessage> parsed;
    if (!wire::parse(*frame, parsed.message) || parsed.message.has_farewell())
      throw std::runtime_error("a client was dropped: " + parsed.message.farewell().detail());
    if (parsed.message.has_welcome()) take(parsed.message.welcome());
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

void Player::take_update(std::string_view bytes) {
  static thread_local std::string rest;
  rest.clear();
  wire::Reader reader(bytes);
  wire::RawField field;
  for (std::size_t start = 0; reader.next(field); start = reader.position()) {
    if (lane_ == nullptr && field.field == v1::Update::kEventsFieldNumber) {
      count(field.bytes);
    } else if (lane_ == nullptr && field.field == v1::Update::kMissedFieldNumber) {
      count_missed(field.bytes);
    } else {
      rest += bytes.substr(start, reader.position() - start);
    }
  }
  const Fleeting<v1::Update> parsed;
  if (reader.broken() || !wire::parse(rest, parsed.message))
    throw std::runtime_error("an update is malformed");
  take(parsed.message);
}

void Player::count_missed(std::string_view bytes) {
  wire::Reader reader(bytes);
  bool is_new = false;  // The server writes a parcel's number before its events.
  for (wire::RawField field; reader.next(field);) {
    if (field.field == v1::Update::Missed::kParcelFieldNumber) {
      is_new = field.number > parcel_;
      parcel_ = std::max(parcel_, field.number);
    }
    if (field.field == v1::Update::Missed::kEventsFieldNumber && is_new) count(field.bytes);
  }
}

void Player::count(std::string_view event) {
  const auto [field, kind, number, bytes] = first_field(event);
  if (field == v1::Event::kCastStartedFieldNumber)
    cast_counts.started += cast_in(first_field(bytes).bytes).first == entity_ ? 1U : 0U;
  if (field != v1::Event::kHitFieldNumber) return;
  wire::Reader hit(bytes);
  wire::RawField cast;
  wire::RawField victim;
  hit.next(cast);
  hit.next(victim);
  const auto [caster, sequence] = cast_in(cast.bytes);
  count_hit(caster, sequence, victim.field == v1::Hit::kVictimFieldNumber ? victim.number : 0);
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
    cast_counts.started += event.cast_started().cast().caster() == entity_ ? 1U : 0U;
    if (const v1::Hit& hit = event.hit(); event.has_hit())
      count_hit(hit.cast().caster(), hit.cast().sequence(), hit.victim());
  }
}

void Player::count_hit(std::uint64_t caster, std::uint64_t sequence, std::uint64_t victim) {
  ++counts_.hits;
  const std::uint64_t mark = scramble((caster << 40U) ^ (victim << 20U) ^ sequence);
  if (victim == entity_) cast_counts.balance -= mark;
  if (caster != entity_) return;
  ++cast_counts.dealt;
  cast_counts.balance += mark;
}

}  // namespace riposte::bench
