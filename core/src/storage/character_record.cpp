#include "storage/character_record.hpp"

#include <algorithm>
#include <cmath>

#include "storage/capture.hpp"
#include "storage/each_value.hpp"
#include "storage/encoder.hpp"
#include "systems/casts/kit.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte::storage {
namespace {

struct CharacterRecord {
  WorldRecord part;
  GameManifest outline;
  int tick_rate = 0;
};

RIPOSTE_FIELDS(CharacterRecord, (1, part), (2, outline), (3, tick_rate))

/// A relation with an entity stays in its world.
Affiliation lasting_part_of(Affiliation affiliation) {
  std::erase_if(affiliation.relations, [](const OwnRelation& relation) {
    return std::holds_alternative<EntityId>(relation.other);
  });
  return affiliation;
}

/// Without its cast, its orders, its movement and its memory of fights.
EntityRecord lasting_part_of(EntityRecord whole) {
  EntityRecord part{.id = whole.id,
                    .archetype = whole.archetype,
                    .team = whole.team,
                    .health = whole.health,
                    .pose = whole.pose,
                    .born = whole.born,
                    .colliders_on = whole.colliders_on,
                    .skills = std::move(whole.skills),
                    .statuses = std::move(whole.statuses),
                    .attributes = std::move(whole.attributes),
                    .resources = std::move(whole.resources),
                    .global_ready = whole.global_ready,
                    .npc = whole.npc,
                    .home = whole.home,
                    .respawns = whole.respawns,
                    .parry_began = whole.parry_began,
                    .staggered_until = whole.staggered_until,
                    .violations = whole.violations,
                    .fractions = whole.fractions,
                    .tenure = whole.tenure};
  part.extras.assign({.variables = whole.extras->variables,
                      .own_team = whole.extras->own_team,
                      .affiliation = lasting_part_of(whole.extras->affiliation)});
  return part;
}

/// As a `Cancel` in the next tick would leave them, with the charges that have come back by now.
void capture_kit(const Entity& entity, const State& state, EntityRecord& record) {
  const Entities& entities = state.entities;
  const Archetype& archetype = entities.game()[entity.archetype];
  Caster caster = entities.casters[entity];
  std::vector<std::int64_t> resources(entities.resources[entity].begin(),
                                      entities.resources[entity].end());
  const Tick next = state.tick + Tick{1};
  if (caster.cast && next < caster.cast.timing.recovers && !caster.cast.has_struck(next) &&
      entities.game()[caster.cast.skill()].cancellable)
    refund(entity, next, entities, caster, resources);

  record.resources.clear();
  for (std::size_t i = 0; i < archetype.pools.size(); ++i)
    record.resources.emplace_back(archetype.pools[i].resource, resources[i]);
  record.skills.clear();
  for (std::size_t i = 0; i < caster.skills.size(); ++i) {
    SkillSlot known = recharged(caster.skills[i], state.tick);
    if (known.spent != caster.skills[i].spent) known.owed = 0;
    if (known.spent == 0) known = {known.skill, known.rank};
    if (i >= archetype.skills.size() || known != SkillSlot{known.skill, archetype.skills[i].rank})
      record.skills.push_back(known);
  }
}

/// Times that have passed, and no longer matter, become the present.
EntityRecord capture_member(const Entity& entity, const State& state) {
  EntityRecord record = lasting_part_of(capture(entity, state.entities));
  capture_kit(entity, state, record);
  const auto settle = [&](Tick& time) { time = std::max(time, state.tick); };
  settle(record.global_ready);
  settle(record.staggered_until);
  for (StatusInstance& held : record.statuses) {
    if (held.pulse == Tick{}) held.next_pulse = state.tick;
    std::ranges::for_each(held.reacts_from, settle);
    if (held.extras->serial != 0) held.extras.edit().serial = 1;
  }
  // One who comes back after a kick can be kicked again.
  record.violations.sounded[index_of(Alarm::kick)] = false;
  if (record.violations.score == 0) record.violations = {.as_of = state.tick};
  return record;
}

std::vector<EntityId> members_of_character(const Entity& entity, const Entities& entities) {
  std::vector<EntityId> members;
  for (const Slot slot : entities.lists.tenured) {
    if (entities.owner_of(slot) == entity.id) members.push_back(entities[slot].id);
  }
  std::ranges::sort(members);
  members.insert(members.begin(), entity.id);
  return members;
}

/// Its place in the list, from 1. It is added if it is new.
template <class Id>
std::size_t place_in(std::vector<Id>& list, Id id) {
  const auto place = index_of(std::ranges::find(list, id) - list.begin());
  if (place == list.size()) list.push_back(id);
  return place + 1;
}

void rescale_times(WorldRecord& part, int from_rate, int to_rate) {
  const double ratio = static_cast<double>(to_rate) / from_rate;
  const auto scaled = [&](double ticks) {
    return ticks == 0
               ? 0
               : std::max<std::int64_t>(rounded(std::abs(ticks) * ratio, last_tick.count), 1) *
                     (ticks < 0 ? -1 : 1);
  };
  std::vector<double> pulses;
  for_each_value<StatusInstance>(part, [&](const StatusInstance& held) {
    pulses.push_back(static_cast<double>(held.pulse.count) +
                     (held.excess / static_cast<double>(millionths)));
  });
  const auto rescale = [&](Tick& time) { time = Tick(scaled(static_cast<double>(time.count))); };
  for_each_value<Tick>(part, rescale);
  auto pulse = pulses.begin();
  for_each_value<StatusInstance>(part, [&](StatusInstance& held) {
    const double exact = *pulse++;
    if (held.pulse <= Tick{}) return;
    held.pulse = Tick(scaled(exact));
    const double excess =
        std::clamp((exact * ratio) - static_cast<double>(held.pulse.count), -0.5, 0.5);
    held.excess = held.pulse > Tick{1} || excess > 0
                      ? static_cast<std::int32_t>(std::floor(excess * (millionths - 1)))
                      : 0;
    held.owed = 0;
  });
  for (EntityRecord& entity : part.entities) {
    for (auto& [resource, amount] : entity.resources)
      amount = rounded(static_cast<double>(amount) * ratio, INT64_MAX / 4);
  }
}

/// The members are in order, the first owns the rest, and nothing else is named.
bool is_one_character(WorldRecord& part, const GameManifest& outline) {
  std::uint64_t count = 0;
  for (const EntityRecord& entity : part.entities) {
    const EntityId owner{count == 0 ? 0U : 1U};
    const auto is_amount = [](const auto& held) {
      return 0 <= held.second && held.second <= INT64_MAX / 4;
    };
    if (entity.id != EntityId{++count} || entity.tenure->owner != owner ||
        entity.statuses.size() > max_statuses ||
        !std::ranges::all_of(entity.resources, is_amount) ||
        std::ranges::count(outline.archetypes, entity.archetype, &ArchetypeManifest::archetype) ==
            0)
      return false;
  }
  for (const DepartedRecord& other : part.globals.departed) {
    if (other.entity != EntityId{++count}) return false;
  }
  bool known = !part.entities.empty();
  for (const PendingSpawn& pending : part.globals.pending_spawns)
    known &= pending.spawn.owner == EntityId{1};
  for_each_value<EntityId>(part, [&](EntityId id) { known &= id <= EntityId{count}; });
  for (const auto& timer : part.globals.scripts.timers)
    known &=
        EntityId::none < timer.first.first && timer.first.first <= EntityId{part.entities.size()};
  part.globals.last_entity = EntityId{count};
  return known;
}

/// What bytes from outside can bring in.
WorldRecord lasting_part_of(WorldRecord whole) {
  WorldRecord part{.globals = {.departed = std::move(whole.globals.departed),
                               .pending_spawns = std::move(whole.globals.pending_spawns),
                               .cast_records = std::move(whole.globals.cast_records),
                               .scripts = {.timers = std::move(whole.globals.scripts.timers)}}};
  for (EntityRecord& entity : whole.entities)
    part.entities.push_back(lasting_part_of(std::move(entity)));
  return part;
}

}  // namespace

