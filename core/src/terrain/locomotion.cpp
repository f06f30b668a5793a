#include "terrain/locomotion.hpp"
#include "geometry/stride.hpp"

namespace riposte {
namespace {

/// On a map, a longer move is made in parts, so that each starts at the right height.
constexpr std::int64_t longest_part = 400;

/// Rounded down, and held within the world.
[[gnu::always_inline]] inline Length height_within_world(double height) {
  return Length(static_cast<std::int32_t>(
      std::clamp(std::floor(height), -real(max_coordinate), real(max_coordinate))));
}

}  // namespace

Support Locomotion::support_on(Length floor, Length headroom) const {
  return {floor, height_within_world(real(floor) + real(headroom) - mobility_->hull.high)};
}

std::optional<Support> Locomotion::support_of_map(const MapIndex& map, Position at,
                                                  Length reach) const {
  const Hull hull = mobility_->hull;
  std::optional<Support> best;
  map.floors.for_each_with_headroom(at, [&](FloorPoint point, Length headroom) {
    if (point.at.y > at.y + reach) return;
    const Support found = support_on(point.at.y, headroom);
    if (!best || std::tie(found.floor, best->ceiling) > std::tie(best->floor, found.ceiling))
      best = found;
  });
  if (best && best->floor >= at.y - reach) return best;
  // Floors stop short of a ledge, and of the cliff below it. The tops of their edges fill the gap.
  const double range = std::max(real(map.data.lip), clearance_of(map, hull));
  map.barrier_grid.for_each_near(
      at, static_cast<std::int64_t>(range) + 1, [&](std::uint32_t index) {
        const Barrier& barrier = map.barriers[index];
        if (barrier.low > Length{} || distance(barrier.seen_from(at), {}) >= range) return;
        const Length top = height_within_world(barrier.foot_near(at) + real(barrier.high));
        if (top > at.y + reach || (best && top <= best->floor)) return;
        best = {top, best.value_or(Support{}).ceiling};
      });
  return best;
}

Support Locomotion::support_among_walls(Support best, Position at) const {
  const Hull hull = mobility_->hull;
  terrain_->for_each_wall_near(at, at, hull.radius + least_clearance, [&](const WallPiece& piece) {
    if (in_the_way(piece, at, hull) ||
        distance(piece.seen_from(at), {}) >= clearance_of(piece, hull))
      return;
    if (real(at.y) + hull.low >= piece.top) {
      best.floor = std::max(best.floor, height_within_world(piece.top - hull.low));
    } else {
      best.ceiling = std::min(best.ceiling, height_within_world(piece.base - hull.high - 1));
    }
  });
  return best;
}

// Inlined, a walker that needs no ceiling pays for none.
[[gnu::always_inline]] inline std::optional<Support> Locomotion::support(Position at,
                                                                         Length reach) const {
  Support best;
  if (const MapIndex* map = terrain_->map()) {
    if (const auto only =
            hint_ != nullptr ? map->floors.only_floor(at, reach, *hint_) : std::nullopt) {
      best = support_on(only->height, only->headroom);
    } else if (const auto found = support_of_map(*map, at, reach)) {
      best = *found;
    } else {
      return std::nullopt;
    }
  }
  return terrain_->has_wall_pieces() ? support_among_walls(best, at) : best;
}

std::optional<Support> Locomotion::support(Position at) const { return support(at, step()); }

std::optional<Position> Locomotion::placed_at(Position at) const {
  if (mobility_->gravity == Speed{}) return at;
  if (const auto under = support(at)) return Position{at.x, std::max(at.y, under->floor), at.z};
  if (const auto above = terrain_->map()->floors.level_with(at)) return above->at;
  return falls() ? std::nullopt : std::optional(at);
}

Kinematics Locomotion::begin(Position at, Speed rise) const {
  if (!falls() || rise > Speed{}) return {at, rise};
  const auto under = support(at);
  if (under && under->floor < at.y) return {at, rise};
  // One that is over nothing stays where it is.
  return {{at.x, under ? under->floor : at.y, at.z}, {}, true};
}

void Locomotion::jump(Kinematics& body) const {
  if (body.grounded && mobility_->speeds.jump > Speed{}) body = {body.at, mobility_->speeds.jump};
}

Position Locomotion::flown(Position from, Position to) const {
  if (terrain_->map() == nullptr || from == to) return to;
  const Hull hull = mobility_->hull;
  const Length middle = height_within_world((hull.low + hull.high) / 2);
  const Length aside = height_within_world(std::max(hull.radius, least_clearance));
  const Length above = height_within_world(std::max((hull.high - hull.low) / 2, least_clearance));
  const auto beyond = [](Length start, Length end, Length margin) {
    if (start == end) return end;
    return end > start ? end + margin : end - margin;
  };
  const Position probe{beyond(from.x, to.x, aside), beyond(from.y, to.y, above),
                       beyond(from.z, to.z, aside)};
  return terrain_->map()->solids.cuts(raised(from, middle), raised(probe, middle)) ? from : to;
}

Position Locomotion::flown_level(Position from, Position to) const {
  const Position across = flown(from, {to.x, to.y, from.z});
  return flown(across, {across.x, to.y, to.z});
}

bool Locomotion::slopes_up_to(Length floor, Position from, Length reach) const {
  const auto here = support(from);
  return here && floor <= here->floor + reach;
}

void Locomotion::walk_with_gravity(Kinematics& body, Position goal, AtWall at_wall) const {
  const bool on_map = terrain_->map() != nullptr;
  const std::int64_t x = std::int64_t{goal.x.count} - body.at.x.count;
  const std::int64_t z = std::int64_t{goal.z.count} - body.at.z.count;
  const std::int64_t parts = on_map ? 1 + ((std::abs(x) + std::abs(z)) / longest_part) : 1;
  for (std::int64_t part = 0; part < parts; ++part) {
    const auto share_of = [&](std::int64_t all) {
      return parts == 1 ? all : (all * (part + 1) / parts) - (all * part / parts);
    };
    const Position wanted = advanced(body.at, share_of(x), share_of(z));
    Position end = terrain_->slide(body.at, wanted, mobility_->hull, at_wall, falls());
    if (!falls()) end = flown_level(body.at, end);
    const Length travel(static_cast<std::int32_t>(std::abs(share_of(x)) + std::abs(share_of(z))));
    const Length reach = on_map ? step() + travel + travel : Length{};
    auto under = support(end, reach);
    // The longer reach is for slopes. It must not lift a body in the air on to a bridge.
    if (!body.grounded && under && under->floor > end.y + step() &&
        !slopes_up_to(under->floor, body.at, reach))
      under = support(end);
    if (end == body.at || (!under && falls())) break;
    body.at = end;
    body.grounded = body.grounded && under && under->floor >= end.y - reach;
    if (under && (body.grounded || under->floor > end.y)) body.at.y = under->floor;
    if (at_wall == AtWall::stop && end != wanted) break;
  }
}

void Locomotion::end(Kinematics& body, Length climb) const {
  const auto& [hull, speeds, gravity, tick_rate] = *mobility_;
  if (gravity == Speed{} || body.grounded || (speeds.flies && climb == Length{})) return;
  const std::int32_t loss = std::max(gravity.count / tick_rate, 1);
  const std::int32_t most = speeds.climb.count / tick_rate;
  const std::int32_t change = speeds.flies ? std::clamp(climb.count, -most, most)
                                           : (body.rise.count - (loss / 2)) / tick_rate;
  const auto under = support(body.at);
  Length y = height_within_world(real(body.at.y) + change);
  if (!speeds.flies) body.rise = std::max(body.rise - Speed(loss), -speeds.fall);
  if (under && change > 0 && y > under->ceiling) {
    y = std::max(body.at.y, under->ceiling);
    body.rise = std::min(body.rise, Speed{});
  }
  if (change <= 0 && (under ? y <= under->floor : falls())) {
    body = {{body.at.x, under ? under->floor : body.at.y, body.at.z}, {}, falls()};
  } else {
    const Position to{body.at.x, y, body.at.z};
    body.at = speeds.flies ? flown(body.at, to) : to;
  }
}

Position leap_on(Position from, Leap& leap) {
  const std::int64_t left = leap.left.count;
  const Position straight = interpolate({from}, {leap.to}, 1, left).at;
  const std::int64_t lift = leap.pull * (left - 1) / 512;
  leap = left > 1 ? Leap{leap.to, Tick(left - 1), leap.pull} : Leap{};
  return {straight.x, height_within_world(real(straight.y) + static_cast<double>(lift)),
          straight.z};
}

}  // namespace riposte
