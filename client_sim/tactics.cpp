#include "client_sim/tactics.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace riposte::sim {
namespace {

using client::CastOrder;
using client::Session;
using client::SkillInfo;

/// With no enemy in sight, a bot strays about this far from the middle of the map.
constexpr double leash = 15'000;
constexpr double radius_of_pile = 2000;

double radius_of(const EntityView& entity, const Session& session) {
  const auto& colliders = session.game()[entity.archetype].colliders;
  const auto* cylinder =
      colliders.empty() ? nullptr : std::get_if<Cylinder>(&colliders.front().body.shape);
  return cylinder == nullptr ? 0 : cylinder->radius.count;
}

bool allied(const EntityView& a, const EntityView& b) {
  return a.id == b.id || (a.team != TeamId::none && a.team == b.team);
}

const EntityView* nearest_enemy(std::span<const EntityView> screen, const EntityView& self) {
  const EntityView* nearest = nullptr;
  double least = 0;
  for (const EntityView& other : screen) {
    if (allied(self, other) || other.health == Health{}) continue;
    const double way = distance(self.pose.at, other.pose.at);
    if (nearest == nullptr || way < least) {
      nearest = &other;
      least = way;
    }
  }
  return nearest;
}

/// The most wounded ally in reach, which may be the bot itself.
const EntityView& patient(std::span<const EntityView> screen, const EntityView& self,
                          Length reach) {
  const auto wounds = [](const EntityView& entity) { return entity.max_health - entity.health; };
  const EntityView* worst = &self;
  for (const EntityView& other : screen) {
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

void Tactics::look(const Session& session) {
  screen_.clear();
  const EntityView* self = session.find(session.id());
  if (self == nullptr || self->health == Health{}) return;
  const auto add = [&](const EntityView* entity) {
    const auto pose = entity == nullptr || entity == self
                          ? std::nullopt
                          : session.pose_at(entity->id, session.shown());
    if (pose) screen_.emplace_back(*entity).pose = *pose;
  };
  screen_.emplace_back(*self).pose = session.predicted();
  add(nearest_enemy(session.entities(), *self));
  for (const SkillView& known : session.kit().skills) {
    if (const SkillInfo& skill = session.game()[known.skill];
        !skill.hostile && known.ready == Tick{})
      add(&patient(session.entities(), *self, skill.reach));
  }
}

client::Input Tactics::decide(const Session& session, Tick turn) {
  look(session);
  const auto self = std::ranges::find(screen_, session.id(), &EntityView::id);
  if (self == screen_.end()) return {};
  client::Input input = choose_input(session, *self, turn);
  // It knows no paths, so when something is in its way it tries another for a while.
  const bool free = !self->staggered && !self->casting && self->traits == 0;
  if (std::exchange(last_place_, self->pose.at) == self->pose.at && free && draw(10) == 0) {
    heading_ = Angle(draw(full_turn.count));
    detour_ends_ = turn + Tick(session.game().tick_rate);
  }
  if (turn < detour_ends_) input.walk = heading_;
  // Walking would cancel some casts.
  if (input.cast && session.game()[input.cast->skill].footing == Footing::still)
    still_until_ = turn + session.game()[input.cast->skill].cast_length;
  if (turn < still_until_) input.walk = {};
  return input;
}

client::Input Tactics::choose_input(const Session& session, const EntityView& self, Tick turn) {
  const EntityView* enemy = nearest_enemy(screen_, self);
  if (behaviour_ == Behaviour::roam || behaviour_ == Behaviour::pile) {
    home_ = behaviour_ == Behaviour::pile ? Position{} : home_.value_or(self.pose.at);
    const Angle heading = roam(self, turn, session.game().tick_rate);
    // It casts at whoever is in reach, or else at the air ahead.
    EntityView air;
    air.pose = carried({{{}, {}, 1_m}}, {self.pose.at, heading});
    auto cast = enemy != nullptr ? choose_cast(session, self, *enemy, turn) : std::nullopt;
    return {.walk = heading,
            .face = heading,
            .cast = cast ? cast : choose_cast(session, self, air, turn)};
  }
  if (enemy == nullptr) {
    const Angle heading = roam(self, turn, session.game().tick_rate);
    return {.walk = heading, .face = heading};
  }

  // It closes in, and then circles.
  const Angle toward = bearing(self.pose.at, enemy->pose.at);
  const bool close = distance(self.pose.at, enemy->pose.at) <
                     (0.7 * shortest_reach(session, self)) + radius_of(*enemy, session);
  return {.walk = close ? toward + 90_deg : toward,
          .face = toward,
          .cast = choose_cast(session, self, *enemy, turn)};
}

Angle Tactics::roam(const EntityView& self, Tick turn, int tick_rate) {
  const Position home = home_.value_or(Position{});
  const bool piles = behaviour_ == Behaviour::pile;
  const bool strayed = distance(self.pose.at, home) > (piles ? radius_of_pile : leash);
  if (turn < next_turn_ && !(piles && strayed)) return heading_;
  next_turn_ = turn + Tick(tick_rate + draw(tick_rate));
  heading_ = strayed ? bearing(self.pose.at, home) + Angle(draw(9000) - 4500)
                     : Angle(draw(full_turn.count));
  return heading_;
}

std::optional<CastOrder> Tactics::choose_cast(const Session& session, const EntityView& self,
                                              const EntityView& enemy, Tick turn) {
  const std::vector<SkillView>& skills = session.kit().skills;
  if (turn < next_cast_ || self.staggered || (self.traits & bit_of(Trait::stun)) != 0 ||
      (self.casting && !session.game()[*self.casting].attack) || skills.empty())
    return std::nullopt;
  const auto first = static_cast<std::size_t>(draw(static_cast<std::int32_t>(skills.size())));
  for (std::size_t i = 0; i < skills.size(); ++i) {
    const auto [id, rank, charges, ready, affordable] = skills[(first + i) % skills.size()];
    const SkillInfo& skill = session.game()[id];
    const EntityView& target = skill.hostile ? enemy : patient(screen_, self, skill.reach);
    const double way = distance(self.pose.at, target.pose.at);
    const bool in_reach =
        skill.reach == Length{} || (skill.min_range.count <= way &&
                                    way <= (0.9 * skill.reach.count) + radius_of(target, session));
    const bool aimable = skill.aim != Aim::unit || target.id != EntityId::none;
    if (rank == 0 || ready != Tick{} || !affordable || !in_reach || !aimable) continue;
    // About one cast a second.
    const int rate = session.game().tick_rate;
    next_cast_ = turn + std::max(skill.cast_length, Tick((rate / 2) + draw(rate)));
    return CastOrder{id, aim_at(target, self, skill.aim)};
  }
  return std::nullopt;
}

}  // namespace riposte::sim
