#include "riposte/client/session.hpp"

#include <algorithm>
#include <unordered_map>

#include "common/assert.hpp"
#include "common/match.hpp"
#include "decode_game.hpp"
#include "playback.hpp"
#include "predictor.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/events.hpp"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"
#include "wire/hazards.hpp"
#include "wire/kit.hpp"
#include "wire/snapshot.hpp"

namespace riposte::client {
namespace {

void encode(const CastOrder& order, v1::Cast& out) {
  out.set_skill(wire::number(order.skill));
  match(
      order.aim, [](std::monostate) {}, [&](Angle yaw) { out.set_yaw(yaw.count); },
      [&](Position point) { wire::encode(point, *out.mutable_point()); },
      [&](EntityId unit) { out.set_unit(wire::number(unit)); });
}

void encode(const Input& input, v1::Input& out) {
  match(
      input.walk, [](std::monostate) {}, [&](Angle yaw) { out.set_walk(yaw.count); },
      [&](Stand) { out.mutable_stand(); },
      [&](const Waypoints& waypoints) {
        v1::Input::Route& route = *out.mutable_route();
        for (const GroundPoint point : waypoints) wire::encode(point, *route.add_waypoints());
      },
      [&](EntityId unit) { out.set_attack(wire::number(unit)); },
      [&](Pose pose) { wire::encode(pose, *out.mutable_claim()); });
  if (input.hits) {
    out.mutable_hits()->set_cast(input.hits->cast);
    for (const EntityId target : input.hits->targets)
      out.mutable_hits()->add_targets(wire::number(target));
  }
  out.set_cancel(input.cancel);
  if (input.face) out.set_face(input.face->count);
  if (input.guard) out.set_guard(*input.guard);
  if (input.cast) encode(*input.cast, *out.mutable_cast());
}

template <class Handler, class... Arguments>
void call(const Handler& handler, const Arguments&... arguments) {
  if (handler) handler(arguments...);
}

}  // namespace

class Session::State {
 public:
  State(Join join, Handlers handlers) : join_(std::move(join)), handlers_(std::move(handlers)) {}

 private:
  friend class Session;

  void send(const v1::ClientMessage& message) {
    std::string bytes;
    wire::append_frame(bytes, message);
    quiet_for_ = {};
    call(sender_, bytes);
  }

  std::uint64_t send(const Input& input, bool stride) {
    v1::ClientMessage message;
    v1::Input& out = *message.mutable_input();
    encode(input, out);
    out.set_sequence(++sequence_);
    out.set_acknowledged(wire::number(tick_));
    out.set_stride(stride);
    if (stride && input.cast) wire::encode(playback_.shown(), *out.mutable_cast()->mutable_shown());
    if (stride && input.hits) wire::encode(playback_.shown(), *out.mutable_hits()->mutable_shown());
    if (stride && predictor_) {
      predictor_->add(sequence_, input);
      if (predictor_->claims()) wire::encode(predictor_->pose(), *out.mutable_claim());
    }
    send(message);
    return sequence_;
  }

  void end(Ending ending) {
    if (ending_) return;
    sender_ = nullptr;
    call(handlers_.on_end, ending_.emplace(std::move(ending)));
  }

  void take(std::string_view bytes) {
    if (!wire::parse(bytes, message_)) {
      end({"protocol", "a message is not a ServerMessage; is this a Riposte server's game port?"});
    } else if (message_.has_welcome()) {
      take(message_.welcome());
    } else if (message_.has_update()) {
      take(message_.update());
    } else if (message_.has_farewell()) {
      end({wire::name_of(message_.farewell().reason()), message_.farewell().detail()});
    }
  }

  void take(const v1::Welcome& welcome) {
    game_ = decode_game(welcome.game());
    id_ = EntityId{welcome.entity()};
    ping_after_ = Tick(std::int64_t{welcome.idle_timeout_ms()} * game_.tick_rate / 4000);
    if (game_.tick_rate < 1 || game_.tick_rate > max_tick_rate) {
      end({"protocol", "the game has no usable tick rate"});
      return;
    }
    playback_.start(game_.interpolation_delay.count() * game_.tick_rate * parts_of_tick / 1000);
    predictor_.emplace(game_, ground_.emplace(game_.bounds, game_.walls, game_.tick_rate));
  }

  void take(const v1::Update& update) {
    const bool first = tick_ == Tick{};
    if (id_ == EntityId::none || !fits_game(update) || !apply(update.snapshot())) {
      end({"protocol", "an update does not follow from the one before it"});
      return;
    }
    tick_ = wire::tick_of(update.tick());
    playback_.push(tick_, next_view_);
    if (const EntityView* self = find_in(playback_.latest(), id_); self != nullptr && predictor_) {
      gait_ = update.has_gait()
                  ? wire::decode(update.gait())
                  : Gait{.speed = game_[self->archetype].speed, .displaced = self->placed};
      predictor_->reconcile(*self, gait_, update.last_input());
    }
    if (update.has_kit()) kit_ = wire::decode(update.kit());
    if (first) call(handlers_.on_join);
    for (const v1::Event& message : update.events()) {
      if (const auto event = wire::decode(message)) call(handlers_.on_event, *event);
    }
    call(handlers_.on_tick);
    quiet_for_ += Tick{1};
    if (quiet_for_ > ping_after_) {
      v1::ClientMessage ping;
      ping.mutable_ping();
      send(ping);
    }
  }

