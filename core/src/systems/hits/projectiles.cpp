#include "systems/hits/projectiles.hpp"

#include "systems/casts/casts.hpp"
#include "systems/hits/evidence.hpp"
#include "systems/scripts/hooks.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

/// It ends this far short of a wall, so that whatever it then starts is on the near side.
constexpr double wall_margin = 2;

/// Not `distance3`, whose last bit can differ: results depend on this one.
double flight_distance(Position a, Position b) {
  return length({length(offset(a, b)), real(b.y) - real(a.y)});
}

Pose partway(const Path& path, double share) {
  const Position from = path.from.at;
  const auto rise =
      static_cast<std::int32_t>(nearest_whole((real(path.to.at.y) - real(from.y)) * share));
  const auto turn = static_cast<std::int32_t>(
      nearest_whole(turn_between(path.from.yaw, path.to.yaw).count * share));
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

Leg next_leg(ProjectileState& shot, const StrikeContext& context, const Step& step) {
  if (const Entity* target = step.living(shot.homing)) {
    shot.from = shot.at;
    shot.to = middle_of(step.entities.body(*target));
    shot.along = 0;
  }
  const double line = flight_distance(shot.from, shot.to);
  const double stride = static_cast<double>(shot.speed.count) / step.game.tick_rate;
  const double left = std::max(std::min(line - shot.along, shot.range - shot.flown), 0.0);
  Leg leg{.length = std::min(stride, left), .last = left <= stride + touching_gap};
  shot.along += leg.length;
  leg.path = {{shot.at},
              partway({{shot.from}, {shot.to}}, line == 0 ? 1 : std::min(shot.along / line, 1.0))};
  const auto wall =
      context.strike.targets.through_walls
          ? std::nullopt
          : step.terrain_at(context.then.tick()).first_wall(shot.at, leg.path.to.at, wall_margin);
  if (wall) leg = {{leg.path.from, partway(leg.path, *wall)}, leg.length * *wall, 1, true};
  // One that homes is aimed at where its target ends the tick.
  if (shot.homing == EntityId::none) leg.tick_share = leg.length / stride;
  return leg;
}

Moving shot_on(const Leg& leg, const ProjectileState& shot) {
  return {{Cylinder{shot.radius, shot.radius + shot.radius}, {{}, -shot.radius, {}}}, leg.path};
}

void note_leg(const ProjectileState& shot, const Leg& leg, const EvidenceRecorder& recorder) {
  const Position from = leg.path.from.at;
  const Length span(rounded(flight_distance(from, shot.at), max_size.count));
  const Length radius = std::max(shot.radius, Length{1});
  Area covered{Capsule{span, radius}, from, bearing(from, leg.path.to.at)};
  if (from.y != shot.at.y) {
    covered.shape = Ray{span, radius};
    covered.pitch = elevation(from, shot.at);
  }
  recorder.note(from, shot_on(leg, shot), {covered},
                [&](const Path& path) { return Path{path.from, partway(path, leg.tick_share)}; });
}

bool stops(const Entity& entity, const ProjectileState& shot, const Step& step) {
  return step.game[entity.archetype].stops_projectiles &&
         step.state.stance(shot.source.cast.caster, shot.source.team, entity) == Stance::hostile;
}

/// Null unless the projectile can hit that collider, or is stopped by it.
const Entity* in_the_way(ColliderHandle handle, const ProjectileState& shot,
                         const StrikeContext& context, const HitCollector& collector) {
  if (const Entity* victim = collector.victim(handle, context)) {
    // Only one that is on its way back from elsewhere can meet its own caster.
    const bool returns =
        shot.homing == victim->id && std::get<Projectile>(context.strike.delivery).from_aim;
    return victim->id != shot.source.cast.caster || returns ? victim : nullptr;
  }
  if (handle.fixed()) return nullptr;
  const Entity& entity = collector.step.entities[handle.slot()];
  return entity.alive() && stops(entity, shot, collector.step) && context.then.shows(entity) &&
                 context.then.is_live_hurtbox(handle)
             ? &entity
             : nullptr;
}

/// Leaves in the candidates the first hurtbox touched of each new victim, in the order touched.
void find_touched(const ProjectileState& shot, const Leg& leg, const StrikeContext& context,
                  HitCollector& collector) {
  const RewindView& then = context.then;
  const Moving body = shot_on(leg, shot);
  collector.find_along(leg.path.from.at, leg.path.to.at, shot.radius, context);
  static thread_local std::vector<EntityId> pierced;
  pierced = shot.victims;
  std::ranges::sort(pierced);
  std::vector<Candidate>& touched = collector.memory.candidates;
  touched.clear();
  for (const std::uint32_t bits : collector.memory.found) {
    const ColliderHandle handle(bits);
    const Entity* victim = in_the_way(handle, shot, context, collector);
    if (victim == nullptr || victim->id == shot.spared ||
        std::ranges::binary_search(pierced, victim->id))
      continue;
    Moving hurtbox = then.moving(handle);
    hurtbox.path.to = partway(hurtbox.path, leg.tick_share);
    const auto when = collector.sweep(body, hurtbox, handle, context);
    if (!when || collector.shielded(carried(hurtbox.local, partway(hurtbox.path, *when)),
                                    partway(leg.path, *when).at, context))
      continue;
    if (touched.empty() || touched.back().slot != handle.slot())
      touched.push_back({handle.slot(), handle.index(), *when});
    if (*when < touched.back().distance) touched.back() = {handle.slot(), handle.index(), *when};
  }
  collector.keep_nearest(SIZE_MAX);
}

/// `stopper` is the victim that has stopped it, if any.
void end_flight(const ProjectileState& shot, const Projectile& projectile, EntityId stopper,
                Step& step) {
  const Pose pose{shot.at, bearing(shot.from, shot.to)};
  if (step.wants(Hook::on_end)) {
    const CastId& cast = shot.source.cast;
    step.scripts->notify({Hook::on_end,
                          {.self = cast.caster,
                           .caster = cast.caster,
                           .target = stopper,
                           .skill = cast.skill,
                           .pose = pose,
                           .distance = shot.flown,
                           .units = shot.victims},
                          shot.source,
                          shot.lag,
                          shot.source.depth,
                          true},
                         nullptr, step);
  }
  if (!projectile.then) return;
  // The next one then starts as high as this one has ended, unless it says otherwise.
  const Length drop =
      step.rules[*projectile.then].shoots_from_aim ? -projectile.start.at.y : Length{};
  start_triggered_cast(*projectile.then, shot.source, {raised(pose.at, drop), pose.yaw}, stopper,
                       step);
}

/// It hits that one, unless it homes on another and cannot pierce. Says whether it flies on.
bool flies_past(const Candidate& touched, double flown, ProjectileState& shot,
                const StrikeContext& context, HitCollector& collector) {
  const Entity& victim = collector.step.entities[touched.slot];
  const Tags stops_at = std::get<Projectile>(context.strike.delivery).stops_at;
  const bool pierces = victim.id != shot.homing && shot.pierce > 0 && (victim.tags & stops_at) == 0;
  if (!pierces && shot.homing != EntityId::none && victim.id != shot.homing) return true;
  collector.add_hit(context, touched, HitKind::distant, shot.from, flown);
  shot.victims.push_back(victim.id);
  collector.hits.causes.back().ordinal = static_cast<std::int32_t>(shot.victims.size());
  collector.hits.causes.back().flown = static_cast<float>(flown);
  --shot.pierce;
  return pierces && shot.victims.size() < context.most();
}

/// Returns whether it has ended.
bool fly(ProjectileState& shot, HitCollector& collector) {
  Step& step = collector.step;

  const StrikeContext context = collector.context(shot.source, shot.strike, shot.lag);
  const auto& projectile = std::get<Projectile>(context.strike.delivery);
  const auto end = [&](EntityId stopper) {
    end_flight(shot, projectile, stopper, step);
    return true;
  };
  if (shot.homing != EntityId::none) {
    const Entity* target = step.living(shot.homing, shot.source);
    if (target == nullptr || (target->has(Trait::untargetable) && target != context.caster))
      return end(EntityId::none);
    // It flies on along the line that it is on.
    if (context.caster != nullptr && is_out_of_sight(*context.caster, *target, step))
      shot.homing = EntityId::none;
  }
  const Leg leg = next_leg(shot, context, step);
  find_touched(shot, leg, context, collector);

  const EvidenceRecorder recorder(context, collector);
  shot.at = leg.path.to.at;
  EntityId stopper = EntityId::none;
  double share = 1;  // Of the leg, that it has flown.
  for (const Candidate& touched : collector.memory.candidates) {
    const Entity& victim = step.entities[touched.slot];
    const double flown = shot.flown + (leg.length * touched.distance);
    if (!stops(victim, shot, step) && flies_past(touched, flown, shot, context, collector))
      continue;
    shot.at = partway(leg.path, touched.distance).at;
    stopper = victim.id;
    share = touched.distance;
    break;
  }
  if (recorder) note_leg(shot, leg, recorder);
  shot.flown += leg.length * share;
  return (stopper != EntityId::none || leg.last) && end(stopper);
}

}  // namespace

