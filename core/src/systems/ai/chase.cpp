#include "systems/ai/chase.hpp"

#include "systems/movement/journeys.hpp"
#include "systems/movement/motion.hpp"

namespace riposte {
namespace {

constexpr int seconds_in_vain = 3;

/// A path to a far target stays good for longer.
bool is_stale(const Journey& journey, Position from, Position target) {
  return !journey.goal || (journey.waypoints.empty() && journey.reaches) ||
         distance3(*journey.goal, target) > std::max(1500.0, distance3(from, target) / 3);
}

void look_again(const Entity& entity, const Entity& chased, const Step& step) {
  const Position target = step.pose(chased).at;
  const Position from = step.pose(entity).at;
  // One that flies climbs only along a path.
  const bool level =
      !step.game[entity.archetype].flies || std::abs(real(target.y) - real(from.y)) < 100;
  if (level && can_go_straight(entity, chased, step)) {
    const Journey straight{.purpose = Purpose::chase};
    if (step.entities.details[entity].journey != straight)
      step.entities.details.edit(entity).journey = straight;
    return;
  }
  Journey& journey = step.entities.details.edit(entity).journey;
  if (journey.asked) return;
  if (journey.goal && !journey.reaches)
    journey.in_vain += journey.waypoints.empty() ? ticks_between_looks : ticks_between_looks / 4;
  if (is_stale(journey, from, target)) ask_for_path(entity, Purpose::chase, target, step);
}

}  // namespace

bool can_await_turn(const Entity& npc, const Entity& target, double gap, const Step& step) {
  const double closing = step.entities.speed[npc].count + step.entities.speed[target].count;
  // The history must still hold where it last saw its target.
  return is_turn_of(npc.slot, step) && gap > closing * ticks_between_turns / step.game.tick_rate &&
         step.game.ticks(step.game.history) > Tick(ticks_between_turns);
}

ChaseMove plan_chase(const Entity& entity, const Entity& target, const Step& step) {
  if (step.entities.speed[entity] == Speed{}) return ChaseMove::straight;
  if (looks_now(entity.slot, step) ||
      step.entities.details[entity].journey.purpose != Purpose::chase)
    look_again(entity, target, step);
  const Journey& journey = step.entities.details[entity].journey;
  if (journey.in_vain >= seconds_in_vain * step.game.tick_rate) {
    step.entities.details.edit(entity).journey = {};
    return ChaseMove::unreachable;
  }
  const bool has_arrived = journey.reaches && !journey.under_way();
  return !journey.goal || has_arrived ? ChaseMove::straight : ChaseMove::by_path;
}

void pause_chase(const Entity& entity, const Step& step) {
  if (step.entities.details[entity].journey.goal) step.entities.details.edit(entity).journey = {};
}

void send_home(const Entity& npc, Position home, std::optional<Position> by, const Step& step) {
  if (uses_paths(step)) {
    ask_for_path(npc, by ? Purpose::search : Purpose::home, by.value_or(home), step);
    return;
  }
  std::vector<GroundPoint> route{{home.x, home.z}};
  if (by) route.insert(route.begin(), {by->x, by->z});
  set_route(npc, std::move(route), step);
}

bool is_searching(const Entity& npc, Position home, const Step& step) {
  const Details& details = step.entities.details[npc];
  return details.journey.purpose == Purpose::search ||
         (details.route.size() == 2 && details.route.back() == GroundPoint{home.x, home.z} &&
          step.corrections.has(Correction::npcs_need_sight));
}

}  // namespace riposte
