#include "client_sim/height_cheats.hpp"

#include <algorithm>
#include <cmath>

#include "client_sim/geometry.hpp"
#include "riposte/map_data.hpp"

namespace riposte::sim {
namespace {

/// How far feet can be from a surface and stand on it, as the manual gives it.
constexpr double foot_leeway = 300;
constexpr double sinking_leeway = 400;
constexpr double rounding_leeway = 20;
/// Well within what a claim can rise or sink in a second, so that only the ground can refuse it.
constexpr double vertical_pace = 2000;
constexpr Length look_range = 100_m;
constexpr Length chest_height{900};

Position lifted(Position at, double rise) {
  return {at.x, at.y + Length(static_cast<std::int32_t>(rise)), at.z};
}

double jump_height(const client::GameInfo& game, ArchetypeId archetype) {
  const double speed = game[archetype].jump_speed.count;
  return speed * speed / (2.0 * game.gravity.count);
}

/// The height of the first solid under a point.
double surface_under(const client::GameInfo& game, Position at) {
  if (!game.map) return 0;
  const auto share = first_solid(*game.map, at, lifted(at, -look_range.count));
  return share ? at.y.count - (look_range.count * *share) : -max_coordinate.count;
}

/// Where the client library would have it land.
double landing_under(const client::Session& session, const EntityView& self) {
  const client::GameInfo& game = session.game();
  const std::vector<client::ColliderInfo>& colliders = game[self.archetype].colliders;
  const Body body = colliders.empty() ? Body{} : colliders.front().body;
  const Speed at_once(look_range.count * game.tick_rate);
  Gait falling{.rise = -at_once};
  return session.ground().advance(self.pose.at, {}, body, {.fall = at_once}, falling).y.count;
}

/// The highest thing that any part of its base could stand on.
double foothold_under(const client::Session& session, const EntityView& self) {
  const client::GameInfo& game = session.game();
  double highest = std::max(landing_under(session, self),
                            surface_under(game, lifted(self.pose.at, chest_height.count)));
  const Length radius(static_cast<std::int32_t>(radius_of(self, session)));
  for (Angle yaw; yaw < full_turn; yaw += 45_deg) {
    const Position foot = ahead(lifted(self.pose.at, foot_leeway), yaw, radius);
    highest = std::max(highest, surface_under(game, foot));
  }
  return highest;
}

Angle toward_nearest_wall(const client::GameInfo& game, Position at) {
  const Position chest = lifted(at, chest_height.count);
  std::pair<double, Angle> nearest{1, {}};
  for (Angle yaw; game.map && yaw < full_turn; yaw += 15_deg) {
    nearest = std::min(
        nearest, {first_solid(*game.map, chest, ahead(chest, yaw, look_range)).value_or(1), yaw});
  }
  return nearest.second;
}

}  // namespace

HeightCheat::HeightCheat(Kind kind, bool second_form, const client::Session& session,
                         const EntityView& self)
    : kind_(kind),
      second_form_(second_form),
      start_(self),
      toward_wall_(toward_nearest_wall(session.game(), self.pose.at)),
      lowest_(std::min(landing_under(session, self) - foot_leeway,
                       surface_under(session.game(), lifted(self.pose.at, chest_height.count)) -
                           sinking_leeway)),
      highest_foothold_(self.pose.at.y.count),
      last_stood_(session.tick()) {}

Position HeightCheat::claim(const client::GameInfo& game, Tick age) const {
  const double seconds = static_cast<double>(age.count) / game.tick_rate;
  const double way = vertical_pace * seconds;
  const auto walked = [&](double time) {
    const double pace = 0.9 * game[start_.archetype].speed.count;
    return ahead(start_.pose.at, toward_wall_, Length(static_cast<std::int32_t>(pace * time)));
  };
  if (kind_ == Kind::fly) {
    const double hovering = jump_height(game, start_.archetype) + (1.5 * foot_leeway);
    return lifted(start_.pose.at, second_form_ ? std::min(way, hovering) : way);
  }
  if (second_form_ && game.map) return walked(seconds);
  // Straight down, and then along under the ground.
  return lifted(walked(std::max(seconds - 1.5, 0.0)), -std::min(way, 1.5 * vertical_pace));
}

bool HeightCheat::has_succeeded(const client::Session& session, const EntityView& self) {
  disturbed_ |= self.placed != start_.placed || session.gait().leap.left > Tick{} ||
                distance(self.pose.at, start_.pose.at) > 0;
  if (disturbed_) return false;
  if (kind_ == Kind::fly) return has_flown(session, self);
  return self.pose.at.y.count < lowest_ - rounding_leeway;
}

bool HeightCheat::has_flown(const client::Session& session, const EntityView& self) {
  const client::GameInfo& game = session.game();
  const double foothold = foothold_under(session, self);
  const double y = self.pose.at.y.count;
  highest_foothold_ = std::max(highest_foothold_, foothold);
  if (y <= foothold + foot_leeway + rounding_leeway) last_stood_ = session.tick();

  const double gravity = game.gravity.count;
  const double falling =
      std::max((static_cast<double>((session.tick() - last_stood_).count - 1) / game.tick_rate) -
                   (game[self.archetype].jump_speed.count / gravity) -
                   std::chrono::duration<double>(game.move_burst).count(),
               0.0);
  const double fallen =
      std::min(gravity * falling, 1.0 * game[self.archetype].fall_speed.count) * falling / 2;
  return last_stood_ != session.tick() && y > highest_foothold_ +
                                                  jump_height(game, self.archetype) +
                                                  (2 * foot_leeway) + rounding_leeway - fallen;
}

}  // namespace riposte::sim
