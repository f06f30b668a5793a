#include "systems/spawns/life.hpp"

#include <algorithm>

#include "systems/ai/npcs.hpp"
#include "systems/casts/casts.hpp"
#include "systems/casts/kit.hpp"
#include "systems/movement/motion.hpp"
#include "systems/scripts/hooks.hpp"
#include "systems/spawns/spawn_points.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte {
namespace {

/// One that will not respawn may leave after a while.
void lay_corpse(const Entity& entity, const Step& step) {
  constexpr Duration usual{1000};
  Details& details = step.entities.details.edit(entity);
  const bool made = details.tenure->by_game || details.tenure->owner != EntityId::none;
  const std::optional<Duration> corpse = step.game[entity.archetype].corpse;
  if (!made && !(corpse && entity.npc)) return;
  details.tenure.edit().decays =
      step.now() + std::max(step.game.ticks(corpse.value_or(usual)), Tick{1});
  step.entities.relist(entity);
}

void keep_revived(const Entity& entity, const Step& step) {
  step.entities.details.edit(entity).tenure.edit().decays.reset();
  step.entities.relist(entity);
}

}  // namespace

void begin_life(Entity& entity, std::optional<Pose> pose, Step& step) {
  Entities& entities = step.entities;
  const Archetype& archetype = step.game[entity.archetype];
  place(entity, pose ? *pose : draw_spawn_pose(entity, step), step);
  entity.born = step.now();
  entities.details.edit(entity).respawns.reset();
  entities.fractions[entity] = {};
  if (entities.lists.tenured.contains(entity) && !entity.alive()) keep_revived(entity, step);
  entities.colliders_on[entity] = 0;
  for (std::size_t i = 0; i < archetype.colliders.size(); ++i) {
    if (archetype.colliders[i].on) entities.colliders_on[entity] |= ColliderSet{1} << i;
  }
  entity.health = max_health;
  settle(entity, step);
  for (const StatusId passive : archetype.passives) {
    const Source own{{entity.id, no_skill}, entity.team};
    add_status(entity, passive, own, std::nullopt, step.numbers(own, entity), step);
  }
  entity.health = max_health;  // Settling brings it down to what its passives now allow.
  settle(entity, step);
  fill_pools(entity, entities);
  if (step.wants(Hook::on_spawn))
    step.scripts->notify(about(Hook::on_spawn, entity), &entity, step);
}

void revive(Entity& entity, std::optional<Pose> pose, Step& step) {
  step.events.emplace_back(Respawned{entity.id});
  begin_life(entity, pose, step);
}

void respawn_due(Step& step) {
  for (const Slot slot : step.lists().respawning) {
    const Details& details = step.entities.details[slot];
    if (details.respawns > step.now()) continue;
    if (details.respawns == step.now()) revive(step.entities[slot], details.home, step);
    step.lists().respawning.erase(slot);
  }
}

std::vector<EntityId> assists_in(const Entity& victim, EntityId killer, const Step& step) {
  std::vector<EntityId> assists;
  for (const Attacker attacker : step.state.assists.attackers_of(victim.slot)) {
    if (attacker.entity != killer) assists.push_back(attacker.entity);
  }
  return assists;
}

std::optional<EntityId> last_enemy_of(const Entity& victim, const Step& step) {
  const std::vector<Attacker> attackers = step.state.assists.attackers_of(victim.slot);
  if (attackers.empty()) return std::nullopt;
  return std::ranges::max(attackers, {},
                          [&](Attacker one) { return std::pair(one.hit, step.lot_of(one.entity)); })
      .entity;
}

void die(Entity& entity, const CastId& cause, Step& step) {
  interrupt(entity, step);
  drop_queued(entity, Refusal::dead, step);
  end_statuses(entity, step, [](const StatusInstance&) { return true; }, StatusEnd::died);
  entity.staggered_until = {};
  if (step.entities.details[entity].forced_move.pull == 0) force_move(entity, {}, step);
  give_up(entity, step);
  Details& details = step.entities.details.edit(entity);
  details.route.clear();
  details.journey = {};
  if (step.lists().directed.contains(entity)) forget_fight(entity, step);
  if (const auto delay = step.game[entity.archetype].respawn;
      delay && details.tenure->owner == EntityId::none && !details.tenure->copy) {
    details.respawns = step.now() + std::max(step.game.ticks(*delay), Tick{1});
    step.lists().respawning.insert(entity);
  } else {
    lay_corpse(entity, step);
  }
  step.lists().changed.insert(entity);

  Died died{entity.id, cause.caster, cause.skill, assists_in(entity, cause.caster, step)};
  step.state.assists.set_attackers(entity.slot, {});
  step.events.emplace_back(std::move(died));
}

void remove_entity(Entity& entity, Step& step) {
  drop_queued(entity, Refusal::unknown_entity, step);
  step.events.emplace_back(Despawned{entity.id});
  const std::span<const double> attributes = step.entities.attributes[entity];
  step.state.departed[entity.id].assign(attributes.begin(), attributes.end());
  if (const EntityId owner = step.entities.owner_of(entity); owner != EntityId::none)
    step.state.departed_owners[entity.id] = owner;
  if (const Affiliation& affiliation = step.entities.details[entity].extras->affiliation;
      affiliation != Affiliation{})
    step.state.departed_affiliations[entity.id] = affiliation;
  step.state.assists.set_attackers(entity.slot, {});
  step.entities.remove(entity);
}

void forget_departed(Step& step) {
  State& state = step.state;
  if (state.departed.empty() || step.now().count % step.game.tick_rate != 0) return;
  std::vector<EntityId> named;
  for_each_lasting_source(step, [&](const Source& source) {
    named.push_back(source.cast.caster);
    // A summon's doings follow its owner's relations.
    if (const EntityId owner = state.credit_of(source.cast.caster, nullptr);
        state.departed_affiliations.contains(owner))
      named.push_back(owner);
  });
  std::ranges::sort(named);
  const auto is_over = [&](const auto& gone) {
    return !std::ranges::binary_search(named, gone.first);
  };
  std::erase_if(state.departed, is_over);
  std::erase_if(state.departed_owners, is_over);
  std::erase_if(state.departed_affiliations, is_over);
}

}  // namespace riposte
