#include "terrain/terrain.hpp"

#include <array>
#include <tuple>

#include "geometry/body.hpp"

namespace riposte {
namespace {

constexpr int most_slides = 4;

/// A piece of wall as one mover meets it, relative to where the mover began.
struct Obstacle {
  Segment line;
  double clearance = 0;
  std::pair<std::size_t, const void*> order;
};

Vec ground(Position at) { return {real(at.x), real(at.z)}; }
Segment relative(const Segment& line, Vec origin) { return {line.from - origin, line.to - origin}; }

/// The gap between the boxes round two segments, along the axis on which it is wider.
double boxes_apart(const Segment& a, const Segment& b) {
  const auto gap = [&](double Vec::* axis) {
    return std::max(std::min(a.from.*axis, a.to.*axis) - std::max(b.from.*axis, b.to.*axis),
                    std::min(b.from.*axis, b.to.*axis) - std::max(a.from.*axis, a.to.*axis));
  };
  return std::max(gap(&Vec::x), gap(&Vec::z));
}

/// Calls `visit(barrier, line as the body sees it)` for each within that range that is in its way.
void for_each_barrier(const MapIndex& map, Position at, Hull hull, double range,
                      const auto& visit) {
  map.barrier_grid.for_each_near(
      at, static_cast<std::int64_t>(range) + 1, [&](std::uint32_t index) {
        const Barrier& barrier = map.barriers[index];
        const Segment line = barrier.seen_from(at);
        if (barrier.high == Length{} || boxes_apart(line, {}) > range || distance(line, {}) > range)
          return;
        const double above = real(at.y) - barrier.foot_near(at);
        const double step = real(map.data.step);
        if (above + step < real(barrier.high) && above + hull.high - step > real(barrier.low))
          visit(barrier, line);
      });
}

/// The share of `way`, from the origin, after which a point first comes within `radius` of a line.
std::optional<double> entry(const Segment& line, Vec way, double radius) {
  if (distance(line, {}) <= radius) return 0;
  const double travel = length(way);
  if (travel == 0) return std::nullopt;
  const Vec heading = way * (1 / travel);

  double nearest = travel + 1;
  for (const Vec end : {line.from, line.to}) {
    const double aside = cross(heading, end);
    if (std::abs(aside) > radius || dot(heading, end) < 0) continue;
    nearest = std::min(nearest, dot(heading, end) - std::sqrt((radius * radius) - (aside * aside)));
  }
  if (const double span = length(line.to - line.from); span > 0) {
    const Vec along = (line.to - line.from) * (1 / span);
    const double aside = cross(along, line.from);
    const double closing = cross(along, heading) * (aside < 0 ? -1 : 1);
    if (closing > 0 && std::abs(aside) > radius) {
      const double reached = (std::abs(aside) - radius) / closing;
      const double where = dot((heading * reached) - line.from, along);
      if (0 <= where && where <= span) nearest = std::min(nearest, reached);
    }
  }
  return nearest <= travel ? std::optional(std::max(nearest, 0.0) / travel) : std::nullopt;
}

std::optional<double> meeting(const Obstacle& obstacle, Vec at, Vec way) {
  constexpr double tolerance = 1e-6;
  const Vec away = at - closest_point(obstacle.line, at);
  if (length(away) > obstacle.clearance + skin + tolerance)
    return entry(relative(obstacle.line, at), way, obstacle.clearance + skin);
  // Already against it, and free to go along it or away.
  return dot(away, way) < -tolerance * length(away) ? std::optional(0.0) : std::nullopt;
}

Vec slide_along(Vec way, std::span<const Obstacle> obstacles, int slides) {
  Vec at;
  for (; slides > 0; --slides) {
    const Obstacle* met = nullptr;
    double share = 1;
    for (const Obstacle& obstacle : obstacles) {
      const auto when = meeting(obstacle, at, way);
      if (!when || *when >= share) continue;
      share = *when;
      met = &obstacle;
    }
    at = at + way * share;
    if (met == nullptr) break;
    const Vec away = at - closest_point(met->line, at);
    const Vec normal = away * (1 / length(away));
    // The nudge undoes what rounding took, which would add up along a slanted wall.
    at = at + normal * std::clamp(met->clearance + skin - length(away), 0.0, 1.0);
    way = (way - normal * dot(way, normal)) * (1 - share);
  }
  return at;
}

/// The share of a line that comes before it passes within `margin` of that piece, if it does.
std::optional<double> crossing(const WallPiece& piece, Position from, Position to, double margin) {
  const Vec way = offset(from, to);
  const double radius = std::max(piece.half_thickness + margin, touching_gap);
  const Segment line = piece.seen_from(from);
  if (boxes_apart(line, {{}, way}) > radius + 1) return std::nullopt;
  const auto in = entry(line, way, radius);
  if (!in) return std::nullopt;
  const double out = 1 - entry(piece.seen_from(to), way * -1, radius).value_or(1 - *in);
  const double rise = real(to.y) - real(from.y);
  const double y_in = real(from.y) + (rise * *in);
  const double y_out = real(from.y) + (rise * out);
  if (std::min(y_in, y_out) > piece.top || std::max(y_in, y_out) < piece.base) return std::nullopt;
  // It may come in through the top or the bottom.
  const double level = std::clamp(y_in, piece.base, piece.top);
  return level == y_in ? *in : (level - real(from.y)) / rise;
}

std::shared_ptr<const WallIndex> index_walls(std::span<const Wall> walls, bool named_too) {
  std::vector<WallPiece> pieces;
  for (const Wall& wall : walls) {
    if (named_too || wall.name.empty()) add_pieces(wall, pieces);
  }
  if (pieces.empty()) return nullptr;
  const std::size_t most_entries = std::min<std::size_t>(65'536 + (256 * pieces.size()), 8'000'000);
  return std::make_shared<const WallIndex>(std::move(pieces), most_entries);
}

}  // namespace

Hull hull_of(const Body& body) {
  const auto [low, high] = heights_of(body.shape);
  return {static_cast<double>(bounding_radius(body.shape)), real(body.at.y) + real(low),
          real(body.at.y) + real(high)};
}

Terrain::Terrain(MapBounds bounds, std::span<const Wall> walls, std::shared_ptr<const Map> map)
    : bounds_(bounds), fixed_(index_walls(walls, true)), map_(std::move(map)) {}

Terrain::Terrain(const Game& game, std::span<const Wall> named_walls)
    : bounds_(game.bounds), fixed_(index_walls(game.walls, false)), map_(game.map) {
  for (const Wall& wall : named_walls) named_.change(wall);
  named_.finish_changes();
}

bool Terrain::has_room(Position at, Hull hull) const {
  bool room = clear_of_walls(at, hull);
  if (index_ == nullptr) return room;
  // Less 1 mm, since an edge's points are rounded and a path's corners know nothing of them.
  for_each_barrier(*index_, at, hull, clearance_of(*index_, hull) - 1,
                   [&](const Barrier&, const Segment&) { room = false; });
  return room;
}

bool Terrain::clear_of_walls(Position at, Hull hull) const {
  return !any_near({ground(at), ground(at)}, hull.radius + least_clearance,
                   [&](const WallPiece& piece, std::size_t /*place*/) {
                     return in_the_way(piece, at, hull) &&
                            distance(piece.seen_from(at), {}) < clearance_of(piece, hull);
                   });
}

Position Terrain::slide_among_walls(Position from, Position to, Hull hull, AtWall at_wall,
                                    bool heeds_edges) const {
  static thread_local std::vector<Obstacle> obstacles;
  obstacles.clear();
  const Vec way = offset(from, to);
  const double travel = reach_of_move(from, to);
  const auto add = [&](const WallPiece& piece, std::size_t place) {
    const Obstacle obstacle{piece.seen_from(from), clearance_of(piece, hull), {place, &piece}};
    const double reach = obstacle.clearance + travel;
    if (boxes_apart(obstacle.line, {}) <= reach && in_the_way(piece, from, hull) &&
        distance(obstacle.line, {}) <= reach)
      obstacles.push_back(obstacle);
    return false;
  };
  std::ignore = any_near({ground(from), ground(from)}, travel + hull.radius + least_clearance, add);
  if (heeds_edges) {
    const double clearance = clearance_of(*index_, hull);
    for_each_barrier(*index_, from, hull, clearance + travel,
                     [&](const Barrier& barrier, const Segment& line) {
                       obstacles.push_back({line, clearance, {SIZE_MAX, &barrier}});
                     });
  }
  if (obstacles.empty()) return to;
  // In the game's own order, so that the index decides no tie.
  std::ranges::sort(obstacles, {}, &Obstacle::order);
  obstacles.erase(std::ranges::unique(obstacles, {}, &Obstacle::order).begin(), obstacles.end());

  const Position end =
      shifted(from, slide_along(way, obstacles, at_wall == AtWall::slide ? most_slides : 1));
  const auto clear = [&](const Obstacle& obstacle) {
    return distance(obstacle.line, offset(from, end)) >=
           std::min(obstacle.clearance, distance(obstacle.line, {}));
  };
  return in_bounds(end) && std::ranges::all_of(obstacles, clear) ? end : from;
}

std::optional<double> Terrain::first_wall(Position from, Position to, double margin) const {
  std::optional<double> first;
  std::ignore = any_near({ground(from), ground(to)}, margin + touching_gap,
                         [&](const WallPiece& piece, std::size_t /*place*/) {
                           if (const auto share = crossing(piece, from, to, margin))
                             first = std::min(first.value_or(1), *share);
                           return false;
                         });
  if (const auto hit = index_ != nullptr ? index_->solids.first_hit(from, to) : std::nullopt)
    first = std::min(first.value_or(1), std::max(hit->share - (margin / distance3(from, to)), 0.0));
  return first;
}

bool Terrain::solids_shield(Position from, Position to, bool is_cut) const {
  // A floor is only about where the solids are, and can have steps.
  const Length lift = index_->data.step + Length{100};
  const auto is_downstairs = [&](Position at) {
    bool found = false;
    index_->floors.for_each_at(at, [&](FloorPoint lower) {
      found |= lower.at.y + lift < at.y && !index_->solids.cuts(raised(lower.at, lift), at);
    });
    return found;
  };
  const auto lifted = [&](Position at) {
    const auto floor = index_->floors.level_with(at);
    const bool on_it = floor && std::abs(real(floor->at.y) - real(at.y)) < real(lift) &&
                       (at.y >= floor->at.y || !is_downstairs(at));
    return on_it ? raised(floor->at, lift) : at;
  };
  const Position start = lifted(from);
  const Position end = lifted(to);
  return (is_cut && start == from && end == to) || index_->solids.cuts(start, end);
}

bool Terrain::shields(const PlacedArea& area, const Body& body) const {
  if (!has_obstacles()) return false;
  if (!area.is_ray()) return shields(area.origin(), middle_of(body));
  return first_wall(area.origin(), area.contact(body).on_ray, 0).has_value();
}

bool Terrain::any_wall_cuts(Position from, Position to) const {
  return any_near({ground(from), ground(to)}, touching_gap,
                  [&](const WallPiece& piece, std::size_t /*place*/) {
                    return crossing(piece, from, to, 0).has_value();
                  });
}

bool Terrain::hides(Position from, Position low, Position high) const {
  // A piece is convex, and so is its shadow. So that holds the box if it holds the corners.
  const std::array corners{low, high, Position{low.x, {}, high.z}, Position{high.x, {}, low.z}};
  const auto shades = [&](const WallPiece& piece, std::size_t /*place*/) {
    // A little thinner than it is, so that no rounding can let a line past.
    const double radius = std::max(piece.half_thickness, touching_gap) - (touching_gap / 2);
    const Segment line = piece.seen_from(from);
    return piece.base < real(std::min(from.y, low.y)) &&
           real(std::max(from.y, high.y)) < piece.top &&
           std::ranges::all_of(
               corners,
               [&](Position corner) {
                 return entry(line, offset(from, corner), radius).has_value();
               });
  };
  return any_near({ground(from), ground(low)}, touching_gap, shades);
}

}  // namespace riposte
