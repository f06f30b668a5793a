#include "storage/migration.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "storage/each_value.hpp"
#include "systems/casts/kit.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte::storage {
namespace {

constexpr std::array<std::string_view, name_kinds> kind_names{
    "archetype", "attribute", "damage type", "resource", "skill", "status", "team"};

bool contains(const auto& list, const auto& value) { return std::ranges::count(list, value) > 0; }

std::uint64_t digest_of(StatusId id, const Rules& rules) {
  const Game& game = *rules.game;
  std::uint64_t digest = 1;
  const auto add = [&](std::uint64_t number) { digest = scramble(digest + number); };
  const auto add_name = [&](AttributeId attribute) {
    add(digest_of_text(game.attributes[index_of(attribute)].name));
  };
  const auto add_values = [&](const ByRank& values) {
    add(values.size());
    for (const double value : values) add(std::bit_cast<std::uint64_t>(value));
  };
  const auto add_formula = [&](const Formula& formula) {
    add_values(formula.base);
    for (const Ratio& ratio : formula.ratios) {
      add_name(ratio.attribute);
      add_values(ratio.per_point);
    }
  };

  const Status& status = game[id];
  for (const Modifier& modifier : status.modifiers) {
    add_name(modifier.attribute);
    add(modifier.multiplies ? 1 : 0);
    add_formula(modifier.amount);
  }
  for (const Formula& formula : std::array<Formula, 8>{
           status.slow, status.pulse, status.fade, status.evasion, status.max_stacks,
           status.shield ? Formula(*status.shield) : Formula{},
           status.strength ? Formula(*status.strength) : Formula{},
           status.tether ? Formula(status.tether->range) : Formula{}})
    add_formula(formula);
  add(status.traits);
  add(index_of(status.stacking));
  add(rules.handlers.hooks_of(HandlerOwner::status, index_of(id)) != 0 ? 1 : 0);
  return digest;
}

bool is_passive(const StatusInstance& held, EntityId holder) {
  return held.source.cast.caster == holder && held.source.cast.skill == no_skill && !held.ends;
}

}  // namespace

GameManifest outline_for(std::span<const EntityRecord> entities, const Rules& rules) {
  GameManifest outline;
  std::set<ArchetypeId> archetypes;
  std::set<StatusId> statuses;
  for (const EntityRecord& entity : entities) {
    for (const StatusInstance& held : entity.statuses) {
      if (statuses.insert(held.status).second)
        outline.statuses.emplace_back(held.status, digest_of(held.status, rules));
    }
    if (!archetypes.insert(entity.archetype).second) continue;
    const Archetype& archetype = (*rules.game)[entity.archetype];
    ArchetypeManifest& known = outline.archetypes.emplace_back(
        ArchetypeManifest{.archetype = entity.archetype,
                          .passives = archetype.passives,
                          .colliders = names_of(archetype.colliders)});
    for (const KnownSkill& skill : archetype.skills) known.skills.push_back(skill.skill);
    for (const Pool& pool : archetype.pools) known.pools.push_back(pool.resource);
  }
  return outline;
}

std::vector<std::string> names_of(std::span<const Collider> colliders) {
  std::vector<std::string> names;
  for (const Collider& collider : colliders) names.push_back(collider.name);
  return names;
}

std::vector<std::uint32_t> match_colliders(std::span<const std::string> names,
                                           std::span<const Collider> colliders) {
  std::vector<std::uint32_t> places;
  for (const std::string& name : names) {
    // Several can have no name, so each is first looked for where it was.
    const std::size_t own = places.size();
    const auto found = own < colliders.size() && colliders[own].name == name
                           ? colliders.begin() + static_cast<std::ptrdiff_t>(own)
                           : std::ranges::find(colliders, name, &Collider::name);
    places.push_back(found == colliders.end()
                         ? UINT32_MAX
                         : static_cast<std::uint32_t>(found - colliders.begin()));
  }
  return places;
}

ColliderSet match_colliders_on(ColliderSet on, std::span<const std::uint32_t> places,
                               std::span<const Collider> colliders) {
  ColliderSet matched = 0;
  for (std::uint32_t i = 0; i < colliders.size(); ++i) {
    const auto was = index_of(std::ranges::find(places, i) - places.begin());
    if (was < std::min(places.size(), max_colliders) ? (on >> was & 1U) != 0 : colliders[i].on)
      matched |= ColliderSet{1} << i;
  }
  return matched;
}

Migration::Migration(GameManifest before, const Decoder& decoder, const Rules& rules)
    : before_(std::move(before)), rules_(&rules), game_(rules.game.get()) {
  for (const auto& [kind, name] : decoder.lacking()) note_gone(kind_names.at(index_of(kind)), name);
}

void Migration::note_gone(std::string_view kind, std::string_view name) {
  note("the " + std::string(kind) + " \"" + std::string(name) + "\" no longer exists");
}

const ArchetypeManifest* Migration::outline_of(ArchetypeId archetype) const {
  const auto found =
      std::ranges::find(before_.archetypes, archetype, &ArchetypeManifest::archetype);
  return found != before_.archetypes.end() ? &*found : nullptr;
}

bool Migration::has_changed(StatusId status) const {
  return !contains(before_.statuses, std::pair(status, digest_of(status, *rules_)));
}

void Migration::fit(ScriptValues& values, VariableScope scope) {
  std::erase_if(values, [&](const auto& value) {
    const bool declared = std::ranges::any_of(game_->variables, [&](const Variable& variable) {
      return variable.scope == scope && variable.name == value.first;
    });
    if (!declared) note_gone("variable", value.first);
    return !declared;
  });
}

