// A room's side of parcels: it makes them, judges those that come, and holds the characters that
// are on their way in or out. Each decision is a note, which counts here at once.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "journal/parcel.hpp"
#include "replication/property_store.hpp"
#include "session/hello.hpp"
#include "session/session_table.hpp"

namespace riposte {

class Characters {
 public:
  /// Borrows all of them.
  Characters(const World& world, RoomLog& room_log, const SessionTable& session_table,
             PropertyStore& property_store)
      : world_(world),
        room_log_(room_log),
        session_table_(session_table),
        property_store_(property_store),
        table_(room_log.metadata().characters) {}

  [[nodiscard]] const journal::CharacterTable& table() const { return table_; }
  void note(journal::Note note);

  // Going out. The entity must be in the world, and no summon.

  /// With a room to go `to`, it is frozen, and the caller must withdraw it.
  journal::Exported export_parcel(EntityId entity, const std::string& to);
  /// Adds its last parcel, if it is to have one.
  void add_last_parcel(const journal::Joined& who, journal::Left& left) const;
  /// Those that have waited for their players since before that tick leave.
  void give_up_on_staged(Tick before, const std::string& reason);
  /// All that are not in the world leave, as the room closes.
  void give_up_on_all(const std::string& reason);
  void forget(EntityId entity) { table_.present.erase(entity); }

  // Coming in.

  /// The answer that the parcel has had, or must have as it is not the latest. Empty for a new one.
  [[nodiscard]] std::optional<journal::Imported> standing_answer(
      const journal::CharacterParcel& parcel) const;
  /// Why a new one cannot come in, since it or its player is here.
  [[nodiscard]] std::optional<std::string> conflict_with(
      const journal::CharacterParcel& parcel) const;
  /// A later generation shows that its own hand-off was accepted.
  void settle_if_overtaken(const journal::ParcelId& id, const std::string& room);

  /// A staged character, as it is about to enter.
  struct Entry {
    Import command;
    std::optional<Session> session;
  };
  /// Empty if it cannot, and has left with its parcel.
  std::optional<Entry> begin_entry(const std::string& character, std::size_t command);
  /// For each of a step's spawns and refusals.
  void finish_entry(const Spawned& spawned);
  void fail_entry(const CommandRefused& refused);

  /// Why a character that is staged or frozen could not enter that world, if any could not.
  [[nodiscard]] std::optional<Flaw> objection_to(const World& patched) const;

  // By the client's ticket, or else by its player. Each gives the character's id, or null.
  [[nodiscard]] const std::string* staged_for(const JoinRequest& join_request) const;
  [[nodiscard]] const std::string* frozen_for(const JoinRequest& join_request) const;
  /// Null unless its character has been handed off, and has not come back.
  [[nodiscard]] const journal::KnownCharacter* handed_off(const JoinRequest& join_request) const;

 private:
  struct Entering {
    journal::CharacterParcel parcel;
    std::size_t members = 0;
  };

  [[nodiscard]] journal::CharacterParcel pack(EntityId entity) const;
  [[nodiscard]] EntityId find_here(const journal::ParcelReference& other,
                                   const std::string& origin) const;
  /// With a parcel of its own, as a saved character has.
  void give_up_on(const std::string& parcel, const std::string& reason, bool renumbers);

  const World& world_;
  RoomLog& room_log_;
  const SessionTable& session_table_;
  PropertyStore& property_store_;
  journal::CharacterTable table_;
  std::map<std::size_t, Entering> entering_;  ///< By their commands' places in the coming step.
};

}  // namespace riposte
