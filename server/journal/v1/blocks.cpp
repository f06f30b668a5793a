#include "journal/v1/blocks.hpp"

#include "storage/v1/public_layouts.hpp"

namespace riposte::storage::v1 {

namespace {

struct Inputs {
  std::vector<Command> commands;
  std::uint64_t hash = 0;
  std::vector<referee::Call> calls;
};
RIPOSTE_V1_LAYOUT(Inputs, commands, hash, calls)

}  // namespace

RIPOSTE_V1_LAYOUT(SourceFile, path, text)
RIPOSTE_V1_LAYOUT(journal::Header, rules_version, release, room, opened, game, keeps_results,
                  by_backend, stepped, referee)
RIPOSTE_V1_LAYOUT(journal::Joined, entity, player, archetype, team, name, ticket)
RIPOSTE_V1_LAYOUT(journal::Left, entity, reason)
RIPOSTE_V1_LAYOUT(journal::Gap, from)
RIPOSTE_V1_LAYOUT(journal::Closed, reason)
Layout<> layout_of(Format format, const journal::Created* value);
RIPOSTE_V1_LAYOUT(journal::Dropped, entity)
RIPOSTE_V1_LAYOUT(journal::Resumed, entity, ticket)
RIPOSTE_V1_LAYOUT(journal::Said, entity, input, data)
RIPOSTE_V1_LAYOUT(journal::Property, value, shown_to)
RIPOSTE_V1_LAYOUT(journal::PropertySet, entity, name, property)
RIPOSTE_V1_LAYOUT(journal::Applied, key, digest, answer)
RIPOSTE_V1_LAYOUT(journal::Paused, paused)
RIPOSTE_V1_LAYOUT(journal::Recovered, epoch)
RIPOSTE_V1_LAYOUT(journal::Judged, label, caster, time, ruling)
RIPOSTE_V1_LAYOUT(journal::Results, tick, time, first, notes, events, players)
RIPOSTE_V1_LAYOUT(journal::Departure, player, tick)
RIPOSTE_V1_LAYOUT(journal::Receipt, number, digest, answer)
RIPOSTE_V1_LAYOUT(journal::RoomMetadata, players, departed, last_said, kicked, properties, receipts,
                  last_receipt, receipt_bytes, paused, epoch, dropped)
RIPOSTE_V1_LAYOUT(journal::RoomCheckpoint, world, room)
RIPOSTE_V1_VARIANT(journal::Note, journal::Joined, journal::Left, journal::Gap, journal::Closed,
                   journal::Created, journal::Dropped, journal::Resumed, journal::Said,
                   journal::PropertySet, journal::Applied, journal::Paused, journal::Recovered,
                   journal::Judged)

}  // namespace riposte::storage::v1

namespace riposte::journal {

bool decode_format_1(BlockKind kind, std::string_view content, const OnRecord& on_record) {
  storage::v1::Decoder decoder(content);
  const auto take = [&](auto record) {
    if (!decoder.get(record) || !decoder.at_end()) return false;
    on_record(std::move(record));
    return true;
  };
  if (kind == BlockKind::header) return take(Header{});
  if (kind != BlockKind::entries) return take(RoomCheckpoint{});
  while (!decoder.at_end()) {
    Entry entry;
    std::optional<storage::v1::Inputs> inputs;
    if (!decoder.get(entry.results) || !decoder.get(inputs)) return false;
    if (inputs)
      entry.inputs = {std::move(inputs->commands), std::nullopt, std::move(inputs->calls)};
    on_record(std::move(entry));
  }
  return true;
}

}  // namespace riposte::journal
