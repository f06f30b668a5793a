#include "systems/movement/journeys.hpp"

#include "systems/movement/leaps.hpp"
#include "systems/movement/motion.hpp"
#include "terrain/paths/flight.hpp"

namespace riposte {
namespace {

constexpr int most_retries = 8;
/// How often a path is tried again against the walls that can change.
constexpr std::int64_t ticks_between_wall_checks = 16;
/// One that is this far above or below a waypoint has left its path.
constexpr double off_the_path = 1500;

bool flies(const Entity& entity, const Step& step) { return step.game[entity.archetype].flies; }

void ask_again(const Entity& entity, Journey& journey, const Step& step) {
  if (!journey.asked) journey.asked = step.now();
  step.lists().searching.insert(entity);
  step.lists().moving.insert(entity);
}

/// Without its start, unless it has to go there first.
FoundPath path_for(const Entity& entity, Position goal, Navigator& navigator, const Step& step) {
  constexpr double near_enough = 100;
  const Leap leap = step.entities.details[entity].forced_move.leap();
  const Position from = leap.left > Tick{} ? leap.to : step.pose(entity).at;
  FoundPath path = (flies(entity, step) ? find_flight : find_path)(navigator, from, goal,
                                                                   step.game.max_path_work);
  std::vector<Waypoint>& waypoints = path.waypoints;
  if (!waypoints.empty() && length(offset(from, waypoints.front().at)) < near_enough)
    waypoints.erase(waypoints.begin());
  if (waypoints.size() > max_waypoints) {
    waypoints.resize(max_waypoints);
    path.unfinished = true;
    path.reaches = false;
  }
  return path;
}

void report_path(const Entity& entity, const Journey& journey, const Step& step) {
  if (journey.purpose != Purpose::order) return;
  PathPlanned planned{entity.id, journey.reaches, journey.unfinished};
  for (const Waypoint& waypoint : journey.waypoints) planned.waypoints.push_back(waypoint.at);
  step.events.emplace_back(std::move(planned));
}

/// Further than one who stands on that place would keep it.
bool is_far_from(Position place, const Entity& entity, const Step& step) {
  const Position placed = step.locomotion(entity).placed_at(place).value_or(place);
  const Vec3 way = offset3(step.pose(entity).at, placed);
  return length(way.flat()) > 2000 + step.hull(entity).radius ||
         (step.game.gravity > Speed{} && std::abs(way.y) > 750);
}

/// It has no waypoints left.
void arrive(const Entity& entity, const Step& step) {
  Details& details = step.entities.details.edit(entity);
  Journey& journey = details.journey;
  if (journey.asked) return;
  if (journey.unfinished && ++journey.retries <= most_retries) {
    ask_again(entity, journey, step);
  } else if (journey.purpose != Purpose::chase) {
    const Journey ended = std::exchange(journey, {});
    if (!details.home) return;
    if (ended.purpose == Purpose::search)
      ask_for_path(entity, Purpose::home, details.home->at, step);
    // One that has jumped off its ledge, or been shut out, would never get back.
    if (ended.purpose == Purpose::home && !ended.reaches &&
        is_far_from(details.home->at, entity, step))
      details.forced_move = {.to = details.home->at, .left = Tick{1}, .blink = true};
  }
}

/// It tries again from where it is, or stops there.
void recover(const Entity& entity, Journey& journey, const Step& step) {
  // Others have taken the place, and it is as near as it will get.
  const bool crowded_out = journey.waypoints.size() == 1 && step.game[entity.archetype].solid &&
                           journey.nearest < 5_m && journey.retries > 0;
  journey.stalled = 0;
  if (++journey.retries <= most_retries && !crowded_out) {
    ask_again(entity, journey, step);
    return;
  }
  journey = {.purpose = journey.purpose, .in_vain = journey.in_vain};
  report_path(entity, journey, step);
  arrive(entity, step);
}

bool is_walled_off(const Entity& entity, const Journey& journey, const Step& step) {
  Navigator navigator = step.navigator(entity);
  Position from = step.pose(entity).at;
  return std::ranges::any_of(journey.waypoints, [&](const Waypoint& next) {
    return navigator.wall_between(std::exchange(from, next.at), next.at) != nullptr;
  });
}

void note_progress(const Entity& entity, Journey& journey, const Step& step) {
  const Length left(
      rounded(distance3(step.pose(entity).at, journey.waypoints.front().at), INT32_MAX));
  const Length enough(step.entities.speed[entity].count / step.game.tick_rate / 4);
  if (journey.nearest == Length{} || left < journey.nearest - enough) {
    journey.nearest = left;
    journey.stalled = 0;
    return;
  }
  ++journey.stalled;
  if (3 * journey.stalled > step.game.tick_rate)
    journey.jammed_until = step.now() + Tick(step.game.tick_rate);
  if (journey.stalled > step.game.tick_rate) recover(entity, journey, step);
}

/// Says whether it can go on to the waypoint after that one.
bool walk_to_waypoint(const Entity& entity, Mover& mover, double& stride, const Step& step) {
  const Journey& journey = step.entities.details[entity].journey;
  const Position waypoint = journey.waypoints.front().at;
  mover.head_for(waypoint, stride);
  const Vec3 way = offset3(step.pose(entity).at, waypoint);
  const bool last = journey.waypoints.size() == 1;
  // A corner that something keeps it from need not be touched.
  const double near = mover.hindered() && !last ? (2 * step.hull(entity).radius) + 300 : 0;
  const double above = flies(entity, step) ? 100 + near : off_the_path;
  return length(way.flat()) <= near && (step.game.gravity == Speed{} || std::abs(way.y) <= above ||
                                        (step.terrain.map() == nullptr && !flies(entity, step)));
}

/// Along the straight line to its next waypoint, as fast as both of its speeds allow.
Length fly_on(const Entity& entity, Mover& mover, double stride, const Step& step) {
  Journey& journey = step.entities.details.edit(entity).journey;
  if (stride == 0) return {};
  const Vec3 way = offset3(step.pose(entity).at, journey.waypoints.front().at);
  const double climb =
      std::max(step.game[entity.archetype].climb_speed.count / step.game.tick_rate, 1);
  const double ticks = std::max({length(way.flat()) / stride, std::abs(way.y) / climb, 1.0});
  stride = (length(way.flat()) / ticks) + 1;
  if (walk_to_waypoint(entity, mover, stride, step)) {
    journey.waypoints.erase(journey.waypoints.begin());
    journey.nearest = {};
    if (journey.waypoints.empty()) arrive(entity, step);
  } else {
    note_progress(entity, journey, step);
  }
  return Length(static_cast<std::int32_t>(nearest_whole(way.y / ticks)));
}

}  // namespace

bool can_go_straight(const Entity& entity, const Entity& other, const Step& step) {
  const Position goal = step.pose(other).at;
  const Position from = step.pose(entity).at;
  Navigator navigator = step.navigator(entity);
  return flies(entity, step)
             ? can_fly_straight(navigator, from, goal)
             : navigator.can_go_straight(from, goal, step.entities.floor_hint[entity],
                                         step.entities.floor_hint[other]);
}

void ask_for_path(const Entity& entity, Purpose purpose, Position goal, const Step& step) {
  Journey& journey = step.entities.details.edit(entity).journey;
  journey.purpose = purpose;
  journey.goal = goal;
  journey.retries = 0;
  ask_again(entity, journey, step);
}

void find_paths(PathWaits& waits, const Step& step) {
  std::vector<std::pair<Tick, Slot>> queue;
  for (const Slot slot : step.lists().searching) {
    if (const std::optional<Tick> asked = step.entities.details[slot].journey.asked) {
      queue.emplace_back(*asked, slot);
    } else {
      step.lists().searching.erase(slot);
    }
  }
  std::ranges::sort(queue);
  std::int64_t work = 0;
  for (const auto& [asked, slot] : queue) {
    if (work >= step.game.max_path_work) break;
    const Entity& entity = step.entities[slot];
    Journey& journey = step.entities.details.edit(entity).journey;
    Navigator navigator = step.navigator(entity);
    FoundPath path = path_for(entity, journey.goal.value_or(Position{}), navigator, step);
    work += navigator.work + 16;
    ++waits.at(std::min(index_of((step.now() - asked).count), waits.size() - 1));
    journey = {std::move(path.waypoints),
               {},
               journey.purpose,
               journey.goal,
               path.reaches,
               path.unfinished,
               {},
               0,
               journey.retries,
               path.reaches ? 0 : journey.in_vain,
               journey.jammed_until};
    report_path(entity, journey, step);
    if (step.game[entity.archetype].movement == Movement::claimed && !entity.npc &&
        !entity.compelled())
      journey = {};
    if (journey.waypoints.empty()) arrive(entity, step);
  }
}

Length follow_journey(const Entity& entity, Mover& mover, const Step& step) {
  Journey& journey = step.entities.details.edit(entity).journey;
  if (journey.waypoints.empty()) return {};
  if (!step.state.named_walls.empty() &&
      (step.now().count + entity.slot) % ticks_between_wall_checks == 0 &&
      is_walled_off(entity, journey, step))
    ask_again(entity, journey, step);
  double stride = static_cast<double>(step.entities.speed[entity].count) / step.game.tick_rate;
  if (flies(entity, step)) return fly_on(entity, mover, stride, step);
  while (!journey.waypoints.empty() && stride > 0) {
    const auto [at, leap] = journey.waypoints.front();
    if (leap) {
      leap_along_link(entity, at, step);
      stride = 0;
    } else if (!walk_to_waypoint(entity, mover, stride, step)) {
      note_progress(entity, journey, step);
      return {};
    }
    journey.waypoints.erase(journey.waypoints.begin());
    journey.nearest = {};
  }
  if (journey.waypoints.empty()) arrive(entity, step);
  return {};
}

}  // namespace riposte
