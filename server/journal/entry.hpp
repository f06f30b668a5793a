// What a journal stores of a room. Each field has its tag in entry_fields.hpp.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "config/source_file.hpp"
#include "riposte/referee.hpp"

namespace riposte::journal {

inline constexpr std::uint16_t format_version = 2;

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
  std::optional<referee::Options> referee;  ///< Its game is then only for the map.
  std::string language;  ///< Of its game's scripts, with its version. Empty if it has none.
};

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

/// Names one of a character's parcels.
struct ParcelId {
  std::string character;  ///< Empty if there is no parcel.
  std::uint64_t generation = 0;
};

/// Where a player goes on. With neither address, it is on the same server.
struct Redirect {
  std::string address;
  std::string web_address;
  std::string room;
};

struct Left {
  EntityId entity{};  ///< None for a character that was not in the world.
  std::string reason;
  std::string player;  ///< Only with a parcel.
  ParcelId id;
  std::string parcel;
  double score = 0;
  std::optional<WallTime> issued;  ///< The "iat" of the player's token, if that is known.
};

/// The latest "iat" of a token from before a departure. An "iat" is often in whole seconds.
inline WallTime last_old_token(std::optional<WallTime> issued, WallTime now) {
  const WallTime second_before = std::chrono::floor<std::chrono::seconds>(now) - WallTime{1};
  return issued ? std::max(second_before, *issued) : now;
}

/// The player has left, and its entity stays.
struct Lingering {
  EntityId entity{};
  std::string reason;
  Tick until;
  std::optional<WallTime> issued;
};

struct Exported {
  EntityId entity{};
  std::string player;
  ParcelId id;
  // Only a hand-off has these three.
  std::string to;
  std::string parcel;
  std::string ticket;
};

enum class ParcelVerdict : std::uint8_t { accepted, refused, superseded, lost };
inline constexpr std::array<std::string_view, 4> parcel_verdict_names{"accepted", "refused",
                                                                      "superseded", "lost"};
/// Whether the source of a hand-off takes its character back.
constexpr bool thaws(ParcelVerdict verdict) {
  return verdict == ParcelVerdict::refused || verdict == ParcelVerdict::lost;
}

/// One that a room has accepted, and that is not yet in its world.
struct StagedCharacter {
  std::string parcel;
  std::string player;
  std::string ticket;
  std::optional<Pose> pose;
  std::optional<std::string> team;
  bool waits = false;  ///< For its player. Or else it enters in the next tick.
  Tick since;
};

struct Imported {
  ParcelId id;
  std::string player;
  ParcelVerdict verdict{};
  std::string reason;
  std::vector<std::string> notes;
  std::optional<StagedCharacter> staged;  ///< If it is accepted.
};

struct Entered {
  EntityId entity{};
  ParcelId id;
  /// The ids that stand here for players elsewhere, who cast its statuses.
  std::vector<std::pair<EntityId, std::string>> credited;
};

struct Settled {
  ParcelId id;
  std::string player;
  ParcelVerdict verdict{};
  Redirect redirect;
};

struct Patched {
  std::string game;
  std::vector<std::string> notes;
};

/// The disk took nothing from that tick until this one.
struct Gap {
  Tick from;
  bool undone = false;  ///< It did, but the room has been rolled back to before them.
};

struct Closed {
  std::string reason;
  bool failed = false;
  std::optional<Redirect> moved_to;
};

struct Created {
  bool saves_characters = false;
};

struct Dropped {
  EntityId entity{};
};

struct Resumed {
  EntityId entity{};
  std::string ticket;
};

/// A player's message for the backend.
struct Said {
  EntityId entity{};
  std::uint64_t input = 0;
  std::string data;
};

/// From narrowest to widest.
enum class Visibility : std::uint8_t { owner, team, everyone };
inline constexpr std::array<std::string_view, 3> visibility_names{"owner", "team", "everyone"};

struct Property {
  std::string value;
  Visibility shown_to{};
};

struct PropertySet {
  EntityId entity{};
  std::string name;
  std::optional<Property> property;  ///< Empty if it is removed.
};

inline PropertySet property_set(const PropertyChanged& change) {
  PropertySet set{change.entity, change.name};
  if (change.value) set.property = {*change.value, static_cast<Visibility>(change.shown_to)};
  return set;
}

/// A batch that had a key.
struct Applied {
  std::string key;
  std::string digest;  ///< Of the batch.
  std::string answer;  ///< A `BatchAnswer`.
};

struct Paused {
  bool paused = true;
  bool frozen = false;  ///< It has been exported, so its world must not change.
};

struct Recovered {
  std::uint32_t epoch = 0;
};

struct Judged {
  std::string label;
  std::optional<referee::Id> caster;
  referee::Time time{};
  referee::Ruling ruling;
};

/// What happens to a room, outside its world. A new kind must come last.
using Note = std::variant<Joined, Left, Gap, Closed, Created, Dropped, Resumed, Said, PropertySet,
                          Applied, Paused, Recovered, Judged, Lingering, Exported, Imported,
                          Entered, Settled, Patched>;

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

struct Inputs {
  std::vector<Command> commands;
  std::optional<std::uint64_t> hash;  ///< Of the world after them. Format 1 gives none.
  std::vector<referee::Call> calls;   ///< In a referee's room, which has neither of those.
};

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

}  // namespace riposte::journal
