// What a journal stores of a room. A new field or alternative must come last: see common/codec.hpp.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/fields.hpp"
#include "common/referee_fields.hpp"
#include "document/source_file.hpp"

namespace riposte {

RIPOSTE_FIELDS(SourceFile, path, text)

namespace journal {

inline constexpr std::uint16_t format_version = 1;

/// Since 1970, in UTC.
using WallTime = std::chrono::milliseconds;

/// It opens each segment.
struct Header {
  std::uint32_t rules_version = 0;
  std::string release;
  std::string room;
  WallTime opened{};
  std::vector<SourceFile> game;
  bool keeps_results = false;  ///< Until a backend acknowledges them.
  bool by_backend = false;     ///< Or else a player opened it, by joining.
  bool stepped = false;
  std::optional<referee::Options> referee;  ///< It has no game then.
};
RIPOSTE_FIELDS(Header, rules_version, release, room, opened, game, keeps_results, by_backend,
               stepped, referee)

/// A place in a room's life: its last tick, and the number of its last result.
struct Mark {
  Tick tick;
  std::uint64_t sequence = 0;
  bool operator==(const Mark&) const = default;
};

struct Joined {
  EntityId entity{};
  std::string player;
  ArchetypeId archetype{};
  TeamId team{};
  std::string name;
  std::string ticket;  ///< Its digest, which is of no use to one who reads it.
};
RIPOSTE_FIELDS(Joined, entity, player, archetype, team, name, ticket)

struct Left {
  EntityId entity{};
  std::string reason;
};
RIPOSTE_FIELDS(Left, entity, reason)

/// The disk took nothing from that tick until this one.
struct Gap {
  Tick from;
};
RIPOSTE_FIELDS(Gap, from)

struct Closed {
  std::string reason;
};
RIPOSTE_FIELDS(Closed, reason)

struct Created {};

struct Dropped {
  EntityId entity{};
};
RIPOSTE_FIELDS(Dropped, entity)

struct Resumed {
  EntityId entity{};
  std::string ticket;
};
RIPOSTE_FIELDS(Resumed, entity, ticket)

/// A player's message for the backend.
struct Said {
  EntityId entity{};
  std::uint64_t input = 0;
  std::string data;
};
RIPOSTE_FIELDS(Said, entity, input, data)

/// Each circle holds those before it.
enum class Circle : std::uint8_t { owner, team, everyone };
inline constexpr std::array<std::string_view, 3> circle_names{"owner", "team", "everyone"};

struct Property {
  std::string value;
  Circle shown_to{};
};
RIPOSTE_FIELDS(Property, value, shown_to)

struct PropertySet {
  EntityId entity{};
  std::string name;
  std::optional<Property> property;  ///< Empty if it is removed.
};
RIPOSTE_FIELDS(PropertySet, entity, name, property)

/// A batch that had a key.
struct Applied {
  std::string key;
  std::string digest;  ///< Of the batch.
  std::string answer;  ///< A `BatchAnswer`.
};
RIPOSTE_FIELDS(Applied, key, digest, answer)

struct Paused {
  bool paused = true;
};
RIPOSTE_FIELDS(Paused, paused)

struct Recovered {
  std::uint32_t epoch = 0;
};
RIPOSTE_FIELDS(Recovered, epoch)

struct Judged {
  std::string label;
  std::optional<referee::Id> caster;
  referee::Time time{};
  referee::Ruling ruling;
};
RIPOSTE_FIELDS(Judged, label, caster, time, ruling)

/// What happens to a room, outside its world.
using Note = std::variant<Joined, Left, Gap, Closed, Created, Dropped, Resumed, Said, PropertySet,
                          Applied, Paused, Recovered, Judged>;

/// Its notes and then its events are numbered from `first`, but for refused commands.
struct Results {
  Tick tick;
  WallTime time{};
  std::uint64_t first = 0;
  std::vector<Note> notes;
  Events events;
  /// Of the entities that they name, in order of id.
  std::vector<std::pair<EntityId, std::string>> players;

  [[nodiscard]] Mark end() const;
  /// Empty for one that no player has.
  [[nodiscard]] std::string_view player_of(EntityId entity) const;

  /// Calls `visit(sequence, note or event)`.
  template <class Visit>
  void for_each(const Visit& visit) const {
    std::uint64_t sequence = first;
    for (const Note& note : notes) visit(sequence++, note);
    for (const Event& event : events) {
      if (!std::holds_alternative<CommandRefused>(event)) visit(sequence++, event);
    }
  }
};
RIPOSTE_FIELDS(Results, tick, time, first, notes, events, players)

struct Inputs {
  std::vector<Command> commands;
  std::uint64_t hash = 0;            ///< Of the world after them.
  std::vector<referee::Call> calls;  ///< In a referee's room, which has neither of those.
};
RIPOSTE_FIELDS(Inputs, commands, hash, calls)

/// One tick, or something that happened between two.
struct Entry {
  Results results;
  std::optional<Inputs> inputs;  ///< Empty unless the room was stepped.
};

/// Adds each entity that it names, some more than once.
void list_entities(const Note& note, std::vector<EntityId>& entities);
void list_entities(const Event& event, std::vector<EntityId>& entities);

/// Null for an event that belongs to no cast.
const CastId* cast_of(const Event& event);

}  // namespace journal
}  // namespace riposte
