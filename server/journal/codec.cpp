#include "journal/codec.hpp"

#include "journal/entry_fields.hpp"
#include "journal/v1/blocks.hpp"
#include "storage/decoder.hpp"
#include "storage/encoder.hpp"

namespace riposte::journal {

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

}  // namespace riposte::journal