  [[nodiscard]] bool fits_game(const v1::Update& update) const {
    return std::ranges::all_of(
               update.snapshot().entered(),
               [&](const auto& entity) { return entity.archetype() < game_.archetypes.size(); }) &&
           std::ranges::all_of(update.kit().skills(), [&](const auto& skill) {
             return skill.skill() < game_.skills.size();
           });
  }

  bool apply(const v1::Snapshot& snapshot) {
    if (wire::tick_of(snapshot.baseline()) != tick_ ||
        !wire::apply_changes(playback_.latest(), snapshot, next_view_))
      return false;

    for (const std::uint64_t left : snapshot.left()) names_.erase(EntityId{left});
    for (const v1::Entity& entity : snapshot.entered())
      names_[EntityId{entity.condition().entity()}] = entity.name();
    return wire::apply_hazards(snapshot, hazards_);
  }

  Join join_;
  Handlers handlers_;
  Sender sender_;
  wire::Deframer deframer_{wire::max_server_message};
  v1::ServerMessage message_;
  std::uint64_t bytes_received_ = 0;
  std::uint64_t sequence_ = 0;
  Tick quiet_for_;
  Tick ping_after_;
  std::optional<Ending> ending_;

  GameInfo game_;
  EntityId id_ = EntityId::none;
  Tick tick_;
  Playback playback_;
  std::optional<Ground> ground_;
  std::optional<Predictor> predictor_;
  std::vector<EntityView> next_view_;
  std::vector<HazardView> hazards_;
  Kit kit_;
  Gait gait_;
  std::unordered_map<EntityId, std::string> names_;
};

Session::Session(Join join, Handlers handlers)
    : state_(std::make_unique<State>(std::move(join), std::move(handlers))) {}
Session::~Session() = default;

void Session::open(Sender sender) {
  *state_ = State(std::move(state_->join_), std::move(state_->handlers_));
  v1::ClientMessage message;
  v1::Hello& hello = *message.mutable_hello();
  hello.set_protocol_version(wire::protocol_version);
  hello.set_name(state_->join_.name);
  hello.set_room(state_->join_.room);
  hello.set_team(state_->join_.team);
  hello.set_archetype(state_->join_.archetype);
  state_->sender_ = std::move(sender);
  state_->send(message);
}

void Session::receive(std::string_view bytes) {
  state_->bytes_received_ += bytes.size();
  state_->deframer_.feed(bytes);
  while (!state_->ending_) {
    const auto message = state_->deframer_.next();
    if (!message) break;
    state_->take(*message);
  }
  if (state_->deframer_.oversized())
    end({"protocol", "a message is longer than the limit of 64 MiB"});
}

void Session::end(Ending ending) { state_->end(std::move(ending)); }

std::uint64_t Session::send(const Input& input) {
  return joined() ? state_->send(input, false) : 0;
}
std::uint64_t Session::stride(const Input& input) {
  return joined() ? state_->send(input, true) : 0;
}

void Session::advance() {
  if (joined()) state_->playback_.advance();
}

Moment Session::shown() const { return state_->playback_.shown(); }
std::optional<Pose> Session::pose_at(EntityId id, Moment moment) const {
  return state_->playback_.pose_at(id, moment);
}
const Gait& Session::gait() const { return state_->gait_; }
Pose Session::predicted() const {
  const std::optional<Predictor>& predictor = state_->predictor_;
  return predictor ? predictor->pose() : Pose{};
}

const Ground& Session::ground() const {
  const std::optional<Ground>& ground = state_->ground_;
  RIPOSTE_ASSERT(ground);
  return *ground;
}

bool Session::joined() const { return state_->tick_ != Tick{} && !state_->ending_; }
const std::optional<Ending>& Session::ending() const { return state_->ending_; }
const GameInfo& Session::game() const { return state_->game_; }
Tick Session::tick() const { return state_->tick_; }
EntityId Session::id() const { return state_->id_; }
std::span<const EntityView> Session::entities() const { return state_->playback_.latest(); }
std::span<const HazardView> Session::hazards() const { return state_->hazards_; }
const Kit& Session::kit() const { return state_->kit_; }
std::uint64_t Session::bytes_received() const { return state_->bytes_received_; }

const EntityView* Session::find(EntityId id) const { return find_in(entities(), id); }

std::string_view Session::name_of(EntityId id) const {
  const auto found = state_->names_.find(id);
  return found == state_->names_.end() ? std::string_view() : found->second;
}

}  // namespace riposte::client
