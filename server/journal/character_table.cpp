#include "journal/character_table.hpp"

#include <set>

#include "base/match.hpp"
#include "journal/forget_oldest.hpp"

namespace riposte::journal {
namespace {

void forget_long_gone(CharacterTable& table) {
  const std::size_t here = table.present.size() + table.staged.size() + table.frozen.size();
  if (table.known.size() <= here + (2 * characters_kept)) return;
  std::map<std::string, KnownCharacter> kept;
  const auto keep = [&](const std::string& id) { kept.insert(table.known.extract(id)); };
  for (const auto& [entity, id] : table.present) keep(id);
  for (const auto& [id, staged] : table.staged) keep(id);
  for (const auto& [id, frozen] : table.frozen) keep(id);
  forget_oldest(table.known, &KnownCharacter::changed,
                [&](const KnownCharacter&) { return table.known.size() > characters_kept; });
  table.known.merge(kept);
}

KnownCharacter& meet(const ParcelId& id, WallTime time, CharacterTable& table) {
  forget_long_gone(table);
  KnownCharacter& known = table.known[id.character];
  known.generation = std::max(known.generation, id.generation);
  known.changed = time;
  return known;
}

}  // namespace

void CharacterTable::apply(const Note& note, WallTime time, Tick tick) {
  match(
      note,
      [&](const Exported& exported) {
        meet(exported.id, time, *this);
        if (exported.to.empty()) {
          present[exported.entity] = exported.id.character;
          return;
        }
        present.erase(exported.entity);
        staged.erase(exported.id.character);  // After a rollback, it is there again.
        frozen[exported.id.character] = exported;
      },
      [&](const Imported& imported) {
        KnownCharacter& character = meet(imported.id, time, *this);
        character.answer = imported;
        character.answer->staged.reset();
        if (!imported.staged) return;
        character.ticket = character.saved_for = "";
        staged[imported.id.character] = *imported.staged;
      },
      [&](const Entered& entered) {
        staged.erase(entered.id.character);
        present[entered.entity] = entered.id.character;
      },
      [&](const Settled& settled) {
        KnownCharacter& character = meet(settled.id, time, *this);
        character.settled = settled;
        auto held = frozen.extract(settled.id.character);
        if (!held) return;
        Exported& exported = held.mapped();
        if (thaws(settled.verdict)) {
          staged[settled.id.character] = {.parcel = std::move(exported.parcel),
                                          .player = exported.player,
                                          .ticket = exported.ticket,
                                          .since = tick};
        } else {
          character.ticket = exported.ticket;
        }
      },
      [&](const Left& left) {
        present.erase(left.entity);
        if (left.id.character.empty()) return;
        KnownCharacter& character = meet(left.id, time, *this);
        character.saved_for = left.player;
        character.old_tokens = last_old_token(left.issued, time);
        staged.erase(left.id.character);
        frozen.erase(left.id.character);
      },
      [](const auto& /*other*/) {});
}

}  // namespace riposte::journal
