#include "session/characters.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "crypto/crypto.hpp"
#include "text/text.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

using journal::CharacterParcel;
using journal::ParcelVerdict;

/// Finds what a client has a claim to, among things that have a player and a ticket.
template <class Map>
const std::string* find_claimed(const Map& characters, const JoinRequest& join_request) {
  if (characters.empty()) return nullptr;
  const std::string ticket = join_request.ticket.empty() ? "" : sha256(join_request.ticket);
  const auto found = std::ranges::find_if(characters, [&](const auto& character) {
    const auto& held = character.second;
    return !held.player.empty() &&
           (ticket.empty() ? held.player == join_request.player : held.ticket == ticket);
  });
  return found != characters.end() ? &found->first : nullptr;
}

/// One that the room has made, or has decoded before.
CharacterParcel reopen(const std::string& bytes) {
  if (auto parcel = journal::decode_parcel(bytes)) return std::move(*parcel);
  throw std::logic_error("a parcel that the room holds is damaged");
}

}  // namespace

void Characters::note(journal::Note note) {
  table_.apply(note, room_log_.time(), world_.tick());
  room_log_.note(std::move(note));
}

CharacterParcel Characters::pack(EntityId entity) const {
  std::optional<ExportedCharacter> found = world_.export_character(entity);
  if (!found) throw std::logic_error("only a character that is in the world can be exported");
  ExportedCharacter& exported = *found;
  CharacterParcel parcel{
      .id = {fmt::format("{}#{}", room_log_.instance(), wire::number(entity)), 1},
      .origin = room_log_.instance(),
      .state = std::move(exported.bytes)};
  if (const auto present = table_.present.find(entity); present != table_.present.end())
    parcel.id = {present->second, table_.known.at(present->second).generation + 1};
  for (const EntityId other : exported.others) {
    const std::string* player = room_log_.metadata().player_of(other);
    parcel.others.push_back({other, player != nullptr ? *player : ""});
  }
  for (std::uint32_t place = 0; place < exported.members.size(); ++place) {
    if (journal::Properties own = property_store_.all_of(exported.members[place]); !own.empty())
      parcel.properties.emplace_back(place, std::move(own));
  }
  return parcel;
}

journal::Exported Characters::export_parcel(EntityId entity, const std::string& to) {
  CharacterParcel parcel = pack(entity);
  parcel.to = to;
  if (const Session* session = session_table_.find(entity)) {
    parcel.player = session->who.player;
    parcel.name = session->who.name;
    if (!to.empty()) {
      parcel.ticket = session->who.ticket;
      parcel.last_input = session->last_input();
    }
  }
  journal::Exported exported{entity, parcel.player, parcel.id, to, encode(parcel), parcel.ticket};
  note(to.empty() ? journal::Exported{entity, parcel.player, parcel.id} : exported);
  return exported;
}

void Characters::add_last_parcel(const journal::Joined& who, journal::Left& left) const {
  if (!room_log_.metadata().saves_characters && !table_.present.contains(who.entity)) return;
  if (world_.attributes_of(who.entity).empty()) return;  // A script has despawned it.
  CharacterParcel parcel = pack(who.entity);
  parcel.player = left.player = who.player;
  parcel.name = who.name;
  left.id = parcel.id;
  left.parcel = encode(parcel);
}

void Characters::give_up_on(const std::string& parcel, const std::string& reason, bool renumbers) {
  CharacterParcel saved = reopen(parcel);
  if (renumbers) saved.id.generation = table_.known.at(saved.id.character).generation + 1;
  saved.to = saved.ticket = "";
  saved.last_input = 0;
  note(journal::Left{{}, reason, saved.player, saved.id, encode(saved)});
}

void Characters::give_up_on_staged(Tick before, const std::string& reason) {
  for (auto next = table_.staged.begin(); next != table_.staged.end();) {
    const journal::StagedCharacter& staged = next++->second;
    if (staged.waits && staged.since < before) give_up_on(staged.parcel, reason, true);
  }
}

void Characters::give_up_on_all(const std::string& reason) {
  while (!table_.staged.empty()) give_up_on(table_.staged.begin()->second.parcel, reason, true);
  // Its destination may have accepted it, and will then make a later generation.
  while (!table_.frozen.empty())
    give_up_on(table_.frozen.begin()->second.parcel, "unsettled", false);
}

std::optional<journal::Imported> Characters::standing_answer(const CharacterParcel& parcel) const {
  const auto found = table_.known.find(parcel.id.character);
  if (found == table_.known.end()) return std::nullopt;
  const std::uint64_t latest = found->second.generation;
  const auto& answer = found->second.answer;
  const auto& settled = found->second.settled;
  const std::uint64_t generation = parcel.id.generation;
  const bool is_hand_off = !parcel.to.empty();
  if (answer && answer->id.generation == generation && (is_hand_off || generation == latest))
    return answer;
  const bool handed_off = settled && settled->id.generation == latest;
  if (generation > latest || (generation == latest && !handed_off)) return std::nullopt;
  return journal::Imported{
      parcel.id, parcel.player, ParcelVerdict::superseded,
      generation < latest ? fmt::format("the room has met generation {} of that character", latest)
                          : "the room has handed that generation off"};
}

