#include "riposte/client/session.hpp"

#include <cmath>
#include <random>
#include <utility>

#include "inputs.hpp"
#include "lane.hpp"
#include "map_download.hpp"
#include "replica.hpp"
#include "scratch.hpp"
#include "wire/events.hpp"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"

namespace riposte::client {
namespace {

constexpr Duration first_back_off{50};
constexpr Duration longest_back_off{2000};
/// In a row, with no play between them.
constexpr int most_redirects = 8;
/// Beside a lane, only pongs show that the stream is alive.
constexpr std::int64_t longest_quiet_ms = 2500;
/// After a longer pause between two frames, the rest of the time is dropped.
constexpr double most_ticks_at_once = 5;

template <class Handler, class... Arguments>
void call(const Handler& handler, const Arguments&... arguments) {
  if (handler) handler(arguments...);
}

/// What stands before the first welcome.
std::unique_ptr<Replica> blank_replica() {
  v1::Welcome welcome;
  welcome.mutable_game()->set_tick_rate(1);
  return std::make_unique<Replica>(welcome);
}

}  // namespace

class Session::State {
 public:
  State(Join join, Handlers handlers) : join_(std::move(join)), handlers_(std::move(handlers)) {}

 private:
  friend class Session;

  enum class Phase : std::uint8_t { connecting, welcomed, playing, dropped };

  void send(const v1::ClientMessage& message) {
    std::string bytes;
    wire::append_frame(bytes, message);
    quiet_for_ = {};
    call(carrier_.stream, bytes);
  }

  std::uint64_t send(const Input& input, bool stride) {
    v1::ClientMessage message;
    v1::Input& out = *message.mutable_input();
    encode(input, out);
    out.set_sequence(++sequence_);
    out.set_acknowledged(wire::number(room_->tick));
    out.set_stride(stride);
    if (stride && input.cast)
      wire::encode(room_->playback.shown(), *out.mutable_cast()->mutable_shown());
    if (stride && input.hits)
      wire::encode(room_->playback.shown(), *out.mutable_hits()->mutable_shown());
    if (stride) {
      room_->predictor.add(sequence_, input);
      // An input has room for a `go_to` or a claim. The next claim makes up for this one.
      if (room_->predictor.claims() && !out.has_go_to())
        wire::encode(room_->predictor.pose(), *out.mutable_claim());
    }
    if (input.message) unconfirmed_.emplace_back(sequence_, *input.message);
    if (lane_) {
      lane_->send(out);
    } else {
      send(message);
    }
    return sequence_;
  }

  void say_hello() {
    v1::ClientMessage message;
    v1::Hello& hello = *message.mutable_hello();
    hello.set_protocol_version(wire::protocol_version);
    hello.set_room(room_name_);
    hello.set_lane(static_cast<bool>(carrier_.datagram));
    hello.add_features("ground");
    hello.add_features("shots");
    hello.add_features("abilities");
    if (ticket_.empty()) {
      hello.set_name(join_.name);
      hello.set_team(join_.team);
      hello.set_archetype(join_.archetype);
      hello.set_token(join_.token);
    } else {
      hello.set_ticket(ticket_);
      hello.set_received(parcel_);
    }
    send(message);
  }

  void hang_up() {
    carrier_ = {};
    lane_.reset();
  }

  void end(Ending ending) {
    if (ending_) return;
    hang_up();
    call(handlers_.on_end, ending_.emplace(std::move(ending)));
  }

  [[nodiscard]] bool can_resume() const {
    return !ending_ && !ticket_.empty() && away_for_ < join_.resume_for;
  }

  void drop(const Ending& why) {
    hang_up();
    if (std::exchange(phase_, Phase::dropped) == Phase::playing) call(handlers_.on_drop, why);
  }

  void take(std::string_view bytes) {
    const Scratch<v1::ServerMessage> message;
    if (!wire::parse(bytes, *message)) {
      end({"protocol", "a message is not a ServerMessage; is this a Riposte server's game port?"});
    } else if (message->has_welcome()) {
      take(message->welcome());
    } else if (message->has_update()) {
      take(message->update());
    } else if (message->has_pong()) {
      call(handlers_.on_pong, std::chrono::microseconds(message->pong().slowest_tick_us()));
    } else if (message->has_notice()) {
      call(handlers_.on_notice, Duration(message->notice().stops_in_ms()));
    } else if (message->has_farewell()) {
      take(message->farewell());
    } else if (message->has_map_piece()) {
      take(message->map_piece());
    } else if (message->has_moving()) {
      take(message->moving());
    }
  }

