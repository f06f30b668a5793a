#include "systems/anticheat/claimed_heights.hpp"

#include "rules/rewind.hpp"
#include "systems/movement/motion.hpp"

namespace riposte {
namespace {

/// How far an engine's idea of a body's feet can be from ours.
constexpr Length foot_tolerance{300};
/// Far enough down to pass under any map.
constexpr Length deepest_look = 100'000_m;

enum class Foothold : std::uint8_t { none, slope, ground };

Length chest_of(const Entity& entity, const Step& step) {
  return std::max(middle_of(step.entities.body(entity, {})).y, foot_tolerance + foot_tolerance);
}

/// Under its middle and its four sides.
std::array<Position, 5> feet_at(Position at, double radius) {
  return {at, shifted(at, {radius, 0}), shifted(at, {-radius, 0}), shifted(at, {0, radius}),
          shifted(at, {0, -radius})};
}

Foothold footing_at(Position at, const Entity& entity, const Step& step) {
  const auto under = step.locomotion(entity).support(at);
  if (under && at.y - under->floor <= foot_tolerance) return Foothold::ground;
  Foothold best = Foothold::none;
  if (step.terrain.map() == nullptr) return best;
  for (const Position foot : feet_at(at, step.hull(entity).radius)) {
    const auto hit = step.terrain.map()->solids.first_hit(raised(foot, foot_tolerance),
                                                          raised(foot, -foot_tolerance));
    if (hit) best = std::max(best, hit->steep ? Foothold::slope : Foothold::ground);
  }
  return best;
}

/// The top of its jump lasts long enough for late claims, and then it falls.
double highest_now(const Entity& entity, const Step& step) {
  const Airtime& airtime = *step.entities.details[entity].airtime;
  const VerticalSpeeds& speeds = step.rules[entity.archetype].mobility.speeds;
  const double gravity = step.game.gravity.count;
  const double falling =
      std::max((static_cast<double>((step.now() - airtime.since).count) / step.game.tick_rate) -
                   (speeds.jump.count / gravity) -
                   std::chrono::duration<double>(step.game.conduct.move_burst).count(),
               0.0);
  const double gaining = std::min(falling, speeds.fall.count / gravity);
  return real(airtime.peak) - (gravity * gaining * gaining / 2) -
         (speeds.fall.count * (falling - gaining));
}

bool may_be_rising(const Entity& entity, const Step& step) {
  const std::int64_t jump = step.rules[entity.archetype].mobility.speeds.jump.count;
  const Duration rising(1000 * jump / step.game.gravity.count);
  return step.now() < step.entities.details[entity].airtime->since +
                          step.game.ticks(rising + (step.game.conduct.move_burst / 2));
}

bool is_near_floor(Position at, const MapIndex& map) {
  return std::ranges::any_of(feet_at(at, real(foot_tolerance) * 2 / 3), [&](Position foot) {
    bool found = false;
    map.floors.for_each_at(foot, [&](FloorPoint point) { found |= point.at.y <= at.y + 1_m; });
    return found;
  });
}

}  // namespace

Tick time_to_hear(const Game& game) {
  return game.ticks(std::max(game.max_rewind, Duration(250)) + max_queueing + Duration(350));
}

bool goes_through_map(Position from, Position to, const Entity& entity, const Step& step) {
  const MapIndex* map = step.terrain.map();
  if (map == nullptr) return to.y < -foot_tolerance;
  const Length chest = chest_of(entity, step);
  const auto under = step.locomotion(entity).support(to);
  const bool on_a_floor =
      under && std::abs(real(to.y) - real(under->floor)) <= real(foot_tolerance);
  if (map->solids.cuts(raised(from, chest), raised(to, chest)) ||
      (!on_a_floor &&
       map->solids.cuts(raised(to, chest), raised(to, foot_tolerance + Length{100}))))
    return true;
  if (!map->data.bare || step.game[entity.archetype].flies) return false;
  const std::int64_t samples = 1 + (static_cast<std::int64_t>(length(offset(from, to))) / 200);
  for (std::int64_t sample = 1; sample <= samples; ++sample) {
    if (!is_near_floor(interpolate({from}, {to}, sample, samples).at, *map)) return true;
  }
  return false;
}

double height_too_great(Position to, const Entity& entity, const Step& step) {
  if (!step.locomotion(entity).falls()) return 0;
  // A slope can take it higher than it could jump.
  const bool grounded = footing_at(to, entity, step) == Foothold::ground;
  const double climbed = grounded ? 2 * length(offset(step.pose(entity).at, to)) : 0;
  const double highest = highest_now(entity, step);
  const double from = grounded ? std::max(highest, real(step.pose(entity).at.y)) : highest;
  return std::max(real(to.y) - from - climbed - real(foot_tolerance), 0.0);
}

void note_footing(const Entity& entity, Speed speed, const Step& step) {
  if (!step.locomotion(entity).falls()) return;
  Details& details = step.entities.details.edit(entity);
  Airtime& airtime = details.airtime.edit();
  const Position at = step.pose(entity).at;
  const Foothold footing = footing_at(at, entity, step);
  if (footing == Foothold::ground) {
    // Its client hears of a slow or a root late, and may have jumped meanwhile.
    if (speed >= airtime.momentum || step.now() >= airtime.momentum_ends) airtime.momentum = speed;
    if (speed == airtime.momentum) airtime.momentum_ends = step.now() + time_to_hear(step.game);
    const Length jump = airtime.momentum > Speed{} ? step.game[entity.archetype].jump : Length{};
    airtime.peak = at.y + jump;
  } else if (footing == Foothold::slope) {
    // One that brushes a slope on its way up has not landed on it.
    if (may_be_rising(entity, step)) return;
    airtime.peak = std::min(airtime.peak, at.y);
  }
  if (footing != Foothold::none) airtime.since = step.now();
}

void pull_down(Entity& entity, const Step& step) {
  if (!step.locomotion(entity).falls() || step.game.conduct.observe_only) return;
  const Position at = step.pose(entity).at;
  const double highest = highest_now(entity, step);
  if (real(at.y) <= highest + real(foot_tolerance)) return;
  std::optional<double> ground;
  if (const auto under = step.locomotion(entity).support(at)) ground = real(under->floor);
  const MapIndex* map = step.terrain.map();
  // Its feet can be a little under the surface that it stands on, but not its chest.
  const Position chest = raised(at, chest_of(entity, step));
  if (const auto hit = map != nullptr ? map->solids.first_hit(chest, raised(chest, -deepest_look))
                                      : std::nullopt)
    ground = std::max(ground.value_or(-real(max_coordinate)),
                      real(chest.y) - (hit->share * real(deepest_look)));
  const double y = std::max(highest, ground.value_or(-real(max_coordinate)));
  if (y >= real(at.y)) return;
  move_to(entity, shifted3(at, {0, y - real(at.y), 0}), step);
  step.entities.details.edit(entity).displaced = step.now();
}

Speed momentum_of(const Entity& entity, const Step& step) {
  const Airtime& airtime = *step.entities.details[entity].airtime;
  return step.locomotion(entity).falls() && airtime.since < step.now() ? airtime.momentum : Speed{};
}

}  // namespace riposte
