#include "client_sim/cheater.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "client_sim/geometry.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/framing.hpp"

namespace riposte::sim {
namespace {

constexpr std::array cheat_names{"speed",        "teleport", "reach", "cooldown", "backtrack",
                                 "through_wall", "replay",   "fly",   "tunnel"};
constexpr std::size_t flat_cheats = 7;
/// It cheats for the first second of each turn. The rest lets its queue drain and its answers come.
constexpr int seconds_per_turn = 4;
/// Flying and tunnelling take longer.
constexpr int seconds_off_the_ground = 3;

// The tolerances, as the manual gives them.
constexpr double speed_leeway = 1.03;
constexpr double least_burst_seconds = 0.5;
constexpr Duration max_queueing{150};

/// The height at which the server looks for the map in a claim's way, as the manual gives it.
Length chest_of(const EntityView& self, const client::GameInfo& game) {
  const std::vector<client::ColliderInfo>& colliders = game[self.archetype].colliders;
  const auto* body =
      colliders.empty() ? nullptr : std::get_if<Cylinder>(&colliders.front().body.shape);
  return body != nullptr && game.map ? std::max(Length(body->height.count / 2), 0.6_m) : 0.9_m;
}

bool passes_a_wall(Position from, Position to, Length chest, const Ground& ground) {
  const auto cut = [&](Position a, Position b) {
    return a != b && ground.shields({a.x, a.y + chest, a.z}, {Cylinder{{}, chest + chest}, b});
  };
  // Within a tick, it can go up and then over an edge.
  const Position corner =
      from.y < to.y ? Position{from.x, to.y, from.z} : Position{to.x, from.y, to.z};
  return cut(from, to) && (cut(from, corner) || cut(corner, to));
}

}  // namespace

Cheater::Cheater(client::Join join, std::size_t first, Tally& tally, MapCache& maps)
    : tally_(&tally),
      maps_(&maps),
      session_(without_fetching(std::move(join)),
               {.on_event = [this](const Event& event, Tick tick) { observe(event, tick); },
                .on_tick =
                    [this] {
                      maps_->serve(session_, map_lease_);
                      check_travel();
                    },
                .on_end =
                    [this](const client::Ending& ending) {
                      map_lease_.reset();
                      if (ending.reason == "cheating") {
                        ++tally_->cheaters_kicked;
                      } else if (!match_is_over_ || ending.reason != "room_closed") {
                        tally_->fail(ending.reason, ending.detail);
                      }
                    }}),
      next_(first) {}

void Cheater::open(client::Carrier carrier) {
  sender_ = std::move(carrier.stream);
  session_.open({[this](std::string_view bytes) { forward(bytes); }});
}

void Cheater::forward(std::string_view bytes) {
  last_sent_ = bytes;
  wire::Deframer deframer(wire::max_client_message);
  deframer.feed(bytes);
  v1::ClientMessage message;
  if (std::exchange(backdates_, false) && wire::parse(deframer.next().value_or(""), message)) {
    v1::Moment& shown = *message.mutable_input()->mutable_cast()->mutable_shown();
    shown.set_tick(shown.tick() -
                   std::min<std::uint64_t>(shown.tick(),
                                           static_cast<std::uint64_t>(session_.game().tick_rate)));
    last_sent_.clear();
    wire::append_frame(last_sent_, message);
  }
  sender_(last_sent_);
}

void Cheater::act() {
  const EntityView* self = session_.joined() ? session_.find(session_.id()) : nullptr;
  if (self == nullptr) return;
  session_.advance();
  const std::int64_t rate = session_.game().tick_rate;
  const Tick age(turn_.count % (seconds_per_turn * rate));
  // A turn waits for it to be alive, or one that dies often would try nothing.
  const bool waits = age == Tick{} && self->health == Health{};
  turn_ += Tick{waits ? 0 : 1};
  tally_->client_microseconds += static_cast<std::uint64_t>(1'000'000 / rate);
  const std::uint64_t received = session_.bytes_received();
  tally_->bytes += received - std::exchange(bytes_counted_, received);
  if (age == Tick{} && !waits) {
    const std::size_t kinds = session_.game().gravity > Speed{} ? cheat_names.size() : flat_cheats;
    cheat_ = static_cast<Cheat>(next_++ % kinds);
    height_cheat_.reset();
  }
  const std::int64_t seconds = cheat_ >= Cheat::fly ? seconds_off_the_ground : 1;
  if (age.count < seconds * rate && self->health > Health{} && attempt(cheat_, *self, age)) {
    ++tally_->cheats[cheat_names.at(static_cast<std::size_t>(cheat_))].sent;
  } else {
    session_.send({});  // So that the server knows its round trip.
  }
}

bool Cheater::attempt(Cheat cheat, const EntityView& self, Tick age) {
  const Angle inward = bearing(self.pose.at, {}) + 30_deg;
  const bool now_and_then = age.count % std::max(session_.game().tick_rate / 2, 1) == 0;
  switch (cheat) {
    case Cheat::speed:
      for (int i = 0; i < 3; ++i) session_.stride({.walk = inward});
      return true;
    case Cheat::teleport:
      if (age == Tick{}) claim(ahead(self.pose.at, inward, 12_m));
      return age == Tick{};
    case Cheat::through_wall: return cross_wall(self);
    case Cheat::fly:
    case Cheat::tunnel: return defy_gravity(self, age);
    case Cheat::cooldown: return cast(cheat, self);
    case Cheat::reach:
    case Cheat::backtrack:
    case Cheat::replay: break;
  }
  return now_and_then && cast(cheat, self);
}

void Cheater::claim(Position at) { session_.send({.walk = Pose{at}}); }

bool Cheater::defy_gravity(const EntityView& self, Tick age) {
  const client::GameInfo& game = session_.game();
  const bool flies = cheat_ == Cheat::fly;
  if ((game.map_hash && !game.map) || (flies && game[self.archetype].flies)) return false;
  if (!height_cheat_) {
    height_cheat_.emplace(flies ? HeightCheat::Kind::fly : HeightCheat::Kind::tunnel,
                          next_ / cheat_names.size() % 2 == 1, session_, self);
  }
  claim(height_cheat_->claim(game, age));
  if (game[self.archetype].movement == Movement::simulated)
    session_.stride({.jump = flies, .dive = !flies});
  return true;
}

bool Cheater::cross_wall(const EntityView& self) {
  std::optional<Position> nearest;
  for (const Wall& wall : session_.game().walls) {
    const GroundPoint a = wall.points.front();
    const GroundPoint b = wall.points[std::min<std::size_t>(1, wall.points.size() - 1)];
    const Position middle{a.x + Length((b.x - a.x).count / 2), self.pose.at.y,
                          a.z + Length((b.z - a.z).count / 2)};
    if (!nearest || distance(self.pose.at, middle) < distance(self.pose.at, *nearest))
      nearest = middle;
  }
  if (!nearest) return false;
  const Angle toward = bearing(self.pose.at, *nearest);
  if (distance(self.pose.at, *nearest) > 2500) {
    session_.stride({.walk = toward});
    return false;
  }
  claim(ahead(*nearest, toward, 1_m));
  return true;
}

bool Cheater::cast(Cheat cheat, const EntityView& self) {
  const auto fits = [&](const SkillView& view) {
    const client::SkillInfo& skill = session_.game()[view.skill];
    if (view.rank == 0 || skill.aim == Aim::unit) return false;
    if (cheat == Cheat::cooldown) return skill.cooldown > Tick{};
    return view.ready == Tick{} && (cheat != Cheat::reach || skill.aim == Aim::point);
  };
  const auto chosen = std::ranges::find_if(session_.kit().skills, fits);
  if (chosen == session_.kit().skills.end()) return false;
  const client::SkillInfo& skill = session_.game()[chosen->skill];
  AimedAt aim;
  if (skill.aim == Aim::point)
    aim = ahead(self.pose.at, self.pose.yaw,
                cheat == Cheat::reach ? skill.range + skill.range + 5_m : skill.min_range);
  backdates_ = cheat == Cheat::backtrack;
  attempts_[session_.stride({.cast = {{chosen->skill, aim}}})] = {cheat, chosen->ready};
  if (attempts_.size() > 1024) attempts_.erase(attempts_.begin());
  if (cheat == Cheat::replay) sender_(last_sent_);
  return true;
}

void Cheater::observe(const Event& event, Tick tick) {
  match_is_over_ |= std::holds_alternative<MatchEnded>(event);
  if (std::holds_alternative<Flagged>(event)) ++tally_->cheaters_flagged;
  const auto* started = std::get_if<CastStarted>(&event);
  const auto* refused = std::get_if<CastRefused>(&event);
  if (started == nullptr && refused == nullptr) return;
  const CastId& id = started != nullptr ? started->cast : refused->cast;
  const auto found = attempts_.find(id.sequence);
  if (id.caster != session_.id() || found == attempts_.end()) return;
  if (++found->second.answers > 1) landed(Cheat::replay);
  if (started == nullptr) return;

  const client::GameInfo& game = session_.game();
  const std::int64_t lag =
      ((tick - started->used.tick).count * parts_of_tick) - started->used.fraction;
  const Duration most = game.max_rewind + game.interpolation_delay + max_queueing;
  if ((lag - 1) * 1000 > most.count() * game.tick_rate * parts_of_tick) landed(Cheat::backtrack);
  if (found->second.cheat == Cheat::reach) landed(Cheat::reach);
  if (tick < found->second.ready) landed(Cheat::cooldown);
}

void Cheater::check_travel() {
  const EntityView* self = session_.find(session_.id());
  if (self == nullptr) return;
  if (height_cheat_ && height_cheat_->has_succeeded(session_, *self)) landed(cheat_);
  const client::GameInfo& game = session_.game();
  const double speed =
      std::max(session_.gait().speed, game[self->archetype].speed).count * speed_leeway;
  const double burst = speed * (std::max(std::chrono::duration<double>(game.move_burst).count(),
                                         least_burst_seconds) +
                                (1.0 / game.tick_rate));
  const auto from = std::exchange(last_place_, self->pose.at);
  const Tick since = std::exchange(last_tick_, session_.tick());
  // A push, a dash and a respawn are the server's own doing, and a correction moves nothing.
  if (!from || session_.gait().displaced > since) {
    travel_left_ = from ? travel_left_ : burst;
    return;
  }
  const double step = speed / game.tick_rate;
  const auto skipped = static_cast<double>((last_tick_ - since).count - 1);
  travel_left_ =
      std::min(travel_left_ + step, burst) + (step * skipped) - distance(*from, self->pose.at);
  if (travel_left_ < 0) landed(cheat_ == Cheat::teleport ? Cheat::teleport : Cheat::speed);
  travel_left_ = std::max(travel_left_, 0.0);
  // Between updates that are ticks apart, it may have walked round a corner.
  if (skipped <= 0 && passes_a_wall(*from, self->pose.at, chest_of(*self, game), session_.ground()))
    landed(cheat_ == Cheat::tunnel ? Cheat::tunnel : Cheat::through_wall);
}

void Cheater::landed(Cheat cheat) {
  ++tally_->cheats[cheat_names.at(static_cast<std::size_t>(cheat))].landed;
}

}  // namespace riposte::sim
