#include "world/views.hpp"

namespace riposte {

void fill_view(const Entity& entity, Tick now, const Entities& entities, EntityView& view) {
  const Tick next = now + Tick{1};
  view.id = entity.id;
  view.archetype = entity.archetype;
  view.pose = entities.pose[entity];
  view.team = entity.team;
  view.health = entity.health;
  view.max_health = entities.full_health(entity);
  view.staggered = entity.staggered(next);
  view.guarding = entities.guarding(entity, next);
  view.traits = entity.traits;
  view.casting = entities.busy(entity, next) ? std::optional(entities.casters[entity].cast.skill())
                                             : std::nullopt;
  view.colliders_on = entities.colliders_on[entity];
  view.placed = entity.placed;
  view.owner = entities.owner_of(entity);
  view.commandable = view.owner != EntityId::none && entities.details[entity].tenure->commandable;
  view.shield = {};
  view.statuses.clear();
  for (const StatusInstance& held : entities.statuses[entity]) {
    view.shield += held.shield;
    const std::optional<Tether>& tether = entities.game()[held.status].tether;
    view.statuses.push_back(
        {held.status, held.stacks, held.ends,
         tether && !tether->to_place ? held.source.cast.caster : EntityId::none});
  }
}

Gait gait_of(const Entity& entity, Tick now, const Entities& entities) {
  constexpr Tick unknown{1'000'000};
  const Game& game = entities.game();
  const Details& details = entities.details[entity];
  const Tick next = now + Tick{1};
  Tick free = std::max({next, entity.staggered_until, next + details.forced_move.left});
  if (const CastState* cast = entities.cast_of(entity);
      cast != nullptr && game[cast->skill()].footing == Footing::rooted)
    free = std::max(free, cast->timing.ends);
  for (const StatusInstance& held : entities.statuses[entity]) {
    const Traits holding = game[held.status].traits & entity.traits &
                           (bit_of(Trait::stun) | bit_of(Trait::root) | compelling | stalling);
    if (holding != 0) free = std::max(free, held.ends.value_or(now + unknown) + Tick{1});
  }
  return {entities.speed[entity],
          entities.remainder[entity].x,
          entities.remainder[entity].z,
          entity.alive() ? free - next : unknown,
          details.displaced,
          details.fall.rise,
          entity.has(Trait::hit_stop) ? Leap{} : details.forced_move.leap()};
}

void list_hazards(const State& state, const Game& game, std::vector<HazardView>& hazards) {
  hazards.clear();
  for (const ZoneState& zone : state.zones) {
    const CastId& cast = zone.source.cast;
    Area storage;
    const ScaledArea& scaled = std::get<Zone>(game[cast.skill].strikes[zone.strike].delivery).area;
    Area area = carried(pitched(sized(scaled, zone.sizes, storage), zone.pitch, storage), zone.aim);
    // A level circle's yaw would tell nothing but where its caster stood.
    if (std::holds_alternative<Sphere>(area.shape)) area.pitch = {};
    if (std::holds_alternative<Sphere>(area.shape) ||
        (std::holds_alternative<Circle>(area.shape) && area.pitch == Angle{}))
      area.yaw = {};
    hazards.push_back({zone.id, cast.caster, zone.source.team, cast.skill, false, std::move(area),
                       zone.window.first, zone.last_pulse()});
  }
  for (const ProjectileState& shot : state.projectiles) {
    const CastId& cast = shot.source.cast;
    hazards.push_back(
        {shot.id, cast.caster, shot.source.team, cast.skill, true,
         Area{Circle{std::max(shot.radius, Length{1})}, shot.at, bearing(shot.from, shot.to)}});
  }
  std::ranges::sort(hazards, {}, &HazardView::id);
}

}  // namespace riposte
