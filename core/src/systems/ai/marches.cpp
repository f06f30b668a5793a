#include "systems/ai/marches.hpp"

#include "systems/ai/npcs.hpp"
#include "systems/movement/journeys.hpp"
#include "systems/movement/motion.hpp"

namespace riposte {
namespace {

/// A crowd cannot all stand on one waypoint.
constexpr double near_waypoint = 1500;
/// A pet sets off after its owner from the one distance, and stops at the other.
constexpr double far_from_owner = 4000;
constexpr double near_owner = 2000;

void follow(const Entity& pet, const Entity& owner, const Behaviour& behaviour, const Step& step) {
  const Details& details = step.entities.details[pet];
  const Position goal = step.pose(owner).at;
  const double gap = distance3(step.pose(pet).at, goal);
  // It stays where it was sent, until its owner has left it far behind.
  if (details.memory->ordered && gap <= real(behaviour.leash)) return;
  if (details.memory->ordered) step.entities.details.edit(pet).memory.edit().ordered.reset();
  const std::optional<Position>& heading_for = details.journey.goal;
  if (gap <= near_owner) {
    halt(pet, step);
  } else if (has_route(pet, step) && heading_for ? distance3(*heading_for, goal) > near_owner
                                                 : gap > far_from_owner) {
    march_to(pet, goal, step);
  }
}

/// A fight can carry it past a waypoint, to which it should not turn back.
bool has_passed(Position at, const NpcMemory& memory) {
  const std::vector<Position>& waypoints = memory.march.waypoints;
  if (!memory.anchor || memory.next + 1 >= waypoints.size() || memory.march.patrols) return false;
  const Position next = waypoints[memory.next];
  const Position after = waypoints[memory.next + 1];
  return distance3(at, after) < distance3(next, after) &&
         distance3(*memory.anchor, after) >= distance3(next, after);
}

void march_on(const Entity& npc, const Step& step) {
  const Position at = step.pose(npc).at;
  const NpcMemory& memory = *step.entities.details[npc].memory;
  const std::vector<Position>& waypoints = memory.march.waypoints;
  const bool under_way = has_route(npc, step);
  const bool is_last = memory.next + 1 == waypoints.size() && !memory.march.patrols;
  const double gap = length(offset(at, waypoints[memory.next]));
  const bool exactly = is_last || !step.game[npc.archetype].solid;
  // One whose path has ended is as near as it will get.
  const bool arrived = (memory.heading_on && !under_way) || (gap <= near_waypoint && !exactly) ||
                       has_passed(at, memory);
  if (under_way && !arrived) return;

  NpcMemory& changed = step.entities.details.edit(npc).memory.edit();
  changed.anchor.reset();
  if (arrived && ++changed.next == changed.march.waypoints.size() && changed.march.patrols)
    changed.next = 0;
  changed.heading_on = is_marching(changed);
  if (changed.heading_on) {
    march_to(npc, changed.march.waypoints[changed.next], step);
  } else if (npc.npc) {
    changed.anchor = at;
  } else {
    set_march(npc, {}, step);
  }
}

}  // namespace

bool is_roamer(const Entity& npc, const Step& step) {
  const Details& details = step.entities.details[npc];
  return !details.memory->march.waypoints.empty() || details.tenure->owner != EntityId::none;
}

bool is_roaming(const Entity& npc, const Step& step) {
  return step.entities.details[npc].journey.purpose == Purpose::march;
}

Position home_of(const Entity& npc, const Step& step) {
  const Details& details = step.entities.details[npc];
  if (step.lists().directed.contains(npc)) {
    if (!details.memory->march.waypoints.empty())
      return details.memory->anchor.value_or(step.pose(npc).at);
    if (const Entity* owner = step.entities.find(details.tenure->owner))
      return step.pose(*owner).at;
  }
  return details.home.value_or(step.pose(npc)).at;
}

void march_to(const Entity& npc, Position goal, const Step& step) {
  step.entities.heading[npc] = {};
  ask_for_path(npc, Purpose::march, step.terrain.clamped(goal), step);
}

void roam(const Entity& npc, const Behaviour& behaviour, const Step& step) {
  if (step.entities.speed[npc] == Speed{} || step.game[npc.archetype].movement == Movement::backend)
    return;
  const Details& details = step.entities.details[npc];
  const NpcMemory& memory = *details.memory;
  if (is_marching(memory)) {
    march_on(npc, step);
  } else if (memory.anchor) {
    if (!has_route(npc, step) && distance3(step.pose(npc).at, *memory.anchor) > far_from_owner)
      march_to(npc, *memory.anchor, step);
  } else if (const Entity* owner = step.entities.find(details.tenure->owner)) {
    follow(npc, *owner, behaviour, step);
  }
}

void end_fight(const Entity& npc, const Step& step) {
  NpcMemory& memory = step.entities.details.edit(npc).memory.edit();
  memory.engaged = false;
  memory.heading_on = false;
  memory.threat.clear();
}

}  // namespace riposte
