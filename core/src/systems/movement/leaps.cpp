#include "systems/movement/leaps.hpp"

#include "systems/movement/motion.hpp"
#include "systems/movement/mover.hpp"

namespace riposte {
namespace {

constexpr int arc_pieces = 8;
/// How far from where it was aimed a leap can land.
constexpr std::int64_t landing_range = 2000;

/// The map's floors are only about where its solids are, so feet and head get a little slack there.
bool is_arc_clear(Position from, Position to, Length height, Hull hull, const Terrain& terrain) {
  constexpr double slack = 250;
  const auto above = [](Position at, double rise) { return shifted3(at, {0, rise, 0}); };
  const double feet = hull.low + slack;
  const double head = std::max(hull.high - slack, feet);
  Position last = from;
  for (int piece = 1; piece <= arc_pieces; ++piece) {
    const double share = static_cast<double>(piece) / arc_pieces;
    const Position next = above(interpolate({from}, {to}, piece, arc_pieces).at,
                                4 * real(height) * share * (1 - share));
    const auto is_cut = [&](double rise) {
      return terrain.first_wall(above(last, rise), above(next, rise), 0).has_value();
    };
    if (std::ranges::any_of(std::array{feet, (feet + head) / 2, head}, is_cut) ||
        terrain.walls_cut(above(last, hull.low + 1), above(next, hull.low + 1)) ||
        (piece < arc_pieces && terrain.first_wall(above(next, feet), above(next, head), 0)))
      return false;
    last = next;
  }
  return true;
}

/// That height, or a lower one that passes under a ceiling. Empty if none is clear.
std::optional<Length> clear_height(Position from, Position to, Length height, Hull hull,
                                   const Terrain& terrain) {
  for (const int eighths : {8, 6, 4, 2, 1}) {
    const Length tried(height.count * eighths / 8);
    if (is_arc_clear(from, to, tried, hull, terrain)) return tried;
  }
  return std::nullopt;
}

/// The place itself, for one that does not fall or has nothing under it.
Position ground_under(Position at, const Locomotion& locomotion) {
  const auto under = locomotion.falls() ? locomotion.support(at) : std::nullopt;
  return under ? Position{at.x, under->floor, at.z} : at;
}

/// First the ground at the aim's own height, if it has room, and then the highest that it can get
/// to.
std::vector<Position> landings_at(Position aim, Length height, const Entity& entity,
                                  const Step& step) {
  const Position from = step.pose(entity).at;
  const Locomotion locomotion = step.locomotion(entity);
  std::vector<Position> landings;
  const auto add = [&](Position place) {
    const auto room = step.navigator(entity).room_within(place, from, landing_range);
    if (!room) return;
    const Position to = locomotion.falls()
                            ? ground_under(room->at, locomotion)
                            : Position{room->at.x, std::max(room->at.y, from.y), room->at.z};
    if (landings.empty() || landings.back() != to) landings.push_back(to);
  };
  aim.y = std::min(aim.y, from.y + height);
  if (const Position level = ground_under(aim, locomotion);
      locomotion.falls() && locomotion.support(aim) &&
      step.terrain.has_room(level, step.hull(entity)))
    add(level);
  aim.y = from.y;
  const bool has_ground = locomotion.falls() && locomotion.support(raised(aim, height));
  add(has_ground ? ground_under(raised(aim, height), locomotion) : aim);
  return landings;
}

}  // namespace

ForcedMove arc_to(Position to, Length height, Tick time) {
  const auto ticks = static_cast<double>(time.count);
  return {to, time, false,
          std::max<std::int64_t>(nearest_whole(real(height) * 8 * 256 / (ticks * ticks)), 1)};
}

void start_leap(const Entity& entity, Position toward, Length height, Tick time, const Step& step) {
  const Position from = step.pose(entity).at;
  const Locomotion locomotion = step.locomotion(entity);
  step.entities.details.edit(entity).fall = {.loose = locomotion.falls()};
  for (int part = is_over(from, toward) ? 0 : arc_pieces; part > 0; --part) {
    const Position aim = step.terrain.clamped(interpolate({from}, {toward}, part, arc_pieces).at);
    for (const Position to : landings_at(aim, height, entity, step)) {
      const auto clear = clear_height(from, to, height, step.hull(entity), step.terrain);
      if (!clear) continue;
      force_move(entity, arc_to(to, *clear, time), step);
      return;
    }
  }
  // One that is in the middle of a leap may have nothing under it.
  const Leap earlier = step.entities.details[entity].forced_move.leap();
  const Position to = earlier.left > Tick{} ? earlier.to : ground_under(from, locomotion);
  const auto clear = clear_height(from, to, height, step.hull(entity), step.terrain);
  force_move(entity, arc_to(to, clear.value_or(Length{}), time), step);
}

void leap_along_link(const Entity& entity, Position to, const Step& step) {
  const Vec3 way = offset3(step.pose(entity).at, to);
  const double height = 300 + (std::abs(way.y) / 4);
  const double seconds =
      std::max(length(way.flat()) / std::max(step.entities.speed[entity].count, 3000),
               std::sqrt(8 * height / step.game.gravity.count));
  const Tick time(std::max<std::int64_t>(nearest_whole(seconds * step.game.tick_rate), 1));
  force_move(entity, arc_to(to, Length(static_cast<std::int32_t>(height)), time), step);
}

void blink(Entity& entity, Position toward, const Step& step) {
  const Pose from = step.pose(entity);
  const auto range = static_cast<std::int64_t>(distance3(from.at, toward)) + 1;
  Navigator navigator = step.navigator(entity);
  // One that is aimed level into a hill or a staircase comes out on top of it.
  if (const CornerGraph* graph = navigator.graph()) {
    const auto start = navigator.locate(from.at, static_cast<double>(range));
    const auto end = navigator.locate(toward, static_cast<double>(range));
    if (start && end && graph->island_of(start->floor) == graph->island_of(end->floor))
      toward.y = std::max(toward.y, end->at.y);
  }
  const auto room = navigator.room_within(toward, from.at, range);
  place(entity, {room ? room->at : from.at, from.yaw}, step);
}

}  // namespace riposte