void shift_times(WorldRecord& part, Tick by) {
  const auto shift = [&](Tick& time) { time = std::clamp(time + by, -last_tick, last_tick); };
  const auto shift_if_set = [&](std::optional<Tick>& time) {
    if (time) shift(*time);
  };
  for (EntityRecord& entity : part.entities) {
    for (Tick* time :
         {&entity.born, &entity.global_ready, &entity.staggered_until, &entity.violations.as_of})
      shift(*time);
    shift_if_set(entity.respawns);
    shift_if_set(entity.parry_began);
    if (!entity.tenure.untouched()) {
      shift_if_set(entity.tenure.edit().leaves);
      shift_if_set(entity.tenure.edit().decays);
    }
    for (SkillSlot& known : entity.skills) {
      if (known.spent > 0) shift(known.recharges);
    }
    for (StatusInstance& held : entity.statuses) {
      shift_if_set(held.ends);
      shift(held.next_pulse);
      std::ranges::for_each(held.reacts_from, shift);
    }
  }
  for (auto& [name, timer] : part.globals.scripts.timers) shift(timer.due);
  for (auto& [serial, record] : part.globals.cast_records) {
    shift(record.began);
    shift(record.released);
  }
  for_each_value<Source>(part, [&](Source& source) { shift(source.began); });
}

void renumber(WorldRecord& part, const std::function<EntityId(EntityId)>& entity,
              const std::function<std::uint32_t(std::uint32_t)>& cast) {
  GlobalsRecord& globals = part.globals;
  for_each_value<EntityId>(part, [&](EntityId& id) {
    if (id != EntityId::none) id = entity(id);
  });
  for (auto& [key, timer] : std::exchange(globals.scripts.timers, {}))
    globals.scripts.timers.emplace(std::pair(entity(key.first), key.second), std::move(timer));
  for_each_value<Source>(part, [&](Source& source) {
    source.record = globals.cast_records.contains(source.record) ? cast(source.record) : 0;
  });
  for (auto& [serial, record] : std::exchange(globals.cast_records, {}))
    globals.cast_records.emplace(cast(serial), std::move(record));
}

