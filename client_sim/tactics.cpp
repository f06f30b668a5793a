#include "client_sim/tactics.hpp"

#include <algorithm>
#include <cmath>

namespace riposte::sim {
namespace {

using client::CastOrder;
using client::Session;
using client::SkillInfo;

/// With no enemy in sight, a bot strays about this far from the middle of the map.
constexpr double leash = 15'000;

double distance(Position a, Position b) { return std::hypot((a.x - b.x).count, (a.z - b.z).count); }

bool allied(const EntityView& a, const EntityView& b) {
  return a.id == b.id || (a.team != TeamId::none && a.team == b.team);
}

const EntityView* nearest_enemy(const Session& session, const EntityView& self) {
  const EntityView* nearest = nullptr;
  double least = 0;
  for (const EntityView& other : session.entities()) {
    if (other.health == Health{} || allied(self, other)) continue;
    const double way = distance(self.pose.at, other.pose.at);
    if (nearest == nullptr || way < least) {
      nearest = &other;
      least = way;
    }
  }
  return nearest;
}

/// The most wounded ally in reach, which may be the bot itself.
const EntityView& patient(const Session& session, const EntityView& self, Length reach) {
  const auto wounds = [&](const EntityView& entity) {
    return session.game()[entity.archetype].health - entity.health;
  };
  const EntityView* worst = &self;
  for (const EntityView& other : session.entities()) {
    const bool reachable =
        other.health > Health{} && distance(self.pose.at, other.pose.at) <= reach.count;
    if (reachable && allied(self, other) && wounds(other) > wounds(*worst)) worst = &other;
  }
  return *worst;
}

AimedAt aim_at(const EntityView& target, const EntityView& self, Aim aim) {
  switch (aim) {
    case Aim::direction: return bearing(self.pose.at, target.pose.at);
    case Aim::point: return target.pose.at;
    case Aim::unit: return target.id;
    case Aim::self: break;
  }
  return {};
}

double shortest_reach(const Session& session, const EntityView& self) {
  double shortest = leash;
  for (const SkillId id : session.game()[self.archetype].skills) {
    const SkillInfo& skill = session.game()[id];
    if (skill.hostile && skill.reach > Length{})
      shortest = std::min<double>(shortest, skill.reach.count);
  }
  return shortest;
}

}  // namespace

client::Input Tactics::decide(const Session& session, Tick turn) {
  const EntityView* self = session.find(session.id());
  if (self == nullptr || self->health == Health{}) return {.walk = client::Stand{}};
  const EntityView* enemy = nearest_enemy(session, *self);
  if (enemy == nullptr) {
    const Angle heading = roam(*self, turn, session.game().tick_rate);
    return {.walk = heading, .face = heading};
  }

  // It closes in, and then circles.
  const Angle toward = bearing(self->pose.at, enemy->pose.at);
  const bool close = distance(self->pose.at, enemy->pose.at) < 0.7 * shortest_reach(session, *self);
  return {.walk = close ? toward + 90_deg : toward,
          .face = toward,
          .cast = choose_cast(session, *self, *enemy, turn)};
}

Angle Tactics::roam(const EntityView& self, Tick turn, int tick_rate) {
  if (turn < next_turn_) return heading_;
  next_turn_ = turn + Tick(tick_rate + draw(tick_rate));
  const bool strayed = distance(self.pose.at, {}) > leash;
  heading_ =
      strayed ? bearing(self.pose.at, {}) + Angle(draw(9000) - 4500) : Angle(draw(full_turn.count));
  return heading_;
}

std::optional<CastOrder> Tactics::choose_cast(const Session& session, const EntityView& self,
                                              const EntityView& enemy, Tick turn) {
  const std::vector<SkillId>& skills = session.game()[self.archetype].skills;
  if (turn < next_cast_ || self.staggered || self.casting || skills.empty()) return std::nullopt;
  const auto first = static_cast<std::size_t>(draw(static_cast<std::int32_t>(skills.size())));
  for (std::size_t i = 0; i < skills.size(); ++i) {
    const SkillId id = skills[(first + i) % skills.size()];
    const SkillInfo& skill = session.game()[id];
    const EntityView& target = skill.hostile ? enemy : patient(session, self, skill.reach);
    const bool in_reach = skill.reach == Length{} ||
                          distance(self.pose.at, target.pose.at) <= 0.9 * skill.reach.count;
    if (turn < ready_[id] || !in_reach) continue;
    // About one cast a second.
    const int rate = session.game().tick_rate;
    next_cast_ = turn + std::max(skill.cast_length, Tick((rate / 2) + draw(rate)));
    return CastOrder{id, aim_at(target, self, skill.aim)};
  }
  return std::nullopt;
}

void Tactics::observe(const Session& session, const Event& event, Tick turn) {
  const auto* started = std::get_if<CastStarted>(&event);
  if (started == nullptr || started->cast.caster != session.id()) return;
  ready_[started->cast.skill] = turn + session.game()[started->cast.skill].cooldown;
}

}  // namespace riposte::sim
