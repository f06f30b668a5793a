#include "combat/projectiles.hpp"

#include "combat/casts.hpp"
#include "combat/evidence.hpp"

namespace riposte {
namespace {

/// It ends this far short of a wall, so that whatever it then starts is on the near side.
constexpr double wall_margin = 2;

double distance(Position a, Position b) {
  return length({length(offset(a, b)), real(b.y) - real(a.y)});
}

Pose partway(const Path& path, double share) {
  const Position from = path.from.at;
  const auto rise =
      static_cast<std::int32_t>(std::lround((real(path.to.at.y) - real(from.y)) * share));
  const auto turn = static_cast<std::int32_t>(
      std::lround(turn_between(path.from.yaw, path.to.yaw).count * share));
  return {raised(shifted(from, offset(from, path.to.at) * share), Length(rise)),
          normalized(path.from.yaw + Angle(turn))};
}

/// One tick's flight.
struct Leg {
  Path path;
  double length = 0;
  double tick_share = 1;  ///< Less than all if it ends early.
  bool last = false;
};

Leg next_leg(Flight& flight, const Striking& striking, const Step& step) {
  if (const Entity* target = step.living(flight.homing)) {
    flight.from = flight.at;
    flight.to = middle_of(body_of(*target, step.game));
    flight.along = 0;
  }
  const double line = distance(flight.from, flight.to);
  const double stride = static_cast<double>(flight.speed.count) / step.game.tick_rate;
  const double left = std::max(std::min(line - flight.along, flight.range - flight.flown), 0.0);
  Leg leg{.length = std::min(stride, left), .last = left <= stride + touching_gap};
  flight.along += leg.length;
  leg.path = {
      {flight.at},
      partway({{flight.from}, {flight.to}}, line == 0 ? 1 : std::min(flight.along / line, 1.0))};
  const auto wall = striking.strike.targets.through_walls
                        ? std::nullopt
                        : step.terrain().first_wall(flight.at, leg.path.to.at, wall_margin);
  if (wall) leg = {{leg.path.from, partway(leg.path, *wall)}, leg.length * *wall, 1, true};
  // One that homes is aimed at where its target ends the tick.
  if (flight.homing == EntityId::none) leg.tick_share = leg.length / stride;
  return leg;
}

Moving shot_on(const Leg& leg, const Flight& flight) {
  return {{Cylinder{flight.radius, flight.radius + flight.radius}, {{}, -flight.radius, {}}},
          leg.path};
}

void note_leg(const Flight& flight, const Leg& leg, const Clerk& clerk) {
  const Position from = leg.path.from.at;
  const Capsule covered{Length(rounded(length(offset(from, flight.at)), max_size.count)),
                        std::max(flight.radius, Length{1})};
  clerk.note(from, shot_on(leg, flight), {{covered, from, bearing(from, leg.path.to.at)}},
             [&](const Path& path) { return Path{path.from, partway(path, leg.tick_share)}; });
}

/// Leaves in the candidates the first hurtbox touched of each new victim, in the order touched.
void find_touched(const Flight& flight, const Leg& leg, const Striking& striking,
                  Gathering& gathering) {
  const Then& then = striking.then;
  const Moving shot = shot_on(leg, flight);
  gathering.step.history.find_along(leg.path.from.at, leg.path.to.at, flight.radius, then,
                                    gathering.memory.found);
  std::vector<Candidate>& touched = gathering.memory.candidates;
  touched.clear();
  for (const std::uint32_t bits : gathering.memory.found) {
    const Handle handle(bits);
    const Entity* victim = gathering.victim(handle, striking);
    if (victim == nullptr || victim->id == flight.source.cast.caster ||
        std::ranges::count(flight.victims, victim->id) > 0)
      continue;
    Moving hurtbox = gathering.step.history.moving(handle, then);
    hurtbox.path.to = partway(hurtbox.path, leg.tick_share);
    const auto when = first_touch(shot, hurtbox);
    if (!when || gathering.shielded(carried(hurtbox.local, partway(hurtbox.path, *when)),
                                    partway(leg.path, *when).at, striking))
      continue;
    if (touched.empty() || touched.back().slot != handle.slot())
      touched.push_back({handle.slot(), handle.index(), *when});
    if (*when < touched.back().distance) touched.back() = {handle.slot(), handle.index(), *when};
  }
  gathering.keep_nearest(SIZE_MAX);
}

/// Returns whether it has ended.
bool fly(Flight& flight, Gathering& gathering) {
  Step& step = gathering.step;

  const Striking striking = gathering.striking(flight.source, flight.strike, flight.lag);
  const auto end = [&](EntityId stopper) {
    const auto then = std::get<Projectile>(striking.strike.delivery).then;
    if (then)
      start_echo(*then, flight.source, {flight.at, bearing(flight.from, flight.to)}, stopper, step);
    return true;
  };
  if (flight.homing != EntityId::none && step.living(flight.homing, flight.source) == nullptr)
    return end(EntityId::none);
  const Leg leg = next_leg(flight, striking, step);
  find_touched(flight, leg, striking, gathering);

  const Clerk clerk(striking, gathering);
  flight.at = leg.path.to.at;
  EntityId stopper = EntityId::none;
  for (const Candidate& touched : gathering.memory.candidates) {
    const Entity& victim = step.entities()[touched.slot];
    const bool pierces = victim.id != flight.homing && flight.pierce > 0;
    if (!pierces && flight.homing != EntityId::none && victim.id != flight.homing) continue;
    gathering.memory.blows.push_back(striking.blow_on(
        touched, BlowKind::distant, flight.from, flight.flown + (leg.length * touched.distance)));
    flight.victims.push_back(victim.id);
    --flight.pierce;
    if (pierces && flight.victims.size() < striking.most()) continue;
    flight.at = partway(leg.path, touched.distance).at;
    stopper = victim.id;
    break;
  }
  if (clerk) note_leg(flight, leg, clerk);
  flight.flown += leg.length;
  return (stopper != EntityId::none || leg.last) && end(stopper);
}

}  // namespace

void launch(const Projectile& projectile, const Casting& casting, const Striking& striking,
            Step& step) {
  const Entity* caster = step.state.roster.find(casting.source.cast.caster);
  const Entity* unit = step.living(casting.target, casting.source);
  if (caster == nullptr || (projectile.homing && unit == nullptr)) return;
  if (step.state.flights.size() >= max_in_play) {
    step.events.emplace_back(LimitReached{casting.source.cast, Refusal::world_full});
    return;
  }
  const Numbers& numbers = striking.numbers;
  const Aim aim = step.game[casting.skill()].aim;
  const Length range = numbers(projectile.range);
  const Position goal =
      unit != nullptr
          ? middle_of(body_of(*unit,
                              striking.then.pose_of(*unit, step.state.roster).value_or(unit->pose),
                              step.game))
          : raised(casting.aim.at, projectile.start.at.y);
  const bool has_goal = aim == Aim::point || aim == Aim::unit;
  Pose start =
      carried(projectile.start,
              {caster->pose.at,
               has_goal ? bearing_or(casting.aim.yaw, caster->pose.at, goal) : casting.aim.yaw});
  // A muzzle that reaches through a wall fires from this side of it.
  const Position chest = raised(caster->pose.at, projectile.start.at.y);
  if (!striking.strike.targets.through_walls && step.terrain().cuts(chest, start.at))
    start.at = chest;

  Position to = carried(Pose{{{}, {}, range}}, start).at;
  if (has_goal) {
    // It flies past a unit that steps aside, and ends at a point.
    const double line = distance(start.at, goal);
    const double stretch = aim == Aim::unit && line > 0 ? real(range) / line : 1;
    const Vec way = rotation(projectile.start.yaw).to_world(offset(start.at, goal)) * stretch;
    to = raised(shifted(start.at, way), Length(static_cast<std::int32_t>(std::lround(
                                            (real(goal.y) - real(start.at.y)) * stretch))));
  }
  step.state.flights.push_back({.id = HazardId{++step.state.last_hazard},
                                .source = casting.source,
                                .strike = striking.index,
                                .at = start.at,
                                .from = start.at,
                                .to = to,
                                .range = real(range),
                                .speed = std::max(numbers(projectile.speed), Speed{1}),
                                .radius = numbers(projectile.radius),
                                .pierce = numbers(projectile.pierce),
                                .homing = projectile.homing ? casting.target : EntityId::none,
                                .lag = projectile.homing ? 0 : casting.lag});
}

void gather_projectiles(Gathering& gathering) {
  std::vector<Flight>& flights = gathering.step.state.flights;
  for (Flight& flight : flights) {
    // A new one first flies through the ticks by which its caster lagged.
    bool ended = fly(flight, gathering);
    while (!ended && flight.lag >= parts_of_tick) {
      flight.lag -= parts_of_tick;
      ended = fly(flight, gathering);
    }
    if (ended) flight.id = {};
  }
  std::erase_if(flights, [](const Flight& flight) { return flight.id == HazardId{}; });
}

}  // namespace riposte
