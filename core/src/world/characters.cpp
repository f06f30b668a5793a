#include "world/characters.hpp"

#include <map>

#include "systems/movement/motion.hpp"
#include "systems/spawns/life.hpp"
#include "systems/spawns/spawn_points.hpp"
#include "systems/statuses/attributes.hpp"
#include "world/parts.hpp"

namespace riposte {
namespace {

using storage::DepartedRecord;
using storage::EntityRecord;
using storage::WorldRecord;

void override_team(EntityRecord& record, TeamId team) {
  if (record.extras->own_team) {
    record.extras.edit().own_team = team;
  } else {
    record.team = team;
  }
}

/// Each member's id, and each of the others', is the one before plus 1.
void take_ids(storage::DecodedCharacter& character, std::span<const EntityId> others,
              State& state) {
  const auto before = static_cast<std::uint64_t>(state.entities.last_id());
  const auto here = [&](EntityId own) {
    const std::size_t other = index_of(own) - character.members - 1;  // A member's wraps round.
    const bool present = other < others.size() && state.entities.find(others[other]) != nullptr;
    return present ? others[other] : EntityId{before + index_of(own)};
  };
  std::map<std::uint32_t, std::uint32_t> serials;
  storage::renumber(character.part, here, [&](std::uint32_t own) {
    const auto [known, is_new] = serials.try_emplace(own);
    return is_new ? known->second = state.take_serial() : known->second;
  });
  std::erase_if(character.part.globals.departed,
                [&](const DepartedRecord& other) { return other.entity <= EntityId{before}; });
  for (EntityRecord& record : character.part.entities) {
    for (StatusInstance& held : record.statuses) {
      if (held.extras->serial != 0) held.extras.edit().serial = state.take_serial();
    }
  }
}

/// `fallback` is for when it has no room where its record says. With none, it gets a spawn point.
void place_member(EntityRecord& record, std::optional<Pose> fallback, Step& step) {
  Entities& entities = step.entities;
  entities.skip_ids_to(static_cast<std::uint64_t>(record.id) - 1);
  Entity& entity = entities.add(record.archetype);
  step.state.assists.resize(entities.slots().size());
  entity.team = record.team;
  settle_attributes(entity, entities);
  if (!in_world(record.pose.at) || check_place(record.pose.at, record.archetype, step))
    record.pose = fallback ? *fallback : draw_spawn_pose(entity, step);
  place(entity, record.pose, step);
  entities.details.edit(entity).fall = {};
  record.pose = step.pose(entity);
  record.slot = entity.slot;
  if (record.home &&
      (!in_world(record.home->at) || check_place(record.home->at, record.archetype, step)))
    record.home.reset();
  if (record.npc && !record.home) record.home = record.pose;
}

void place_character(storage::DecodedCharacter& character, const Import& import,
                     std::size_t command, Step& step) {
  WorldRecord& part = character.part;
  const std::uint64_t last_id = static_cast<std::uint64_t>(step.entities.last_id()) +
                                part.entities.size() + part.globals.departed.size();
  take_ids(character, import.others, step.state);
  storage::shift_times(part, step.now());

  EntityRecord& own = part.entities.front();
  const Pose before = own.pose;
  const TeamId team_before = own.team;
  for (EntityRecord& record : part.entities) {
    const bool is_summon = &record != &own;
    if (import.team) override_team(record, *import.team);
    if (import.pose) record.home.reset();
    if (!is_summon) {
      record.pose = import.pose.value_or(record.pose);
    } else if (own.pose.at != before.at) {
      record.pose.at = shifted(own.pose.at, offset(before.at, record.pose.at));
    }
    place_member(record, is_summon ? std::optional(own.pose) : std::nullopt, step);
    step.events.emplace_back(
        Spawned{record.id, is_summon ? no_command : command, record.tenure->owner});
  }
  for (PendingSpawn& due : part.globals.pending_spawns) {
    if (due.spawn.team == team_before) due.spawn.team = own.team;
    if (own.pose.at != before.at) due.spawn.pose = own.pose;
  }
  step.entities.skip_ids_to(last_id);
}

}  // namespace

void withdraw_characters(std::span<const Command> commands, Step& step) {
  for (std::size_t index = 0; index < commands.size(); ++index) {
    const auto* command = std::get_if<Withdraw>(&commands[index]);
    if (command == nullptr) continue;
    Entity* entity = step.entities.find(command->entity);
    if (entity == nullptr) {
      step.events.emplace_back(CommandRefused{index, Refusal::unknown_entity});
      continue;
    }
    remove_entity(*entity, step);
    for (const Slot slot : step.lists().tenured) {
      if (step.entities.owner_of(slot) == command->entity) remove_entity(step.entities[slot], step);
    }
  }
}

std::vector<storage::DecodedCharacter> place_imports(std::span<const Command> commands,
                                                     std::span<const std::size_t> imports,
                                                     const storage::Dictionary& dictionary,
                                                     Step& step) {
  std::vector<storage::DecodedCharacter> characters;
  for (const std::size_t index : imports) {
    const auto& import = std::get<Import>(commands[index]);
    auto character = storage::decode_character(import.character, step.rules, dictionary);
    MaybeRefusal refusal;
    if (!character) {
      refusal = Refusal::bad_value;
    } else if (index_of(import.team.value_or(TeamId::none)) > step.game.teams.size()) {
      refusal = Refusal::unknown_team;
    } else if (step.entities.size() + character->members > max_entities) {
      refusal = Refusal::world_full;
    }
    if (refusal) {
      step.events.emplace_back(CommandRefused{index, *refusal});
    } else {
      place_character(characters.emplace_back(std::move(*character)), import, index, step);
    }
  }
  return characters;
}

void finish_imports(std::span<const storage::DecodedCharacter> characters, Step step) {
  step.scripts = nullptr;  // No handler can run this late in the tick.
  State& state = step.state;
  for (const auto& [part, members, migration] : characters) {
    for (const DepartedRecord& other : part.globals.departed)
      storage::restore_departed(other, state);
    std::ranges::copy(part.globals.pending_spawns, std::back_inserter(state.pending_spawns));
    state.cast_records.insert(part.globals.cast_records.begin(), part.globals.cast_records.end());
    state.scripts.timers.insert(part.globals.scripts.timers.begin(),
                                part.globals.scripts.timers.end());
    for (const EntityRecord& record : part.entities) {
      storage::restore_entity(record, step.entities);
      place(step.entities[record.slot], record.pose, step);
    }
    for (const EntityRecord& record : part.entities) migration.finish(record, step);
  }
}

std::optional<ExportedCharacter> World::export_character(EntityId id) const {
  const Entity* entity = parts_->entities().find(id);
  if (entity == nullptr || parts_->entities().owner_of(*entity) != EntityId::none)
    return std::nullopt;
  return storage::export_character(*entity, parts_->state, *parts_->dictionary);
}

tl::expected<CharacterPreview, Flaw> World::preview(const Import& import) const {
  const auto character =
      storage::decode_character(import.character, *parts_->rules, *parts_->dictionary);
  if (!character) return tl::unexpected(character.error());
  const WorldRecord& part = character->part;
  const EntityRecord& own = part.entities.front();
  if (index_of(import.team.value_or(TeamId::none)) > game().teams.size())
    return tl::unexpected(Flaw{"team", "is not one of the game's"});
  if (const MaybeRefusal refusal =
          import.pose ? check_place(import.pose->at, own.archetype, parts_->step()) : std::nullopt)
    return tl::unexpected(
        Flaw{"pose", refusal == Refusal::blocked ? "is inside a wall" : "is outside the world"});
  return CharacterPreview{own.archetype, import.team.value_or(own.team), character->members,
                          part.entities.size() + part.globals.departed.size() - character->members,
                          character->migration.notes()};
}

}  // namespace riposte
