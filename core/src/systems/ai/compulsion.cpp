#include "systems/ai/compulsion.hpp"

#include "systems/ai/attack_orders.hpp"
#include "systems/ai/npcs.hpp"
#include "systems/ai/threat.hpp"
#include "systems/casts/casts.hpp"
#include "systems/movement/motion.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

/// The latest of its statuses with that trait. Null if the trait does not hold.
const StatusInstance* cause_of(Trait trait, const Entity& entity, const Step& step) {
  const StatusInstance* latest = nullptr;
  for (const StatusInstance& held : step.entities.statuses[entity]) {
    if ((step.game[held.status].traits & entity.traits & bit_of(trait)) != 0 &&
        (latest == nullptr || held.source.began >= latest->source.began))
      latest = &held;
  }
  return latest;
}

void settle_team(Entity& entity, const Step& step) {
  const StatusInstance* control = cause_of(Trait::mind_control, entity, step);
  const std::optional<TeamId> own = step.entities.details[entity].extras->own_team;
  if (control == nullptr && !own) return;
  const TeamId team = control != nullptr ? control->source.team : own.value_or(entity.team);
  step.entities.details.edit(entity).extras.edit().own_team =
      control != nullptr ? std::optional(own.value_or(entity.team)) : std::nullopt;
  change_team(entity, team, step);
}

void flee(const Entity& entity, const StatusInstance& fear, const Step& step) {
  give_up(entity, step);
  if (step.game[entity.archetype].movement == Movement::backend) return;
  const Entity* feared = step.living(fear.source.cast.caster);
  if (feared != nullptr && hidden_from(entity, *feared, step)) feared = nullptr;
  const Pose pose = step.pose(entity);
  const Angle away = bearing_or(
      pose.yaw, feared != nullptr ? step.pose(*feared).at : fear.extras->anchor, pose.at);
  step.entities.heading[entity] = heading_of(away);
  turn_to(entity, away, step);
}

void hunt(const Entity& entity, EntityId target, SkillId skill, const Step& step) {
  if (step.entities.attack_order[entity].target == target) return;
  halt(entity, step);
  give_up(entity, step);
  if (target != EntityId::none)
    order_attack(entity, {target, skill, step.game[entity.archetype].movement != Movement::backend},
                 step);
}

}  // namespace

void change_team(Entity& entity, TeamId team, const Step& step) {
  if (std::exchange(entity.team, team) == team) return;
  give_up(entity, step);
  end_attacks_on(entity.id, step);
  step.lists().sight_changed.insert(entity);
}

void settle_compulsion(Entity& entity, Traits before, Step& step) {
  settle_team(entity, step);
  const StatusInstance* taunt = cause_of(Trait::taunt, entity, step);
  if (const Entity* taunter = taunt != nullptr ? step.living(taunt->source.cast.caster) : nullptr)
    raise_to_top(entity, *taunter, step);
  if (((before ^ entity.traits) & compelling) == 0) return;

  // An NPC stays with the one who has taunted it.
  if (!entity.npc || (before & compelling) != bit_of(Trait::taunt) || entity.compelled()) {
    halt(entity, step);
    give_up(entity, step);
  } else {
    step.entities.attack_order[entity].skill = no_skill;
  }
  if (step.entities.details[entity].memory->heading_on)
    step.entities.details.edit(entity).memory.edit().heading_on = false;
  if (!entity.compelled()) return;
  step.lists().with_orders.insert(entity);
  entity.guard_held = false;
  drop_queued(entity, Refusal::controlled, step);
  const CastState* cast = step.entities.cast_of(entity);
  if (cast != nullptr && (entity.traits & compelling & ~step.game[cast->skill()].usable_while) != 0)
    interrupt(entity, step);
}

void obey_compulsion(const Entity& entity, EnemySearch& enemies, const Step& step) {
  // Its client is corrected, and is not to blame.
  if (step.game[entity.archetype].movement == Movement::claimed)
    step.entities.details.edit(entity).displaced = step.now();
  if (const StatusInstance* fear = cause_of(Trait::fear, entity, step)) {
    flee(entity, *fear, step);
  } else if (const StatusInstance* taunt = cause_of(Trait::taunt, entity, step)) {
    const Entity* taunter = step.living(taunt->source.cast.caster);
    const bool seen = taunter != nullptr && taunter != &entity;
    hunt(entity, seen ? taunter->id : EntityId::none,
         seen ? attack_for(entity, *taunter, step) : no_skill, step);
  } else {
    constexpr Length range = 40_m;
    const Entity* target = step.living(step.entities.attack_order[entity].target);
    const EntityId own_choice = target != nullptr && can_fight(entity, *target, step)
                                    ? target->id
                                    : enemies.nearest(entity, range);
    hunt(entity, let_scripts_choose(entity, own_choice, step), no_skill, step);
  }
}

}  // namespace riposte
