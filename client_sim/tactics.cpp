#include "client_sim/tactics.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/match.hpp"
#include "client_sim/geometry.hpp"
#include "client_sim/objective.hpp"
#include "riposte/map_data.hpp"

namespace riposte::sim {
namespace {

using client::CastOrder;
using client::Session;
using client::SkillInfo;

/// With no enemy in sight, a bot strays about this far from the middle of the map.
constexpr double leash = 15'000;
constexpr double radius_of_pile = 2000;
/// It asks for a new path when its enemy is this far from the end of the old one.
constexpr double stale_chase = 4000;
constexpr std::int64_t seconds_given_up = 4;
constexpr Length way_out_length = 10_m;
constexpr int seconds_between_jumps = 3;
constexpr double stuck_within = 2000;
constexpr int stuck_after_seconds = 10;
/// On its way to an objective, it passes enemies who are further off.
constexpr double farthest_diversion = 9000;

/// Of its first collider.
Position middle_of(const EntityView& entity, const Session& session) {
  const auto& colliders = session.game()[entity.archetype].colliders;
  const Body body = colliders.empty() ? Body{} : colliders.front().body;
  const Length height = match(
      body.shape, [](Point) { return Length{}; }, [](Cylinder cylinder) { return cylinder.height; },
      [](Box box) { return box.y; }, [](CapsuleBody capsule) { return capsule.to.y; });
  const auto [x, y, z] = entity.pose.at;
  return {x, y + body.at.y + Length(height.count / 2), z};
}

/// In a game with gravity, height counts.
double range_between(Position a, Position b, const Session& session) {
  const double flat = distance(a, b);
  return session.game().gravity > Speed{} ? std::hypot(flat, (a.y - b.y).count) : flat;
}

bool in_plain_sight(const EntityView& self, const EntityView& other, const Session& session) {
  return !session.ground().shields(middle_of(self, session), Body{.at = middle_of(other, session)});
}

/// On a map, the server refuses a point that the caster has no line to.
bool can_aim_at(const EntityView& target, const EntityView& self, const SkillInfo& skill,
                const Session& session) {
  if (skill.aim == Aim::unit) return target.id != EntityId::none;
  return skill.aim != Aim::point || !session.game().map ||
         !session.ground().shields(middle_of(self, session), Body{.at = target.pose.at});
}

/// A ray is aimed at the target's middle. Anything else keeps its height above the feet.
Angle pitch_at(const EntityView& target, const EntityView& self, const SkillInfo& skill,
               const Session& session) {
  if (skill.aim != Aim::direction || skill.max_pitch == Angle{}) return {};
  if (skill.areas.empty() || !std::holds_alternative<Ray>(skill.areas.front().shape))
    return elevation(self.pose.at, target.pose.at);
  const Area& ray = skill.areas.front();
  const Pose muzzle = carried({ray.at}, {self.pose.at, bearing(self.pose.at, target.pose.at)});
  return elevation(muzzle.at, middle_of(target, session)) - ray.pitch;
}

const EntityView* nearest_enemy(std::span<const EntityView> screen, const EntityView& self,
                                const client::Session& session, Traits passed_over = 0) {
  const EntityView* nearest = nullptr;
  double least = 0;
  for (const EntityView& other : screen) {
    if (other.health == Health{} || (other.traits & passed_over) != 0) continue;
    const double way = distance(self.pose.at, other.pose.at);
    if ((nearest == nullptr || way < least) && session.stance_of(other.id) == Stance::hostile) {
      nearest = &other;
      least = way;
    }
  }
  return nearest;
}

/// The most wounded ally in reach, which may be the bot itself.
const EntityView& patient(std::span<const EntityView> screen, const EntityView& self, Length reach,
                          const client::Session& session) {
  const auto wounds = [](const EntityView& entity) { return entity.max_health - entity.health; };
  const EntityView* worst = &self;
  for (const EntityView& other : screen) {
    const bool reachable =
        other.health > Health{} && distance(self.pose.at, other.pose.at) <= reach.count;
    if (reachable && wounds(other) > wounds(*worst) &&
        session.stance_of(other.id) == Stance::friendly)
      worst = &other;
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
  if (const auto objective = objective_of(session);
      std::exchange(objective_, objective) != objective)
    path_.forget();
  const EntityView* enemy =
      nearest_enemy(session.entities(), *self, session,
                    objective_ ? bit_of(Trait::invulnerable) | bit_of(Trait::untargetable) : 0);
  const auto on_the_way = [&] {
    return distance(self->pose.at, enemy->pose.at) - radius_of(*enemy, session) <
           farthest_diversion;
  };
  if (enemy != nullptr && (!objective_ || on_the_way())) add(enemy);
  for (const SkillView& known : session.kit().skills) {
    if (const SkillInfo& skill = session.game()[known.skill];
        !skill.hostile && known.ready == Tick{})
      add(&patient(session.entities(), *self, skill.reach, session));
  }
}

client::Input Tactics::decide(const Session& session, Tick turn) {
  look(session);
  const auto self = std::ranges::find(screen_, session.id(), &EntityView::id);
  if (self == screen_.end() || (session.game().map_hash && !session.game().map)) return {};
  if (std::exchange(placed_, self->placed) != self->placed) path_.forget();
  client::Input input = choose_input(session, *self, turn);
  if (path_.waits()) return input;
  // When something is in its way, it tries another for a while.
  const bool free = !self->staggered && !self->casting && self->traits == 0;
  if (std::exchange(last_place_, self->pose.at) == self->pose.at && free && draw(10) == 0)
    begin_detour(turn, session.game().tick_rate);
  if (turn < detour_ends_) input.walk = heading_;
  // Walking would cancel some casts.
  if (input.cast && session.game()[input.cast->skill].footing == Footing::still)
    still_until_ = turn + session.game()[input.cast->skill].cast_length;
  if (turn < still_until_) input.walk = {};
  jump_now_and_then(session, *self, input);
  return input;
}

void Tactics::begin_detour(Tick turn, int tick_rate) {
  heading_ = Angle(draw(full_turn.count));
  detour_ends_ = turn + Tick(tick_rate);
}

void Tactics::jump_now_and_then(const Session& session, const EntityView& self,
                                client::Input& input) {
  const client::ArchetypeInfo& own = session.game()[self.archetype];
  if (!std::holds_alternative<Angle>(input.walk)) {
    input.jump = input.dive = false;
  } else if (own.jump_speed > Speed{} && !own.flies) {
    input.jump |= draw(seconds_between_jumps * session.game().tick_rate) == 0;
  }
}

client::Input Tactics::choose_input(const Session& session, const EntityView& self, Tick turn) {
  const EntityView* enemy = nearest_enemy(screen_, self, session);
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
  const bool close =
      enemy != nullptr && range_between(self.pose.at, enemy->pose.at, session) <
                              (0.7 * shortest_reach(session, self)) + radius_of(*enemy, session);
  if (session.game().map || objective_) {
    if (!close || !in_plain_sight(self, *enemy, session)) return travel(session, self, enemy, turn);
    path_.forget();
  }
  if (enemy == nullptr) {
    const Angle heading = roam(self, turn, session.game().tick_rate);
    return {.walk = heading, .face = heading};
  }

  // It closes in, and then circles.
  const Angle toward = bearing(self.pose.at, enemy->pose.at);
  return {.walk = close ? toward + 90_deg : toward,
          .face = toward,
          .cast = choose_cast(session, self, *enemy, turn)};
}

client::Input Tactics::travel(const Session& session, const EntityView& self,
                              const EntityView* enemy, Tick turn) {
  const client::GameInfo& game = session.game();
  if (!session.paused()) note_travel(self.pose.at, game.tick_rate);
  std::optional<client::Input> input = path_.follow(session, turn);
  const bool blocked = path_.take_blocked();
  if (blocked) {
    // The same path would come again, perhaps with a link that it cannot take. So it goes
    // elsewhere.
    begin_detour(turn, game.tick_rate);
    way_out_ = ahead(self.pose.at, Angle(draw(full_turn.count)), way_out_length);
  }
  // It looks for other enemies than one whom it cannot get to.
  if (blocked || (!input && chased_ && !path_.reaches()))
    chases_from_ = turn + Tick(seconds_given_up * game.tick_rate);
  const bool chases = enemy != nullptr && turn >= chases_from_;
  const bool stale = chases && (!chased_ || distance(*chased_, enemy->pose.at) > stale_chase);
  if ((!input || stale) && !path_.waits() &&
      turn >= std::max({asks_from_, cast_ends_, detour_ends_})) {
    asks_from_ = turn + Tick(game.tick_rate);
    heading_ = Angle(draw(full_turn.count));  // In case the path leads nowhere.
    chased_ = chases ? std::optional(enemy->pose.at) : std::nullopt;
    const Position elsewhere =
        std::exchange(way_out_, {}).value_or(objective_ ? *objective_ : anywhere_on(*game.map));
    return path_.ask(chased_.value_or(elsewhere), turn);
  }
  if (!input) input = {.walk = chases ? bearing(self.pose.at, enemy->pose.at) : heading_};
  if (enemy != nullptr && !path_.waits()) input->cast = choose_cast(session, self, *enemy, turn);
  return *input;
}

void Tactics::note_travel(Position at, int tick_rate) {
  if (distance(at, travelled_from_) > stuck_within) {
    travelled_from_ = at;
    ticks_travelling_ = 0;
  }
  stuck_ = ++ticks_travelling_ % (stuck_after_seconds * tick_rate) == 0;
}

Position Tactics::anywhere_on(const Map& map) {
  const MapData& data = data_of(map);
  const std::vector<PointIndex>& corners = data.floors[random_() % data.floors.size()].corners;
  return between({data.points[corners.front()]}, {data.points[corners[corners.size() / 2]]}, 128)
      .at;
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
      (self.casting && !session.game()[*self.casting].attack) || skills.empty() ||
      path_.mispredicts(session))
    return std::nullopt;
  const auto first = static_cast<std::size_t>(draw(static_cast<std::int32_t>(skills.size())));
  for (std::size_t i = 0; i < skills.size(); ++i) {
    const auto [id, rank, charges, ready, affordable, replaces] =
        skills[(first + i) % skills.size()];
    const SkillInfo& skill = session.game()[id];
    const EntityView& target = skill.hostile ? enemy : patient(screen_, self, skill.reach, session);
    const double way = range_between(self.pose.at, target.pose.at, session);
    const bool in_reach =
        skill.reach == Length{} || (skill.min_range.count <= way &&
                                    way <= (0.9 * skill.reach.count) + radius_of(target, session));
    if (rank == 0 || ready != Tick{} || !affordable || !in_reach ||
        !can_aim_at(target, self, skill, session))
      continue;
    // About one cast a second.
    const int rate = session.game().tick_rate;
    next_cast_ = turn + std::max(skill.cast_length, Tick((rate / 2) + draw(rate)));
    cast_ends_ = turn + skill.cast_length;
    return CastOrder{id, aim_at(target, self, skill.aim), pitch_at(target, self, skill, session)};
  }
  return std::nullopt;
}

}  // namespace riposte::sim
