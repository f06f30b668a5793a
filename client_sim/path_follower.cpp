#include "client_sim/path_follower.hpp"

#include "client_sim/geometry.hpp"
#include "riposte/map_data.hpp"

namespace riposte::sim {
namespace {

constexpr std::int64_t seconds_for_a_path = 2;
constexpr Length flying_leeway{200};

/// It makes straight for a waypoint that it can see, and otherwise keeps to the floor.
void steer_flier(Position at, Position next, const client::Session& session, client::Input& input) {
  const bool in_view = !session.ground().shields(at, Body{.at = next});
  const bool keeps_low = !in_view && floor_under(*session.game().map, at).has_value();
  input.jump |= !keeps_low && at.y < next.y - flying_leeway;
  input.dive = !input.jump && (keeps_low || at.y > next.y + flying_leeway);
}

}  // namespace

client::Input PathFollower::ask(Position goal, Tick turn) {
  forget();
  asked_ = turn;
  return {.walk = client::Destination{goal}};
}

void PathFollower::take(const PathPlanned& planned) {
  if (!asked_) return;
  forget();
  waypoints_.assign(planned.waypoints.begin(), planned.waypoints.end());
  reaches_ = planned.reaches || planned.partial;
}

void PathFollower::forget() {
  asked_.reset();
  waypoints_.clear();
  nearest_.reset();
  reaches_ = true;
}

std::optional<client::Input> PathFollower::follow(const client::Session& session, Tick turn) {
  const int rate = session.game().tick_rate;
  if (asked_ && turn < *asked_ + Tick(seconds_for_a_path * rate)) return client::Input{};
  const Position at = session.predicted().at;
  const double stride = static_cast<double>(session.gait().speed.count) / rate;
  for (; !waypoints_.empty() && distance(at, waypoints_.front()) <= 0.6 * stride; nearest_.reset())
    waypoints_.pop_front();
  if (waypoints_.empty()) {
    asked_.reset();
    return std::nullopt;
  }

  const Position next = waypoints_.front();
  if (const double left = distance(at, next); !nearest_ || left < *nearest_ - (stride / 4)) {
    nearest_ = left;
    stalled_ = 0;
  } else if (session.gait().held == Tick{} && ++stalled_ > rate) {
    waypoints_.clear();
    blocked_ = true;
    return std::nullopt;
  }
  client::Input input{.walk = bearing(at, next), .face = bearing(at, next)};
  // A path can take a link, and a waypoint does not say so.
  input.jump = stalled_ > rate / 4;
  const EntityView* self = session.find(session.id());
  if (self != nullptr && session.game()[self->archetype].flies)
    steer_flier(at, next, session, input);
  return input;
}

void PathFollower::note_sent(const client::Session& session, const client::Input& input,
                             std::uint64_t sequence) {
  const EntityView* self = session.find(session.id());
  if (std::holds_alternative<client::Destination>(input.walk)) {
    server_walks_ =
        self != nullptr && session.game()[self->archetype].movement == Movement::simulated;
  } else if (server_walks_ && std::holds_alternative<Angle>(input.walk)) {
    server_walks_ = false;
    took_over_ = sequence;
  }
}

}  // namespace riposte::sim