  /// The character is being handed off. No updates come until the farewell that says where to
  /// reconnect.
  void take(const v1::Moving& moving) {
    tell(moving.missed());
    lane_.reset();
    if (std::exchange(phase_, Phase::connecting) == Phase::playing)
      call(handlers_.on_drop, Ending{"moved", "its character is on its way to another room"});
  }

  void follow(const v1::Redirect& redirect) {
    room_name_ = redirect.room();
    if (!redirect.address().empty() || !redirect.web_address().empty())
      server_ = {redirect.address(), redirect.web_address()};
    redirected_ = true;
  }

  void take(const v1::Farewell& farewell) {
    tell(farewell.missed());
    const Ending ending{wire::name_of(farewell.reason()), farewell.detail()};
    // One who is turned away at the door has not reached its session, which may well live on.
    const bool at_door =
        phase_ == Phase::connecting && (farewell.reason() == v1::Farewell::REASON_FULL ||
                                        farewell.reason() == v1::Farewell::REASON_SHUTDOWN);
    if (farewell.has_redirect() && ++redirects_ <= most_redirects) follow(farewell.redirect());
    redirected_ |= farewell.reason() == v1::Farewell::REASON_PATCHED && farewell.resumable();
    if (redirected_ || (can_resume() && (farewell.resumable() || at_door))) {
      drop(ending);
    } else {
      end(ending);
    }
  }

  void take(const v1::Welcome& welcome) {
    const std::uint32_t tick_rate = welcome.game().tick_rate();
    if (tick_rate < 1 || tick_rate > max_tick_rate) {
      end({"protocol", "the game has no usable tick rate"});
      return;
    }
    room_ = std::make_unique<Replica>(welcome);
    ping_after_ = Tick(std::min<std::int64_t>(welcome.idle_timeout_ms() / 4, longest_quiet_ms) *
                       tick_rate / 1000);
    if (carrier_.datagram && Lane::usable(welcome.lane()))
      lane_ = std::make_unique<Lane>(welcome.lane(), carrier_);
    room_name_ = welcome.room();
    ticket_ = welcome.ticket();
    events_lost_ = welcome.events_lost();
    sequence_ = std::max(sequence_, welcome.last_input());
    phase_ = Phase::welcomed;
    download_.expect(welcome.game());
    follow_download();
  }

  void take(const v1::MapPiece& piece) {
    if (download_.wanted() != piece.offset()) return;
    if (auto problem = download_.add(piece.data())) {
      end({"protocol", std::move(*problem)});
      return;
    }
    follow_download();
    if (download_.map()) call(handlers_.on_map, download_.map());
  }

  void follow_download() {
    room_->set_map(download_.map());
    if (const auto offset = download_.wanted(); offset && join_.fetches_map) {
      v1::ClientMessage message;
      message.mutable_map_request()->set_offset(*offset);
      send(message);
    }
  }

  void take(const v1::Update& update) {
    const Tick passed = phase_ == Phase::playing
                            ? std::max(wire::tick_of(update.tick()) - room_->tick, Tick{1})
                            : Tick{1};
    if (phase_ == Phase::connecting || !room_->apply(update)) {
      end({"protocol", "an update does not follow from the one before it"});
      return;
    }
    while (!unconfirmed_.empty() && unconfirmed_.front().first <= update.last_input())
      unconfirmed_.pop_front();
    on_lane_ = update.lane_open();
    last_input_ = update.last_input();
    if (lane_) lane_->follow(update);
    if (std::exchange(phase_, Phase::playing) == Phase::welcomed) begin_playing();
    tell(update.missed());
    parcel_ = std::max(parcel_, update.parcel());
    tell(update.events(), room_->tick);
    call(handlers_.on_tick);
    if (lane_) lane_->acknowledge();

    quiet_for_ += passed;
    if (quiet_for_ > ping_after_) ping();
  }

  void ping() {
    v1::ClientMessage message;
    message.mutable_ping()->set_acknowledged(wire::number(room_->tick));
    send(message);
  }

