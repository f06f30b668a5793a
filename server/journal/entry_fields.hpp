// The tags of all that a journal stores.
#pragma once

#include "journal/room_metadata.hpp"
#include "storage/format.hpp"
#include "storage/referee_fields.hpp"

namespace riposte {

RIPOSTE_FIELDS(SourceFile, (1, path), (2, text))

namespace journal {

static_assert(format_version == storage::format_version);

RIPOSTE_FIELDS(Header, (1, rules_version), (2, release), (3, room), (4, opened), (5, game),
               (6, keeps_results), (7, by_backend), (8, stepped), (9, referee), (10, language))
RIPOSTE_FIELDS(Joined, (1, entity), (2, player), (3, archetype), (4, team), (5, name), (6, ticket))
RIPOSTE_FIELDS(ParcelId, (1, character), (2, generation))
RIPOSTE_FIELDS(Redirect, (1, address), (2, web_address), (3, room))
RIPOSTE_FIELDS(Left, (1, entity), (2, reason), (3, player), (4, id), (5, parcel), (6, score),
               (7, issued))
RIPOSTE_FIELDS(Lingering, (1, entity), (2, reason), (3, until), (4, issued))
RIPOSTE_FIELDS(Exported, (1, entity), (2, player), (3, id), (4, to), (5, parcel), (6, ticket))
RIPOSTE_FIELDS(StagedCharacter, (1, parcel), (2, player), (3, ticket), (4, pose), (5, team),
               (6, waits), (7, since))
RIPOSTE_FIELDS(Imported, (1, id), (2, player), (3, verdict), (4, reason), (5, notes), (6, staged))
RIPOSTE_FIELDS(Entered, (1, entity), (2, id), (3, credited))
RIPOSTE_FIELDS(Settled, (1, id), (2, player), (3, verdict), (4, redirect))
RIPOSTE_FIELDS(Patched, (1, game), (2, notes))
RIPOSTE_FIELDS(Created, (1, saves_characters))
RIPOSTE_FIELDS(Gap, (1, from), (2, undone))
RIPOSTE_FIELDS(Closed, (1, reason), (2, failed), (3, moved_to))
RIPOSTE_FIELDS(Dropped, (1, entity))
RIPOSTE_FIELDS(Resumed, (1, entity), (2, ticket))
RIPOSTE_FIELDS(Said, (1, entity), (2, input), (3, data))
RIPOSTE_FIELDS(Property, (1, value), (2, shown_to))
RIPOSTE_FIELDS(PropertySet, (1, entity), (2, name), (3, property))
RIPOSTE_FIELDS(Applied, (1, key), (2, digest), (3, answer))
RIPOSTE_FIELDS(Paused, (1, paused), (2, frozen))
RIPOSTE_FIELDS(Recovered, (1, epoch))
RIPOSTE_FIELDS(Judged, (1, label), (2, caster), (3, time), (4, ruling))
RIPOSTE_FIELDS(Results, (1, tick), (2, time), (3, first), (4, notes), (5, events), (6, players))
RIPOSTE_FIELDS(Inputs, (1, commands), (2, hash), (3, calls))
RIPOSTE_FIELDS(Departure, (1, player), (2, tick))
RIPOSTE_FIELDS(Receipt, (1, number), (2, digest), (3, answer))
RIPOSTE_FIELDS(PlayerScore, (1, score), (2, tick))
RIPOSTE_FIELDS(KnownCharacter, (1, generation), (2, answer), (3, settled), (4, ticket),
               (5, changed), (6, saved_for), (7, old_tokens))
RIPOSTE_FIELDS(CharacterTable, (1, known), (2, present), (3, staged), (4, frozen))
RIPOSTE_FIELDS(RoomMetadata, (1, players), (2, departed), (3, last_said), (4, kicked),
               (5, properties), (6, receipts), (7, last_receipt), (8, receipt_bytes), (9, paused),
               (10, epoch), (11, dropped), (12, leaving), (13, flagged_for_kick), (14, lingering),
               (15, scores), (16, characters), (17, saves_characters), (18, frozen))
RIPOSTE_FIELDS(RoomCheckpoint, (1, world), (2, room))

}  // namespace journal
}  // namespace riposte