std::optional<std::string> Characters::conflict_with(const CharacterParcel& parcel) const {
  const std::string& id = parcel.id.character;
  if (table_.staged.contains(id) || table_.frozen.contains(id) ||
      std::ranges::any_of(table_.present,
                          [&](const auto& present) { return present.second == id; }))
    return "that character is in the room already";
  JoinRequest claim;
  claim.player = parcel.player;
  if (!parcel.player.empty() && (session_table_.find_player(parcel.player) != nullptr ||
                                 staged_for(claim) != nullptr || frozen_for(claim) != nullptr))
    return fmt::format("the player {} has another character in the room", in_quotes(parcel.player));
  return std::nullopt;
}

void Characters::settle_if_overtaken(const journal::ParcelId& id, const std::string& room) {
  const auto frozen = table_.frozen.find(id.character);
  if (frozen != table_.frozen.end() && frozen->second.id.generation < id.generation)
    note(journal::Settled{
        frozen->second.id, frozen->second.player, ParcelVerdict::superseded, {.room = room}});
}

EntityId Characters::find_here(const journal::ParcelReference& other,
                               const std::string& origin) const {
  if (const Session* session =
          other.player.empty() ? nullptr : session_table_.find_player(other.player))
    return session->who.entity;
  return origin == room_log_.instance() ? other.entity : EntityId::none;
}

std::optional<Characters::Entry> Characters::begin_entry(const std::string& character,
                                                         std::size_t command) {
  const journal::StagedCharacter& staged = table_.staged.at(character);
  CharacterParcel parcel = reopen(staged.parcel);
  Import import{.character = std::move(parcel.state)};
  if (staged.team) {
    const std::vector<std::string>& teams = world_.game().teams;
    const auto team = std::ranges::find(teams, *staged.team);
    import.team =
        team != teams.end() ? static_cast<TeamId>(team - teams.begin() + 1) : TeamId::none;
  }
  // A patch may have taken its archetype away since it was accepted.
  const auto preview = world_.preview(import);
  if (!preview) {
    give_up_on(staged.parcel, "cannot_enter", true);
    return std::nullopt;
  }
  import.pose = staged.pose;
  parcel.others.resize(preview->others);
  for (const journal::ParcelReference& other : parcel.others)
    import.others.push_back(find_here(other, parcel.origin));

  Entry entry{std::move(import)};
  if (!parcel.player.empty()) {
    entry.session.emplace(
        journal::Joined{
            {}, parcel.player, preview->archetype, preview->team, parcel.name, parcel.ticket},
        room_log_.metadata().epoch, parcel.last_input);
    entry.session->note_import();
  }
  entering_[command] = {std::move(parcel), preview->members};
  return entry;
}

void Characters::finish_entry(const Spawned& spawned) {
  const auto node = entering_.extract(spawned.command);
  if (!node) return;
  const auto& [parcel, members] = node.mapped();
  const auto id_at = [&](std::size_t place) {
    return EntityId{wire::number(spawned.entity) + place};
  };

  journal::Entered entered{spawned.entity, parcel.id};
  for (std::size_t i = 0; i < parcel.others.size(); ++i) {
    if (!parcel.others[i].player.empty())
      entered.credited.emplace_back(id_at(members + i), parcel.others[i].player);
  }
  note(std::move(entered));
  for (const auto& [place, properties] : parcel.properties) {
    if (place >= members || world_.attributes_of(id_at(place)).empty()) continue;
    for (const auto& [name, property] : properties) {
      journal::PropertySet set{id_at(place), name, property};
      if (property_store_.set(set)) room_log_.note(std::move(set));
    }
  }
}

void Characters::fail_entry(const CommandRefused& refused) {
  if (const auto node = entering_.extract(refused.command))
    give_up_on(table_.staged.at(node.mapped().parcel.id.character).parcel, "cannot_enter", true);
}

const std::string* Characters::staged_for(const JoinRequest& join_request) const {
  const std::string* character = find_claimed(table_.staged, join_request);
  const auto is_it = [&](const auto& entering) {
    return entering.second.parcel.id.character == *character;
  };
  return character != nullptr && std::ranges::none_of(entering_, is_it) ? character : nullptr;
}

std::optional<Flaw> Characters::objection_to(const World& patched) const {
  std::optional<Flaw> objection;
  const auto check = [&](const auto& characters) {
    for (const auto& [character, held] : characters) {
      const Import import{.character = reopen(held.parcel).state};
      if (const auto preview = patched.preview(import); !preview)
        objection = {"game", "does not fit a character that is staged or frozen: its parcel " +
                                 preview.error().problem};
    }
  };
  check(table_.staged);
  check(table_.frozen);
  return objection;
}

const std::string* Characters::frozen_for(const JoinRequest& join_request) const {
  return find_claimed(table_.frozen, join_request);
}

const journal::KnownCharacter* Characters::handed_off(const JoinRequest& join_request) const {
  if (table_.known.empty()) return nullptr;
  const std::string ticket = join_request.ticket.empty() ? "" : sha256(join_request.ticket);
  const journal::KnownCharacter* latest = nullptr;
  for (const auto& [id, known] : table_.known) {
    if (known.ticket.empty() || !known.settled) continue;
    const bool claimed =
        ticket.empty() ? known.settled->player == join_request.player : known.ticket == ticket;
    if (claimed && (latest == nullptr || known.changed > latest->changed)) latest = &known;
  }
  return latest;
}

}  // namespace riposte
