#include "journal/room_metadata.hpp"

#include <algorithm>

#include "base/match.hpp"
#include "game_file/id_names.hpp"
#include "game_file/lookup.hpp"
#include "journal/forget_oldest.hpp"
#include "ops/limits.hpp"

namespace riposte::journal {
namespace {

// Each is kept at the least. A list grows to twice as much before it is cut back.
constexpr std::size_t players_kept = 8192;
constexpr std::size_t receipts_kept = 4096;
constexpr std::size_t receipt_bytes_kept = std::size_t{4} << 20U;

template <class Map, class Age>
void limit_players(Map& map, const Age& age_of) {
  if (map.size() > 2 * players_kept)
    forget_oldest(map, age_of, [&](const auto&) { return map.size() > players_kept; });
}

/// Most tokens give their time in whole seconds. One of the kick's own second is let in, unless it
/// is as old as the one that was kicked.
void note_kick(const std::string& player, const auto& departure, WallTime time,
               RoomMetadata& room) {
  if (departure.reason != "kicked" && departure.reason != "cheating") return;
  room.kicked[player] = last_old_token(departure.issued, time);
  limit_players(room.kicked, std::identity());
}

void note_left(const Left& left, const Results& results, RoomMetadata& room) {
  const auto node = room.players.extract(left.entity);
  if (!node) return;
  const std::string& player = node.mapped().player;
  room.last_said.erase(left.entity);
  room.dropped.erase(left.entity);
  room.flagged_for_kick.erase(left.entity);
  room.leaving.insert(left.entity);
  room.departed[left.entity] = {player, results.tick};
  limit_players(room.departed, &Departure::tick);
  if (left.score > 0) room.scores[player] = {left.score, results.tick};
  limit_players(room.scores, &PlayerScore::tick);
  // One who has lingered was barred when it began to.
  const auto lingered = room.lingering.extract(left.entity);
  if (!lingered || lingered.mapped().reason != left.reason)
    note_kick(player, left, results.time, room);
}

void note_lingering(const Lingering& lingering, WallTime time, RoomMetadata& room) {
  const auto player = room.players.find(lingering.entity);
  if (player == room.players.end()) return;
  player->second.ticket.clear();
  room.flagged_for_kick.erase(lingering.entity);
  room.lingering[lingering.entity] = lingering;
  note_kick(player->second.player, lingering, time, room);
}

void note_entered(const Entered& entered, Tick tick, RoomMetadata& room) {
  for (const auto& [entity, player] : entered.credited) room.departed[entity] = {player, tick};
  limit_players(room.departed, &Departure::tick);
}

template <class Id, class Things>
Id renumbered(Id id, const Game& from, const Things& things, std::uint32_t first) {
  const auto found = std::ranges::find(things, name_in(from, id),
                                       [](const auto& thing) { return name_of_thing(thing); });
  return found != things.end() ? Id{static_cast<std::uint32_t>(found - things.begin()) + first}
                               : Id{};
}

void note_applied(const Applied& applied, RoomMetadata& room) {
  room.receipts[applied.key] = {++room.last_receipt, applied.digest, applied.answer};
  room.receipt_bytes += applied.answer.size();
  if (room.receipts.size() <= 2 * receipts_kept && room.receipt_bytes <= 2 * receipt_bytes_kept)
    return;
  forget_oldest(room.receipts, &Receipt::number, [&](const Receipt& oldest) {
    const std::uint64_t rest = room.receipt_bytes - oldest.answer.size();
    if (room.receipts.size() <= receipts_kept && rest < receipt_bytes_kept) return false;
    room.receipt_bytes = rest;
    return true;
  });
}

void note_property(const PropertySet& set, RoomMetadata& room) {
  Properties& properties = room.properties[set.entity];
  properties.erase(set.name);
  if (set.property && properties.size() < max_properties)
    properties.emplace(set.name, *set.property);
  if (properties.empty()) room.properties.erase(set.entity);
}

}  // namespace

void RoomMetadata::apply(const Entry& entry) {
  for (const Note& note : entry.results.notes) {
    characters.apply(note, entry.results.time, entry.results.tick);
    match(
        note, [&](const Joined& joined) { players[joined.entity] = joined; },
        [&](const Left& left) { note_left(left, entry.results, *this); },
        [&](const Dropped& drop) { dropped[drop.entity] = entry.results.tick; },
        [&](const Resumed& resumed) {
          dropped.erase(resumed.entity);
          lingering.erase(resumed.entity);
          const auto player = players.find(resumed.entity);
          // With a new ticket, its inputs are numbered afresh.
          if (player != players.end() &&
              std::exchange(player->second.ticket, resumed.ticket) != resumed.ticket)
            last_said.erase(resumed.entity);
        },
        [&](const Said& said) {
          if (players.contains(said.entity)) last_said[said.entity] = said.input;
        },
        [&](const PropertySet& set) { note_property(set, *this); },
        [&](const Applied& applied) { note_applied(applied, *this); },
        [&](const Paused& change) {
          std::tie(paused, frozen) = std::tie(change.paused, change.frozen);
        },
        [&](const Created& created) { saves_characters |= created.saves_characters; },
        [&](const Lingering& stays) { note_lingering(stays, entry.results.time, *this); },
        [&](const Entered& entered) { note_entered(entered, entry.results.tick, *this); },
        [&](const Exported& exported) {
          if (!exported.to.empty()) leaving.insert(exported.entity);
        },
        [&](const Recovered& recovered) { epoch = recovered.epoch; }, [](const auto&) {});
  }
  for (const Event& event : entry.results.events) {
    if (const auto* despawned = std::get_if<Despawned>(&event)) {
      properties.erase(despawned->entity);
      leaving.erase(despawned->entity);
      characters.present.erase(despawned->entity);
    } else if (const auto* change = std::get_if<PropertyChanged>(&event)) {
      note_property(property_set(*change), *this);
    } else if (const auto* flagged = std::get_if<Flagged>(&event)) {
      if (flagged->alarm == Alarm::kick && players.contains(flagged->entity))
        flagged_for_kick.insert(flagged->entity);
    }
  }
}

void RoomMetadata::renumber(const Game& from, const Game& to) {
  for (auto& [entity, joined] : players) renumber_player(joined, from, to);
}

void renumber_player(Joined& joined, const Game& from, const Game& to) {
  joined.archetype = renumbered(joined.archetype, from, to.archetypes, 0);
  joined.team = renumbered(joined.team, from, to.teams, 1);
}

const std::string* RoomMetadata::player_of(EntityId entity) const {
  if (const auto found = players.find(entity); found != players.end()) return &found->second.player;
  const auto found = departed.find(entity);
  return found == departed.end() ? nullptr : &found->second.player;
}

void name_players(Results& results, const RoomMetadata& room) {
  results.players.clear();
  if (room.players.empty() && room.departed.empty()) return;
  static thread_local std::vector<EntityId> named;
  named.clear();
  // A crowd's results name the same ones again and again, and most repeats need not be sorted.
  constexpr std::size_t many = 4096;
  const bool crowd = results.events.size() > many / 2;
  std::vector<EntityId> lately(crowd ? many : 0);
  results.for_each([&](std::uint64_t, const auto& result) {
    const auto known = static_cast<std::ptrdiff_t>(named.size());
    list_entities(result, named);
    if (!crowd) return;
    named.erase(std::remove_if(named.begin() + known, named.end(),
                               [&](EntityId id) {
                                 return std::exchange(lately[static_cast<std::size_t>(id) % many],
                                                      id) == id;
                               }),
                named.end());
  });
  std::ranges::sort(named);
  named.erase(std::ranges::unique(named).begin(), named.end());
  for (const EntityId entity : named) {
    if (const std::string* player = room.player_of(entity))
      results.players.emplace_back(entity, *player);
  }
}

}  // namespace riposte::journal
