#include "journal/codec.hpp"

#include "journal/v1/blocks.hpp"
#include "storage/decoder.hpp"
#include "storage/encoder.hpp"
#include "storage/format.hpp"
#include "storage/referee_fields.hpp"

namespace riposte {

RIPOSTE_FIELDS(SourceFile, (1, path), (2, text))

namespace journal {

static_assert(format_version == storage::format_version);

RIPOSTE_FIELDS(Header, (1, rules_version), (2, release), (3, room), (4, opened), (5, game),
               (6, keeps_results), (7, by_backend), (8, stepped), (9, referee), (10, language))
RIPOSTE_FIELDS(Joined, (1, entity), (2, player), (3, archetype), (4, team), (5, name), (6, ticket))
RIPOSTE_FIELDS(Left, (1, entity), (2, reason))
RIPOSTE_FIELDS(Gap, (1, from), (2, undone))
RIPOSTE_FIELDS(Closed, (1, reason), (2, failed))
RIPOSTE_FIELDS(Dropped, (1, entity))
RIPOSTE_FIELDS(Resumed, (1, entity), (2, ticket))
RIPOSTE_FIELDS(Said, (1, entity), (2, input), (3, data))
RIPOSTE_FIELDS(Property, (1, value), (2, shown_to))
RIPOSTE_FIELDS(PropertySet, (1, entity), (2, name), (3, property))
RIPOSTE_FIELDS(Applied, (1, key), (2, digest), (3, answer))
RIPOSTE_FIELDS(Paused, (1, paused))
RIPOSTE_FIELDS(Recovered, (1, epoch))
RIPOSTE_FIELDS(Judged, (1, label), (2, caster), (3, time), (4, ruling))
RIPOSTE_FIELDS(Results, (1, tick), (2, time), (3, first), (4, notes), (5, events), (6, players))
RIPOSTE_FIELDS(Inputs, (1, commands), (2, hash), (3, calls))
RIPOSTE_FIELDS(Departure, (1, player), (2, tick))
RIPOSTE_FIELDS(Receipt, (1, number), (2, digest), (3, answer))
RIPOSTE_FIELDS(RoomMetadata, (1, players), (2, departed), (3, last_said), (4, kicked),
               (5, properties), (6, receipts), (7, last_receipt), (8, receipt_bytes), (9, paused),
               (10, epoch), (11, dropped), (12, leaving), (13, flagged_for_kick))
RIPOSTE_FIELDS(RoomCheckpoint, (1, world), (2, room))

namespace {

// The fields of a block.
constexpr storage::Tag header_tag = 1;
constexpr storage::Tag checkpoint_tag = 2;
constexpr storage::Tag results_tag = 3;
constexpr storage::Tag inputs_tag = 4;

template <class Value>
std::string encode_alone(storage::Tag tag, const Value& value,
                         const storage::Dictionary& dictionary) {
  storage::Encoder encoder(dictionary);
  encoder.put(tag, value);
  return std::string(encoder.bytes());
}

template <class Value>
std::optional<Value> decode_alone(storage::Tag tag, std::string_view bytes,
                                  const storage::Dictionary& dictionary) {
  Value value;
  storage::Decoder decoder(bytes, dictionary);
  if (!decoder.get(tag, value) || !decoder.at_end()) return std::nullopt;
  return value;
}

}  // namespace

struct Codec::Parts {
  explicit Parts(const Game& game) : dictionary(game) {}

  storage::Dictionary dictionary;
  storage::Encoder entries{dictionary};
};

std::string encode(const Header& header) { return encode_alone(header_tag, header, {}); }

Codec::Codec(const Game& game) : parts_(std::make_unique<Parts>(game)) {}
Codec::Codec(Codec&&) noexcept = default;
Codec& Codec::operator=(Codec&&) noexcept = default;
Codec::~Codec() = default;

Codec::EntryBytes Codec::encode(const Entry& entry) {
  storage::Encoder& encoder = parts_->entries;
  encoder.clear();
  encoder.put(results_tag, entry.results);
  const std::size_t results_size = encoder.bytes().size();
  encoder.put(inputs_tag, entry.inputs);
  return {encoder.bytes(), encoder.bytes().substr(0, results_size)};
}

std::string Codec::encode(const RoomCheckpoint& checkpoint) const {
  return encode_alone(checkpoint_tag, checkpoint, parts_->dictionary);
}

std::optional<Results> Codec::decode_results(std::string_view bytes) const {
  return decode_alone<Results>(results_tag, bytes, parts_->dictionary);
}

bool Codec::decode(const Label& label, std::string_view content, const OnRecord& on_record) const {
  if (label.format < format_version) return decode_format_1(label.kind, content, on_record);
  const storage::Dictionary& dictionary = parts_->dictionary;
  const auto pass_on = [&](auto record) {
    if (record) on_record(std::move(*record));
    return record.has_value();
  };
  if (label.kind == BlockKind::header)
    return pass_on(decode_alone<Header>(header_tag, content, dictionary));
  if (label.kind != BlockKind::entries)
    return pass_on(decode_alone<RoomCheckpoint>(checkpoint_tag, content, dictionary));
  for (storage::Decoder decoder(content, dictionary); !decoder.at_end(); decoder.forget_names()) {
    Entry entry;
    if (!decoder.get(results_tag, entry.results) || !decoder.get(inputs_tag, entry.inputs))
      return false;
    on_record(std::move(entry));
  }
  return true;
}

}  // namespace journal
}  // namespace riposte
