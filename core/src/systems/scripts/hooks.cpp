#include "systems/scripts/hooks.hpp"
#include "systems/hits/effects.hpp"

namespace riposte {
namespace {

/// The first tick stands in for the world's creation, which no checkpoint comes before.
void notify_of_start(const Step& step) {
  step.scripts->notify(HandlerOwner::room, 0, {Hook::on_start}, step);
  for (const Entity& entity : step.entities.slots()) {
    for (const StatusInstance& held : step.entities.statuses[entity])
      step.scripts->notify(Hook::on_add, entity, held, step);
    step.scripts->notify(about(Hook::on_spawn, entity), &entity, step);
  }
}

/// An entity comes and goes once, by the first of its colliders that can touch the trigger.
bool stands_for_owner(ColliderId collider, const Collider& trigger, const Step& step) {
  const Entity* owner = step.entities.find(collider.entity);
  if (owner == nullptr) return collider.index == 0 && collider.entity != EntityId::none;
  const std::vector<Collider>& colliders = step.game[owner->archetype].colliders;
  return collider.index ==
         std::ranges::find_if(colliders, [&](const Collider& own) {
           return ((own.touches & trigger.layers) | (trigger.touches & own.layers)) != 0;
         }) - colliders.begin();
}

}  // namespace

Occurrence about(Hook hook, const CastState& cast) {
  const CastId& id = cast.source.cast;
  return {hook,
          {.self = id.caster,
           .caster = id.caster,
           .target = cast.target,
           .skill = id.skill,
           .pose = cast.aim},
          cast.source,
          cast.lag,
          cast.source.depth};
}

Occurrence about(Hook hook, const HitCause& cause, const Entity& victim, EntityId self,
                 const Step& step) {
  const Pose pose = step.pose(victim);
  return {hook,
          {.self = self,
           .caster = cause.source.cast.caster,
           .target = victim.id,
           .skill = cause.source.cast.skill,
           .pose = facing_away(pose, cause.from),
           .distance = cause.distance_to(pose.at),
           .index = cause.ordinal,
           .pulse_of = cause.status,
           .strike = cause.strikes()},
          cause.source,
          cause.lag,
          cause.status ? 0 : cause.source.depth,
          cause.ordinal > 0};
}

void notify_of_cast(Hook hook, const CastState& cast, const Step& step, std::uint32_t strike) {
  Occurrence occurrence = about(hook, cast);
  occurrence.event.index = static_cast<int>(strike) + 1;
  step.scripts->notify(
      occurrence, cast.source.depth == 0 ? step.entities.find(cast.source.cast.caster) : nullptr,
      step);
}

void notify_of_time(const Step& step) {
  if (step.now() == Tick{1}) notify_of_start(step);
  const std::vector<std::string>& names = step.game.scripts->timers;
  std::erase_if(step.state.scripts.timers, [&](const auto& timer) {
    const auto& [entity, name] = timer.first;
    const auto& [due, source, value] = timer.second;
    if (entity != EntityId::none && step.entities.find(entity) == nullptr) return true;
    if (due > step.now()) return false;
    step.scripts->notify(
        HandlerOwner::timer, index_of(std::ranges::find(names, name) - names.begin()),
        {Hook::on_timer,
         {.self = entity, .caster = source.cast.caster, .skill = source.cast.skill, .value = value},
         source},
        step);
    return true;
  });
}

void notify_of_contacts(std::size_t first_event, const Step& step) {
  for (const Event& event : std::span(step.events).subspan(first_event)) {
    const auto* contact = std::get_if<Contact>(&event);
    if (contact == nullptr) continue;
    const auto [own, other, entered] = *contact;
    Occurrence occurrence{entered ? Hook::on_enter : Hook::on_exit,
                          {.self = other.entity, .target = other.entity}};
    if (own.entity == EntityId::none) {
      if (stands_for_owner(other, step.game.triggers[own.index], step))
        step.scripts->notify(HandlerOwner::trigger, own.index, occurrence, step);
    } else if (const Entity* owner = step.entities.find(own.entity)) {
      const Collider& collider = step.game[owner->archetype].colliders[own.index];
      if (collider.role != Role::trigger || !stands_for_owner(other, collider, step)) continue;
      occurrence.event.self = own.entity;
      occurrence.event.value = collider.name;
      step.scripts->notify(occurrence, owner, step);
    }
  }
}

}  // namespace riposte
