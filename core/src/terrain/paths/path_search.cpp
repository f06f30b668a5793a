#include "terrain/paths/path_search.hpp"

#include "terrain/paths/corner_search.hpp"

namespace riposte {
namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();

/// By halving, to a few millimetres.
FloorPoint furthest_toward(FloorPoint from, Position to, Navigator& navigator) {
  FloorPoint best = from;
  const Vec way = offset(from.at, to);
  for (double clear = 0, blocked = 1; (blocked - clear) * length(way) > 4;) {
    const double share = (clear + blocked) / 2;
    Position at = shifted(from.at, way * share);
    at.y = best.at.y;
    const auto point = navigator.locate(at, no_limit);
    const bool fits = point && navigator.is_clear(from, *point);
    (fits ? clear : blocked) = share;
    if (fits) best = *point;
  }
  return best;
}

/// Along whatever has stopped it.
FloorPoint slid_toward(FloorPoint stop, Position goal, Navigator& navigator) {
  constexpr double furthest = 16'000;
  const Vec way = offset(stop.at, goal);
  const Position aim = shifted(stop.at, way * (furthest / std::max(length(way), furthest)));
  Hull wider = navigator.hull();
  wider.radius += corner_margin;
  navigator.work += 256;
  return furthest_toward(stop, navigator.terrain().slide(stop.at, aim, wider, AtWall::slide),
                         navigator);
}

/// Straight at it, and then along whatever is in the way. Adds the waypoints, and gives the last.
FloorPoint approach(FloorPoint from, Position goal, Navigator& navigator,
                    std::vector<Waypoint>& waypoints) {
  constexpr int most_slides = 3;
  FloorPoint stop = furthest_toward(from, goal, navigator);
  for (int slide = 0; slide < most_slides; ++slide) {
    const FloorPoint next = slid_toward(stop, goal, navigator);
    if (distance3(next.at, goal) + corner_margin >= distance3(stop.at, goal)) break;
    if (!navigator.is_clear(from, next)) {
      waypoints.push_back({stop.at});
      from = stop;
    }
    stop = next;
  }
  if (stop.at != from.at) waypoints.push_back({stop.at});
  return stop;
}

/// To the place nearest the goal that can be walked to from a corner that the search has reached.
std::vector<Waypoint> path_toward(Position goal, CornerSearch& search, Navigator& navigator) {
  constexpr std::size_t most_tries = 24;
  std::vector<std::pair<double, std::uint32_t>> nearest;
  // The start is always tried.
  for (const std::uint32_t node : search.closed())
    nearest.emplace_back(nearest.empty() ? 0 : distance3(search.place_of(node).at, goal), node);
  const std::span tried = std::span(nearest).first(std::min(nearest.size(), most_tries));
  std::ranges::partial_sort(nearest, nearest.begin() + std::ssize(tried));
  std::vector<Waypoint> best;
  double least = no_limit;
  for (const auto& [distance, node] : tried) {
    const FloorPoint from = search.place_of(node);
    std::vector<Waypoint> rest;
    const FloorPoint end = approach(from, goal, navigator, rest);
    // Of two ends that are about as near, it takes the one with the shorter path.
    const double score =
        distance3(end.at, goal) + ((search.cost_of(node) + distance3(from.at, end.at)) / 256);
    if (score >= least) continue;
    least = score;
    best = search.path_to(node);
    best.insert(best.end(), rest.begin(), rest.end());
  }
  return best;
}

FoundPath search_between(Navigator& navigator, FloorPoint start, FloorPoint goal,
                         std::int64_t until_work) {
  if (navigator.is_clear(start, goal)) return {{{start.at}, {goal.at}}, true};
  CornerSearch search(navigator, start, goal);
  if (search.run(until_work)) return {search.path_to(search.goal()), true};
  return {path_toward(goal.at, search, navigator), false, !search.exhausted()};
}

}  // namespace

FoundPath find_path(Navigator& navigator, Position from, Position to, std::int64_t most_work) {
  const std::int64_t until_work = navigator.work + most_work;
  const CornerGraph* graph = navigator.graph();
  const auto start = navigator.nearest_room(from, to);
  if (!start) return {};
  if (graph == nullptr) to.y = from.y;
  auto goal = navigator.nearest_room(to, from);
  // A walker is at a goal that its body covers.
  const double reach = std::max(
      navigator.hull().radius, graph != nullptr ? real(navigator.terrain().map()->data.radius) : 0);
  bool is_the_goal = goal && length(offset(goal->at, to)) <= reach + end_slack;
  if (goal && graph != nullptr && graph->island_of(goal->floor) != graph->island_of(start->floor)) {
    goal = navigator.nearest_room(goal->at, from, graph->island_of(start->floor));
    is_the_goal = false;
  }
  if (!goal) return {{{start->at}}};
  FoundPath path = search_between(navigator, *start, *goal, until_work);
  path.reaches &= is_the_goal;
  return path;
}

}  // namespace riposte