void launch(const Projectile& projectile, const CastState& casting, const StrikeContext& context,
            Step& step) {
  const Entity* caster = context.caster;
  const Aim aim = step.game[casting.skill()].aim;
  const Entity* unit = aim == Aim::unit ? aimed_unit(casting, step) : nullptr;
  if ((caster == nullptr && !projectile.from_aim) || (projectile.homing && unit == nullptr)) return;
  if (step.state.projectiles.size() >= max_in_play) {
    step.events.emplace_back(LimitReached{casting.source.cast, Refusal::world_full});
    return;
  }
  const Numbers& numbers = context.numbers;
  const Length range = numbers(projectile.range);
  const Position goal =
      unit != nullptr
          ? middle_of(
                step.entities.body(*unit, context.then.pose_of(*unit).value_or(step.pose(*unit))))
          : raised(casting.aim.at, projectile.through_point ? Length{} : projectile.start.at.y);
  const Position feet = projectile.from_aim ? casting.aim.at : step.pose(*caster).at;
  const bool has_goal =
      projectile.from_aim ? unit != nullptr : aim == Aim::point || aim == Aim::unit;
  Pose start = carried(projectile.start, {feet, has_goal ? bearing_or(casting.aim.yaw, feet, goal)
                                                         : casting.aim.yaw});
  // A muzzle that reaches through a wall fires from this side of it.
  const Position chest = raised(feet, projectile.start.at.y);
  if (!context.strike.targets.through_walls &&
      step.terrain_at(context.then.tick()).cuts(chest, start.at))
    start.at = chest;

  Position to =
      casting.pitch == Angle{}
          ? carried(Pose{{{}, {}, range}}, start).at
          : shifted3(start.at, direction_of(rotation(start.yaw), casting.pitch) * real(range));
  if (has_goal) {
    // It flies past a unit that steps aside, and ends at a point.
    const double line = flight_distance(start.at, goal);
    const double stretch = aim == Aim::unit && line > 0 ? real(range) / line : 1;
    const Vec way = rotation(projectile.start.yaw).to_world(offset(start.at, goal)) * stretch;
    to = raised(shifted(start.at, way), Length(static_cast<std::int32_t>(nearest_whole(
                                            (real(goal.y) - real(start.at.y)) * stretch))));
  }
  step.state.projectiles.push_back({.id = HazardId{++step.state.last_hazard},
                                    .source = casting.source,
                                    .strike = context.index,
                                    .at = start.at,
                                    .from = start.at,
                                    .to = to,
                                    .range = real(range),
                                    .speed = std::max(numbers(projectile.speed), Speed{1}),
                                    .radius = numbers(projectile.radius),
                                    .pierce = numbers(projectile.pierce),
                                    .homing = projectile.homing ? casting.target : EntityId::none,
                                    .lag = projectile.homing ? 0 : casting.lag,
                                    .spared = aim == Aim::unit ? EntityId::none : casting.target});
}

void gather_projectiles(HitCollector& collector) {
  std::vector<ProjectileState>& projectiles = collector.step.state.projectiles;
  for (ProjectileState& shot : projectiles) {
    const std::size_t first = collector.hits.size();
    collector.memory.search.begin_source();
    // A new one first flies through the ticks by which its caster lagged.
    bool ended = fly(shot, collector);
    while (!ended && shot.lag >= parts_of_tick) {
      shot.lag -= parts_of_tick;
      ended = fly(shot, collector);
    }
    collector.end_strike(first, shot.source.cast);
    if (ended) shot.id = {};
  }
  std::erase_if(projectiles, [](const ProjectileState& shot) { return shot.id == HazardId{}; });
}

}  // namespace riposte
