#include "storage/world_codec.hpp"

#include "storage/capture.hpp"
#include "storage/decoder.hpp"
#include "storage/encoder.hpp"
#include "storage/format.hpp"
#include "storage/v1/world.hpp"
#include "storage/world_fields.hpp"

namespace riposte::storage {
namespace {

auto unreadable() { return tl::unexpected(Flaw{"bytes", "are damaged, or from a later release"}); }
auto foreign() { return tl::unexpected(Flaw{"bytes", "are not of this game"}); }

std::uint64_t add_to_hash(std::uint64_t hash, std::string_view bytes) {
  const auto mix = [&](const char* first, std::size_t size) {
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < size; ++i)
      word |= std::uint64_t{static_cast<std::uint8_t>(first[i])} << (8 * i);
    hash = (std::rotl(hash, 23) ^ word) * 0x9E37'79B9'7F4A'7C15U;
  };
  for (; bytes.size() >= sizeof hash; bytes.remove_prefix(sizeof hash))
    mix(bytes.data(), sizeof hash);
  mix(bytes.data(), bytes.size());
  return scramble(hash);
}

}  // namespace

std::string encode(const WorldRecord& world, const Dictionary& dictionary) {
  Encoder encoder(dictionary);
  encoder.put(format_version, world);
  return std::string(encoder.bytes());
}

tl::expected<WorldRecord, Flaw> decode_world(std::string_view bytes, const Game& game,
                                             const Dictionary& dictionary) {
  std::optional<WorldRecord> world;
  if (const auto old = v1::decode_world(bytes)) {
    world = v1::convert(*old, game);
  } else {
    Decoder decoder(bytes, dictionary);
    if (!decoder.get(format_version, world) || !world || !decoder.at_end()) return unreadable();
    if (decoder.lacks_names()) return foreign();
  }
  if (!world || !is_sound(*world, game)) return foreign();
  return std::move(*world);
}

std::uint64_t hash_of(const State& state, const Rules& rules, const Dictionary& dictionary) {
  Encoder encoder(dictionary);
  encoder.put(1, capture_globals(state, rules));
  std::uint64_t hash = add_to_hash(1, encoder.bytes());
  EntityRecord record;
  for (const Entity& entity : state.entities.slots()) {
    if (entity.id == EntityId::none) continue;
    capture_entity(entity, state.entities.slot_of(entity), rules, record);
    encoder.clear();
    encoder.put(2, record);
    hash = add_to_hash(hash, encoder.bytes());
  }
  return hash;
}

}  // namespace riposte::storage