  void begin_playing() {
    away_for_ = {};
    redirects_ = 0;
    for (auto& [sequence, data] : std::exchange(unconfirmed_, {}))
      send({.message = std::move(data)}, false);
    if (std::exchange(has_joined_, true)) {
      call(handlers_.on_resume, events_lost_);
    } else {
      call(handlers_.on_join);
    }
  }

  void tell(const google::protobuf::RepeatedPtrField<v1::Update::Missed>& parcels) {
    for (const v1::Update::Missed& missed : parcels) {
      if (missed.parcel() <= parcel_) continue;
      parcel_ = missed.parcel();
      tell(missed.events(), wire::tick_of(missed.tick()));
    }
  }

  void tell(const google::protobuf::RepeatedPtrField<v1::Event>& events, Tick tick) const {
    for (const v1::Event& message : events) {
      if (message.has_message()) call(handlers_.on_message, message.message());
      if (const auto event = wire::decode(message)) call(handlers_.on_event, *event, tick);
    }
  }

  Join join_;
  Handlers handlers_;
  Carrier carrier_;
  std::unique_ptr<Lane> lane_;
  bool on_lane_ = false;
  Phase phase_ = Phase::connecting;
  wire::Deframer deframer_{wire::max_server_message};
  std::uint64_t bytes_received_ = 0;
  std::uint64_t sequence_ = 0;
  std::uint64_t last_input_ = 0;
  double part_of_tick_ = 0;
  Tick quiet_for_;
  Tick ping_after_;
  std::optional<Ending> ending_;
  std::unique_ptr<Replica> room_ = blank_replica();
  MapDownload download_{join_.map};

