#include "terrain/paths/corner_search.hpp"

namespace riposte {
namespace {

/// What is left to go counts this many times, which cuts a search in the open to a fraction. No
/// path is longer than the shortest by more than this.
constexpr double greed = 1.015;
/// After that much work, it pays to find all that the goal can see, and use the landmarks.
constexpr std::int64_t easy_work = 1500;

/// No line from an eye, through the part of an edge that is in a wedge, and on to a goal is
/// shorter.
double estimate_through(const ViewWedge& wedge, const NavMesh::FloorEdge& edge, Position eye,
                        Position goal) {
  const Vec from = offset(eye, edge.from);
  const Vec along = offset(edge.from, edge.to);
  const double height = cross(from, along);
  Vec aim = offset(eye, goal);
  // A goal on this side of the edge is as far as its mirror image.
  if (const double short_by = height - cross(aim, along); short_by > 0)
    aim = aim + Vec{along.z, -along.x} * (2 * short_by / dot(along, along));
  const Vec right = offset(eye, wedge.right);
  const Vec left = offset(eye, wedge.left);
  const auto by_way_of = [&](Vec ray) {
    const Vec point = ray * (height / cross(ray, along));
    return length(point) + (greed * length(aim - point));
  };
  const bool past_right = cross(right, aim) < 0;
  const bool past_left = cross(left, aim) > 0;
  if (past_right && past_left) return std::min(by_way_of(right), by_way_of(left));
  if (past_right) return by_way_of(right);
  return by_way_of(past_left ? left : aim);
}

}  // namespace

CornerSearch::SearchMemory& CornerSearch::memory_of_thread() {
  static thread_local SearchMemory memory;
  return memory;
}

CornerSearch::CornerSearch(Navigator& navigator, FloorPoint start, FloorPoint goal)
    : navigator_(navigator),
      graph_(navigator.graph()),
      fixed_(graph_ != nullptr ? graph_->corners() : std::span<const PathCorner>()),
      start_(static_cast<std::uint32_t>(fixed_.size())),
      goal_(start_ + 1),
      goal_at_(goal.at),
      direct_(length(offset(start.at, goal.at))),
      horizon_((direct_ * (greed + 0.02)) + 1500) {
  memory_.open.clear();
  memory_.deferred.clear();
  memory_.wedges.clear();
  memory_.closed.clear();
  memory_.added = {{start}, {goal}};
  memory_.touched.reset(start_);
  memory_.reached.resize(start_);
  memory_.reached.resize(goal_ + 1);
}

bool CornerSearch::run(std::int64_t until_work) {
  const std::int64_t hard_from = navigator_.work + easy_work;
  close({.to = start_, .from = start_});
  std::vector<Opening>& open = memory_.open;
  while (!exhausted() && navigator_.work < until_work && !state(goal_).closed) {
    if (graph_ != nullptr && !bounds_ && navigator_.work > hard_from) use_landmarks();
    if (open.empty()) {
      widen_horizon();
      continue;
    }
    std::pop_heap(open.begin(), open.end());  // NOLINT(modernize-use-ranges): it has only <
    const Opening next = open.back();
    open.pop_back();
    navigator_.work += 2;
    if (next.kind == Opening::Kind::wedge) {
      look_into(memory_.wedges[next.to], next.from);
    } else if (!state(next.to).closed && can_take(next)) {
      close(next);
    }
  }
  return state(goal_).closed;
}

void CornerSearch::widen_horizon() {
  horizon_ = direct_ + (3 * (horizon_ - direct_));
  navigator_.work += std::ssize(memory_.deferred) / 8;
  std::erase_if(memory_.deferred, [&](const Opening& opening) {
    if (opening.estimate > horizon_) return false;
    admit(opening);
    return true;
  });
}

void CornerSearch::use_landmarks() {
  GoalBounds& bounds = bounds_.emplace();
  navigator_.work += graph_->for_each_in_sight(corner(goal_).point, [&](std::uint32_t node) {
    const Vec way = offset(corner(node).point.at, goal_at_);
    const double span = length(way);
    if (!corner(node).is_tangent(way, span, end_slack)) return;
    state(node).sees_goal = true;
    bounds.add(graph_->landmarks_of(node), static_cast<float>(span));
  });
  std::vector<Opening>& waiting = memory_.deferred;
  waiting.insert(waiting.end(), memory_.open.begin(), memory_.open.end());
  memory_.open.clear();
  horizon_ = std::numeric_limits<double>::infinity();
  for (const Opening& opening : waiting) admit(opening);
  waiting.clear();
}

void CornerSearch::admit(Opening opening) {
  if (opening.kind != Opening::Kind::wedge) {
    Reached& known = state(opening.to);
    if (known.closed || opening.cost > known.cost) return;
    if (opening.kind != Opening::Kind::line && !navigator_.terrain().has_wall_pieces())
      known.cost = opening.cost;
    if (bounds_ && opening.to < start_) {
      const double left = bounds_->from(graph_->landmarks_of(opening.to));
      opening.estimate = std::max(opening.estimate, opening.cost + (greed * left));
    }
  }
  memory_.open.push_back(opening);
  std::push_heap(memory_.open.begin(), memory_.open.end());  // NOLINT(modernize-use-ranges)
  ++navigator_.work;
}

void CornerSearch::offer_line(const CornerGraph::Line& line, std::uint32_t from, double cost,
                              Opening::Kind kind) {
  cost += static_cast<double>(line.cost);
  offer({cost + (greed * length(offset({line.end.x, {}, line.end.z}, goal_at_))), cost, line.to,
         from, kind});
}

void CornerSearch::offer_if_tangent(std::uint32_t from, std::uint32_t to) {
  const Vec way = offset(corner(from).point.at, corner(to).point.at);
  const double span = length(way);
  const double slack = from == start_ || to == goal_ ? end_slack : 3;
  if (!corner(from).is_tangent(way, span, slack) || !corner(to).is_tangent(way, span, slack))
    return;
  const double cost = state(from).cost + span;
  offer({cost + (greed * length(offset(corner(to).point.at, goal_at_))), cost, to, from});
}

void CornerSearch::offer_wall_corners(std::uint32_t from, std::uint32_t first) {
  const auto end = static_cast<std::uint32_t>(memory_.reached.size());
  navigator_.work += (end - first) / 4;
  for (std::uint32_t to = first; to < end; ++to) offer_if_tangent(from, to);
}

// A shortest path goes on round an obstacle the way that it came, and bends only towards it.
void CornerSearch::offer_graph_lines(const Opening& arrival) {
  const std::uint32_t node = arrival.to;
  const PathCorner& here = corner(node);
  const Vec way = offset(corner(arrival.from).point.at, here.point.at);
  const double span = length(way);
  const bool any_way = here.spread == 1 || span <= 1000;
  const double slack = arrival.from == start_ ? end_slack : 10;
  const double most_lean = any_way ? 2 : ((dot(way, here.outward) + slack) / span) + 0.01;
  std::int64_t count = 0;
  for (const CornerGraph::Line& line :
       any_way ? graph_->lines_from(node) : graph_->lines_from(node, here.is_clockwise(way))) {
    if (static_cast<double>(line.lean) > most_lean) break;
    offer_line(line, node, arrival.cost, Opening::Kind::line_on_floors);
    ++count;
  }
  navigator_.work += count / 4;
  if (const auto link = here.spread == 1 ? graph_->link_at(node) : std::nullopt;
      link && link->starts_here)
    offer_line(link->line, node, arrival.cost, Opening::Kind::leap);
}

void CornerSearch::look_into(ViewWedge wedge, std::uint32_t node) {
  const Position eye = corner(node).point.at;
  const double cost = state(node).cost;
  graph_->for_each_in(wedge, eye, [&](std::uint32_t other) { offer_if_tangent(node, other); });
  navigator_.terrain().map()->mesh.for_each_wedge_beyond(
      wedge, eye, graph_->needed(), [&](const ViewWedge& next, const NavMesh::FloorEdge& edge) {
        offer({cost + estimate_through(next, edge, eye, goal_at_), cost,
               static_cast<std::uint32_t>(memory_.wedges.size()), node, Opening::Kind::wedge});
        memory_.wedges.push_back(next);
      });
}

void CornerSearch::close(const Opening& line) {
  const std::uint32_t node = line.to;
  const bool may_see_goal = node >= start_ || !bounds_ || state(node).sees_goal;
  state(node) = {line.cost, line.from, line.kind == Opening::Kind::leap, true};
  if (node == goal_) return;
  memory_.closed.push_back(node);
  // The caller has tried the line from the start, which is wanted again only to meet its wall.
  if (may_see_goal && (node != start_ || navigator_.terrain().has_wall_pieces()))
    offer_if_tangent(node, goal_);
  if (node < start_) {
    offer_graph_lines(line);
  } else if (graph_ != nullptr) {
    navigator_.terrain().map()->mesh.for_each_own_wedge(
        corner(node).point, graph_->needed(),
        [&](const ViewWedge& wedge) { look_into(wedge, node); });
  }
  offer_wall_corners(node, goal_ + 1);
}

bool CornerSearch::can_take(const Opening& line) {
  const FloorPoint from = corner(line.from).point;
  const FloorPoint to = corner(line.to).point;
  if (line.kind == Opening::Kind::line && !navigator_.keeps_to_floors(from, to)) return false;
  if (!navigator_.terrain().has_wall_pieces()) return true;
  const WallPiece* wall = navigator_.wall_between(from.at, to.at);
  if (wall != nullptr && known_walls_.insert(wall).second) add_corners_of(*wall);
  return wall == nullptr;
}

void CornerSearch::add_corners_of(const WallPiece& piece) {
  const auto first = static_cast<std::uint32_t>(memory_.reached.size());
  const Vec along = piece.line.to - piece.line.from;
  const Vec ahead = length(along) > 0 ? along * (1 / length(along)) : Vec{0, 1};
  for (const auto& [end, left] : {std::pair(piece.line.to, Vec{-ahead.z, ahead.x}),
                                  std::pair(piece.line.from, Vec{ahead.z, -ahead.x})}) {
    const Position tip = shifted({{}, corner(start_).point.at.y, {}}, end);
    for_each_corner_round(left, left * -1, clearance_of(piece, navigator_.hull()),
                          [&](Vec way, Vec outward, double spread) {
                            add_wall_corner({{shifted(tip, way)}, outward, spread}, piece);
                          });
  }
  for (const std::uint32_t node : memory_.closed) offer_wall_corners(node, first);
}

void CornerSearch::add_wall_corner(PathCorner added, const WallPiece& piece) {
  std::vector<Position> places{added.point.at};
  if (graph_ != nullptr) {
    places.clear();
    navigator_.terrain().map()->floors.for_each_at(added.point.at, [&](FloorPoint point) {
      if (in_the_way(piece, point.at, navigator_.hull())) places.push_back(point.at);
    });
  }
  for (const Position at : places) {
    const auto point = navigator_.locate(at, 0);
    if (!point) continue;
    added.point = *point;
    memory_.added.push_back(added);
    memory_.reached.emplace_back();
  }
}

std::vector<Waypoint> CornerSearch::path_to(std::uint32_t node) {
  std::vector<Waypoint> path;
  for (; node != start_; node = state(node).from)
    path.push_back({corner(node).point.at, state(node).leap});
  path.push_back({corner(start_).point.at});
  std::ranges::reverse(path);
  return path;
}

}  // namespace riposte