void Migration::fit_kit(EntityRecord& entity, const ArchetypeManifest& before) const {
  const Archetype& archetype = (*game_)[entity.archetype];
  std::erase_if(entity.skills, [&](const SkillSlot& known) {
    if (index_of(known.skill) >= game_->skills.size()) return true;
    const bool taken_away =
        contains(before.skills, known.skill) &&
        std::ranges::count(archetype.skills, known.skill, &KnownSkill::skill) == 0;
    return taken_away || !can_learn(archetype, (*game_)[known.skill]);
  });
  std::erase_if(entity.resources, [&](const auto& held) {
    return std::ranges::count(archetype.pools, held.first, &Pool::resource) == 0;
  });
  std::erase_if(entity.attributes, [](const auto& known) { return is_gone(known.first); });
}

void Migration::fit_statuses(EntityRecord& entity, const ArchetypeManifest& before) {
  std::erase_if(entity.statuses, [&](const StatusInstance& held) {
    return index_of(held.status) >= game_->statuses.size() ||
           (is_passive(held, entity.id) && contains(before.passives, held.status) &&
            !contains((*game_)[entity.archetype].passives, held.status));
  });
  for (StatusInstance& held : entity.statuses) {
    const Status& status = (*game_)[held.status];
    held.reacts_from.resize(status.reactions.size());
    held.amounts.resize(status.modifiers.size());
    if (!held.extras.untouched()) fit(held.extras.edit().variables, VariableScope::status);
  }
}

void Migration::fit_colliders(EntityRecord& entity, const ArchetypeManifest& before) {
  const std::vector<Collider>& colliders = (*game_)[entity.archetype].colliders;
  const std::vector<std::uint32_t> places = match_colliders(before.colliders, colliders);
  for (std::size_t i = 1; i < places.size(); ++i) {
    if (is_gone(places[i])) note_gone("collider", before.colliders[i]);
  }
  entity.colliders_on = match_colliders_on(entity.colliders_on, places, colliders);
  for (ColliderPose& held : entity.held_poses)
    held.collider = held.collider < places.size() ? places[held.collider] : UINT32_MAX;
  std::erase_if(entity.held_poses, [](const ColliderPose& held) {
    return held.collider == 0 || is_gone(held.collider);
  });
}

void Migration::fit(EntityRecord& entity) {
  const ArchetypeManifest& before = *outline_of(entity.archetype);
  fit_kit(entity, before);
  fit_statuses(entity, before);
  fit_colliders(entity, before);
  if (!entity.extras.untouched()) fit(entity.extras.edit().variables, VariableScope::entity);
}

void Migration::fit_scripts(GlobalsRecord& globals) {
  fit(globals.scripts.variables, VariableScope::room);
  std::erase_if(globals.scripts.timers, [&](const auto& timer) {
    const bool handled = game_->scripts && contains(game_->scripts->timers, timer.first.second);
    if (!handled) note_gone("timer", timer.first.second);
    return !handled;
  });
  if (!game_->scripts) globals.scripts.commands.clear();
  std::erase_if(globals.cast_records,
                [](const auto& record) { return is_gone(record.second.cast.skill); });
  for (auto& [serial, record] : globals.cast_records) fit(record.variables, VariableScope::cast);
}

void Migration::fit(std::vector<PendingSpawn>& spawns) {
  std::erase_if(spawns, [&](const PendingSpawn& pending) {
    return index_of(pending.spawn.archetype) >= game_->archetypes.size();
  });
  for (PendingSpawn& pending : spawns) {
    std::erase_if(pending.statuses, is_gone<StatusId>);
    std::erase_if(pending.spawn.attributes, [](const auto& known) { return is_gone(known.first); });
    std::erase_if(pending.skills, [&](const SkillSlot& known) {
      return index_of(known.skill) >= game_->skills.size() ||
             !can_learn((*game_)[pending.spawn.archetype], (*game_)[known.skill]);
    });
    fit(pending.variables, VariableScope::entity);
  }
}

void Migration::fit(WorldRecord& world) {
  std::erase_if(world.globals.revealed, [](const Revealed& shown) { return is_gone(shown.team); });
  for_each_value<TeamId>(world, [](TeamId& team) {
    if (is_gone(team)) team = TeamId::none;
  });
  for (EntityRecord& entity : world.entities) fit(entity);
  for (DepartedRecord& gone : world.globals.departed)
    std::erase_if(gone.attributes, [](const auto& known) { return is_gone(known.first); });
  fit(world.globals.pending_spawns);
  fit_scripts(world.globals);
}

void Migration::finish(const EntityRecord& record, Step& step) const {
  Entities& entities = step.entities;
  Entity& entity = entities[record.slot];
  const Archetype& archetype = (*game_)[entity.archetype];
  const ArchetypeManifest& before = *outline_of(entity.archetype);

  for (std::size_t i = 0; i < record.statuses.size(); ++i) {
    if (has_changed(record.statuses[i].status))
      rework_status(entity, entities.statuses.edit(entity)[i], step);
  }
  for (const StatusId passive : archetype.passives) {
    const Source own{{entity.id, no_skill}, entity.team};
    if (entity.alive() && !contains(before.passives, passive))
      add_status(entity, passive, own, std::nullopt, step.numbers(own, entity), step);
  }
  // The old numbers may have lowered it meanwhile.
  entity.health = record.health;
  entities.lists.rescaling.erase(entity);
  settle_attributes(entity, entities);
  if (const auto own_team = record.extras->own_team; own_team && !entity.has(Trait::mind_control)) {
    entity.team = *own_team;
    entities.details.edit(entity).extras.edit().own_team.reset();
  }
  for (std::size_t i = 0; i < archetype.pools.size(); ++i) {
    if (!contains(before.pools, archetype.pools[i].resource)) fill_pool(entity, i, entities);
  }
}

}  // namespace riposte::storage
