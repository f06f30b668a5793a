#include "client_sim/hit_prediction.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "base/match.hpp"

namespace riposte::sim {
namespace {

using client::Session;

/// A swing or a projectile is tried at so many moments of a tick. The server's sweep is exact.
constexpr int moments_tried = 16;
/// The first touch is then narrowed down by so many halvings, since it decides who stops a shot.
constexpr int halvings = 12;

/// Gives a rank if it touches that hurtbox at that share of the tick. Lower ones come first.
using TouchTest = std::function<std::optional<double>(const Body& hurtbox, double share)>;

double span_between(Position a, Position b) {
  return std::hypot((a.x - b.x).count, (a.y - b.y).count, (a.z - b.z).count);
}

Position part_way(Position from, Position to, double share) {
  const auto along = [&](Length a, Length b) {
    return a + Length(static_cast<std::int32_t>((b - a).count * share));
  };
  return {along(from.x, to.x), along(from.y, to.y), along(from.z, to.z)};
}

Pose part_way(Pose from, Pose to, double share) {
  return share >= 1 ? to : between(from, to, static_cast<std::uint8_t>(share * 256));
}

Body placed(const Body& local, Pose owner) {
  const Pose pose = carried({local.at, local.yaw}, owner);
  return {local.shape, pose.at, pose.yaw};
}

/// The lowest of its hurtboxes'.
std::optional<double> rank_of(const EntityView& entity, Pose pose, double share,
                              const TouchTest& test, const Session& session) {
  const auto& colliders = session.game()[entity.archetype].colliders;
  std::optional<double> rank;
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    if (colliders[i].role != Role::hurtbox || (entity.colliders_on >> i & 1U) == 0) continue;
    if (const auto found = test(placed(colliders[i].body, pose), share))
      rank = std::min(*found, rank.value_or(*found));
  }
  return rank;
}

/// When in the tick it is first touched, while it moves between those poses.
std::optional<double> first_touch(const EntityView& entity, Pose from, Pose to,
                                  const TouchTest& test, const Session& session) {
  const auto touches = [&](double share) {
    return rank_of(entity, part_way(from, to, share), share, test, session).has_value();
  };
  for (int moment = 0; moment <= moments_tried; ++moment) {
    double late = static_cast<double>(moment) / moments_tried;
    if (!touches(late)) continue;
    double early = std::max(late - (1.0 / moments_tried), 0.0);
    for (int i = 0; i < halvings; ++i) {
      const double middle = (early + late) / 2;
      (touches(middle) ? late : early) = middle;
    }
    return late;
  }
  return std::nullopt;
}

/// With a `reach` of 0 it tries only the tick's end, and everyone in sight.
std::vector<TouchedEnemy> find_touched(const StrikeInSight& strike, const ScreenStep& screen,
                                       Position middle, double reach, const TouchTest& test) {
  const Session& session = *screen.session;
  std::vector<TouchedEnemy> touched;
  for (const EntityView& entity : session.entities()) {
    const bool dead =
        entity.health == Health{} && std::ranges::count(strike.already_hit, entity.id) == 0;
    if (dead || (reach > 0 && span_between(entity.pose.at, middle) > reach) ||
        session.stance_of(entity.id) != Stance::hostile)
      continue;
    const auto now = session.pose_at(entity.id, screen.shown);
    if (!now) continue;
    // A teleport or a respawn does not cross the ground between its two places.
    const bool placed =
        screen.shown_before.tick < entity.placed && entity.placed <= screen.shown.tick;
    const Pose before =
        placed ? *now : session.pose_at(entity.id, screen.shown_before).value_or(*now);
    if (const auto rank = reach > 0 ? first_touch(entity, before, *now, test, session)
                                    : rank_of(entity, *now, 1, test, session))
      touched.push_back({*rank, entity.id});
  }
  std::ranges::sort(touched);
  return touched;
}

/// Enough for a large body that has run on since the moment shown.
constexpr double sweep_slack = 15'000;

std::vector<TouchedEnemy> touched_by(const Area& area, const StrikeInSight& strike,
                                     const ScreenStep& screen) {
  const Pose pose = carried({area.at, area.yaw}, strike.aim);
  const Angle steepest = std::holds_alternative<Ray>(area.shape) ? 90_deg : 89_deg;
  const Angle pitch = std::clamp(area.pitch + strike.pitch, -steepest, steepest);
  const Area here{area.shape, pose.at, pose.yaw, area.height, pitch, area.test};
  return find_touched(strike, screen, here.at, 0,
                      [&](const Body& body, double) -> std::optional<double> {
                        if (!judge(here, body).hit || screen.session->ground().shields(here, body))
                          return std::nullopt;
                        return span_between(here.at, impact(here, body).value_or(body.at));
                      });
}

Pose pose_in(const SwingOutline& swing, double share) {
  const auto next =
      std::ranges::upper_bound(swing.keyframes, share, {}, &std::pair<double, Pose>::first);
  if (swing.keyframes.empty()) return {};
  if (next == swing.keyframes.begin()) return next->second;
  const auto& [began, from] = *std::prev(next);
  if (next == swing.keyframes.end()) return from;
  const double part = (share - began) / (next->first - began);
  return {part_way(from.at, next->second.at, part),
          from.yaw + Angle(static_cast<std::int32_t>((next->second.yaw - from.yaw).count * part))};
}

std::vector<TouchedEnemy> touched_by(const SwingOutline& swing, const StrikeInSight& strike,
                                     ScreenStep screen) {
  const Session& session = *screen.session;
  const EntityView* self = session.find(session.id());
  if (self == nullptr) return {};
  // What its owner passed during the wind-up is not hit.
  if (strike.age == Tick{}) screen = {&session, screen.own, screen.own, screen.shown, screen.shown};
  const auto& colliders = session.game()[self->archetype].colliders;
  const auto test = [&](const Body& hurtbox, double share) -> std::optional<double> {
    const Pose swung = pose_in(swing, (static_cast<double>(strike.age.count) + share) /
                                          static_cast<double>(strike.strike->active.count));
    const Pose owner = carried(swung, part_way(screen.own_before, screen.own, share));
    for (std::size_t i = 0; i < colliders.size(); ++i) {
      if ((self->colliders_on >> i & 1U) != 0 &&
          std::ranges::count(swing.hitboxes, colliders[i].name) > 0 &&
          judge(placed(colliders[i].body, owner), hurtbox).hit &&
          !session.ground().shields(carried({{{}, 1_m, {}}}, screen.own).at, hurtbox))
        return share;
    }
    return std::nullopt;
  };
  return find_touched(strike, screen, screen.own.at, strike.skill->reach.count + sweep_slack, test);
}

std::vector<TouchedEnemy> touched_by(const ProjectileOutline& shot, const StrikeInSight& strike,
                                     const ScreenStep& screen) {
  const Session& session = *screen.session;
  const Pose start = carried(shot.start, strike.aim);
  const double pitch = strike.pitch.count * std::numbers::pi / 18'000;
  const auto part_of_range = [&](double share) {
    return Length(static_cast<std::int32_t>(shot.range.count * share));
  };
  const Position end =
      carried({{{}, part_of_range(std::sin(pitch)), part_of_range(std::cos(pitch))}}, start).at;
  const double step = static_cast<double>(shot.speed.count) / session.game().tick_rate;
  // It sets off from the moment shown at its launch.
  const auto place_at = [&](double share) {
    const double flown = step * std::max(static_cast<double>(strike.age.count) - 1 + share, 0.0);
    return part_way(start.at, end, std::min(flown / std::max(shot.range.count, 1), 1.0));
  };
  ScreenStep since = screen;
  if (strike.age == Tick{}) since.shown_before = since.shown;
  const auto test = [&](const Body& hurtbox, double share) -> std::optional<double> {
    const auto [x, y, z] = place_at(share);
    const Body body{Cylinder{shot.radius, shot.radius + shot.radius}, {x, y - shot.radius, z}};
    if (!judge(body, hurtbox).hit || session.ground().shields(start.at, Body{.at = {x, y, z}}))
      return std::nullopt;
    return share;
  };
  return find_touched(strike, since, place_at(1), step + sweep_slack, test);
}

}  // namespace

StrikeKind kind_of(const StrikeOutline& strike, const client::SkillInfo& skill) {
  return match(
      strike.delivery,
      [&](std::size_t area) {
        return std::holds_alternative<Ray>(skill.areas.at(area).shape) ? StrikeKind::ray
                                                                       : StrikeKind::area;
      },
      [](const SwingOutline&) { return StrikeKind::swing; },
      [](const ProjectileOutline&) { return StrikeKind::projectile; });
}

std::vector<TouchedEnemy> enemies_touched(const StrikeInSight& strike, const ScreenStep& screen) {
  return match(
      strike.strike->delivery,
      [&](std::size_t area) { return touched_by(strike.skill->areas.at(area), strike, screen); },
      [&](const SwingOutline& swing) { return touched_by(swing, strike, screen); },
      [&](const ProjectileOutline& shot) { return touched_by(shot, strike, screen); });
}

}  // namespace riposte::sim