  // What it needs to resume.
  bool has_joined_ = false;
  std::string room_name_ = join_.room;
  std::optional<ServerAddress> server_;
  int redirects_ = 0;
  bool redirected_ = false;  ///< After a redirect or a patch, it reconnects with no back-off.
  std::string ticket_;
  std::uint64_t parcel_ = 0;
  bool events_lost_ = false;
  Duration away_for_{};
  std::deque<std::pair<std::uint64_t, std::string>> unconfirmed_;  ///< Its messages, by input.
};

Session::Session(Join join, Handlers handlers)
    : state_(std::make_unique<State>(std::move(join), std::move(handlers))) {}

Session::~Session() = default;

void Session::open(Carrier carrier) {
  if (state_->ending_) return;
  state_->phase_ = State::Phase::connecting;
  state_->deframer_ = wire::Deframer(wire::max_server_message);
  state_->carrier_ = std::move(carrier);
  state_->say_hello();
}

void Session::receive(std::string_view bytes) {
  state_->bytes_received_ += bytes.size();
  state_->deframer_.feed(bytes);
  while (!state_->ending_ && state_->phase_ != State::Phase::dropped) {
    const auto message = state_->deframer_.next();
    if (!message) break;
    state_->take(*message);
  }
  if (state_->deframer_.oversized())
    state_->end({"protocol", "a message is longer than the limit of 64 MiB"});
}

void Session::receive_datagram(std::string_view datagram) {
  if (!state_->lane_) return;
  state_->bytes_received_ += datagram.size();
  const Scratch<v1::ServerDatagram> opened;
  if (state_->lane_->receive(datagram, *opened) && state_->room_->can_apply(opened->update()))
    state_->take(opened->update());
}

std::optional<Duration> Session::lose(Ending ending) {
  if (std::exchange(state_->redirected_, false) && !state_->ending_) return Duration{};
  if (!state_->can_resume()) {
    state_->end(std::move(ending));
    return std::nullopt;
  }
  state_->drop(ending);
  // At random, so that a room's players do not all come back at one moment.
  const Duration most = std::clamp(state_->away_for_, first_back_off, longest_back_off);
  std::random_device random;
  const Duration wait(std::uniform_int_distribution(most.count() / 2, most.count())(random));
  state_->away_for_ += ending.silence + wait;
  return wait;
}

void Session::leave() {
  if (state_->ending_) return;
  if (state_->lane_) state_->lane_->flush();
  v1::ClientMessage message;
  message.mutable_leave();
  state_->send(message);
  state_->hang_up();
  state_->ending_ = {"left", "it has left the room"};
}

std::uint64_t Session::send(const Input& input) {
  return joined() ? state_->send(input, false) : 0;
}

void Session::ping() {
  if (joined()) state_->ping();
}

std::uint64_t Session::last_input() const { return state_->last_input_; }

std::uint64_t Session::stride(const Input& input) {
  return joined() ? state_->send(input, input.summon == EntityId::none) : 0;
}

void Session::play(std::chrono::duration<double> elapsed, const std::function<Input()>& decide) {
  const double seconds = std::isfinite(elapsed.count()) ? std::max(elapsed.count(), 0.0) : 0;
  const double ticks = state_->part_of_tick_ + (seconds * game().tick_rate);
  state_->part_of_tick_ = std::fmod(ticks, 1);
  for (auto due = static_cast<int>(std::min(ticks, most_ticks_at_once)); due > 0 && joined();
       --due) {
    advance();
    stride(decide());
  }
}

std::optional<Pose> Session::displayed(EntityId id) const {
  const Replica& room = *state_->room_;
  const auto fraction = static_cast<std::uint8_t>(state_->part_of_tick_ * parts_of_tick);
  if (id == room.id) return between(room.predictor.before(), room.predictor.pose(), fraction);
  return room.playback.pose_at(id, room.playback.shown(fraction));
}

void Session::fetch_map() {
  state_->join_.fetches_map = true;
  state_->follow_download();
}

void Session::give_map(std::shared_ptr<const Map> map) {
  state_->download_.give(std::move(map));
  state_->room_->set_map(state_->download_.map());
}

void Session::advance() {
  if (joined()) state_->room_->playback.advance();
}

Moment Session::shown() const { return state_->room_->playback.shown(); }

std::optional<Pose> Session::pose_at(EntityId id, Moment moment) const {
  return state_->room_->playback.pose_at(id, moment);
}

const Gait& Session::gait() const { return state_->room_->gait; }
Pose Session::predicted() const { return state_->room_->predictor.pose(); }
const Ground& Session::ground() const { return state_->room_->ground; }
bool Session::joined() const { return state_->phase_ == State::Phase::playing && !state_->ending_; }
bool Session::paused() const { return state_->room_->paused; }
bool Session::on_lane() const { return joined() && state_->on_lane_; }
const std::optional<Ending>& Session::ending() const { return state_->ending_; }
std::optional<ServerAddress> Session::server() const { return state_->server_; }
const std::string& Session::room() const { return state_->room_name_; }
const GameInfo& Session::game() const { return state_->room_->game; }
Tick Session::tick() const { return state_->room_->tick; }
EntityId Session::id() const { return state_->room_->id; }
std::span<const EntityView> Session::entities() const { return state_->room_->playback.latest(); }
std::span<const HazardView> Session::hazards() const { return state_->room_->table().hazards; }
const Kit& Session::kit() const { return state_->room_->kit; }
std::uint64_t Session::bytes_received() const { return state_->bytes_received_; }
const EntityView* Session::find(EntityId id) const { return find_in(entities(), id); }

std::string_view Session::name_of(EntityId id) const {
  const auto found = state_->room_->names.find(id);
  return found == state_->room_->names.end() || find(id) == nullptr ? std::string_view()
                                                                    : found->second;
}

std::optional<std::string_view> Session::property(EntityId id, std::string_view name) const {
  const auto& all = state_->room_->table().properties;
  if (!all) return std::nullopt;
  const auto known = all->find(id);
  if (known == all->end()) return std::nullopt;
  const auto& values = known->second.values;
  const auto found = values.find(name);
  return found == values.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

Stance Session::stance_of(EntityId id) const {
  if (const auto& all = state_->room_->table().properties) {
    const auto known = all->find(id);
    const v1::Stance told = known != all->end() ? known->second.stance : v1::STANCE_UNSPECIFIED;
    if (v1::STANCE_HOSTILE <= told && told <= v1::STANCE_FRIENDLY)
      return static_cast<Stance>(told - 1);
  }
  const EntityView* self = find(this->id());
  const EntityView* other = find(id);
  const bool allied = self != nullptr && other != nullptr &&
                      (self == other || (self->team != TeamId::none && self->team == other->team));
  return allied ? Stance::friendly : Stance::hostile;
}

}  // namespace riposte::client