ExportedCharacter export_character(const Entity& entity, const State& state,
                                   const Dictionary& dictionary) {
  ExportedCharacter exported{.members = members_of_character(entity, state.entities)};
  WorldRecord part;
  for (const EntityId id : exported.members) {
    part.entities.push_back(capture_member(*state.entities.find(id), state));
    const auto& timers = state.scripts.timers;
    for (auto timer = timers.lower_bound({id, ""});
         timer != timers.end() && timer->first.first == id; ++timer)
      part.globals.scripts.timers.insert(*timer);
  }
  std::ranges::copy_if(state.pending_spawns, std::back_inserter(part.globals.pending_spawns),
                       [&](const PendingSpawn& due) { return due.spawn.owner == entity.id; });

  // The order of first mention does not depend on this world's own numbers.
  std::vector<EntityId> ids = exported.members;
  std::vector<std::uint32_t> casts;
  std::set<EntityId> casters;
  const auto note_source = [&](const Source& source) {
    casters.insert(source.cast.caster);
    const auto record = state.cast_records.find(source.record);
    if (record != state.cast_records.end() && part.globals.cast_records.insert(*record).second)
      casts.push_back(source.record);
  };
  const auto note_id = [&](EntityId id) {
    if (id != EntityId::none) place_in(ids, id);
  };
  for_each_value<Source>(part.entities, note_source);
  for_each_value<EntityId>(part.entities, note_id);
  for_each_value<Source>(part.globals.pending_spawns, note_source);
  for_each_value<EntityId>(part.globals.pending_spawns, note_id);
  for (auto& [key, timer] : part.globals.scripts.timers) {
    note_source(timer.source);
    for_each_value<EntityId>(timer, note_id);
  }
  for (const std::uint32_t serial : casts)
    for_each_value<EntityId>(part.globals.cast_records[serial], note_id);

  for (std::size_t i = exported.members.size(); i < ids.size(); ++i) {
    const EntityId id = exported.others.emplace_back(ids[i]);
    DepartedRecord other = casters.contains(id) ? capture_absent(id, state) : DepartedRecord{id};
    other.affiliation = lasting_part_of(std::move(other.affiliation));
    note_id(other.owner);
    part.globals.departed.push_back(std::move(other));
  }
  renumber(
      part, [&](EntityId id) { return EntityId{place_in(ids, id)}; },
      [&](std::uint32_t serial) { return static_cast<std::uint32_t>(place_in(casts, serial)); });
  shift_times(part, -state.tick);

  GameManifest outline = outline_for(part.entities, state.entities.rules());
  Encoder encoder(dictionary);
  encoder.put(character_version, CharacterRecord{std::move(part), std::move(outline),
                                                 state.entities.game().tick_rate});
  exported.bytes = encoder.bytes();
  return exported;
}

tl::expected<DecodedCharacter, Flaw> decode_character(std::string_view bytes, const Rules& rules,
                                                      const Dictionary& dictionary) {
  const Game& game = *rules.game;
  const auto damaged = tl::unexpected(Flaw{"parcel", "is damaged, or from a later release"});
  CharacterRecord record;
  Decoder decoder(bytes, dictionary);
  if (!decoder.get(character_version, record) || !decoder.at_end()) return damaged;
  WorldRecord part = lasting_part_of(std::move(record.part));
  if (record.tick_rate < 1 || record.tick_rate > max_tick_rate ||
      !is_one_character(part, record.outline))
    return damaged;

  const auto lacks_archetype = [&](const EntityRecord& entity) {
    return index_of(entity.archetype) >= game.archetypes.size();
  };
  if (lacks_archetype(part.entities.front())) {
    for (const auto& [kind, name] : decoder.lacking()) {
      if (kind == NameKind::archetype)
        return tl::unexpected(
            Flaw{"parcel", "is of the archetype \"" + name + "\", which the game lacks"});
    }
    return damaged;
  }
  const std::size_t members = part.entities.size();
  for (const EntityRecord& summon : part.entities) {
    if (lacks_archetype(summon))
      part.globals.departed.push_back({summon.id, {}, summon.tenure->owner});
  }
  std::erase_if(part.entities, lacks_archetype);

  Migration migration(std::move(record.outline), decoder, rules);
  migration.fit(part);
  if (record.tick_rate != game.tick_rate) rescale_times(part, record.tick_rate, game.tick_rate);
  if (!is_sound_part(part, game)) return damaged;
  part.globals.last_entity = {};
  return DecodedCharacter{std::move(part), members, std::move(migration)};
}

}  // namespace riposte::storage
