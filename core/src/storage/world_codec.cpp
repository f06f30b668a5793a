#include "storage/world_codec.hpp"

#include "storage/decoder.hpp"
#include "storage/encoder.hpp"
#include "storage/format.hpp"
#include "storage/v1/world.hpp"
#include "storage/world_fields.hpp"

namespace riposte::storage {
namespace {

auto unreadable() { return tl::unexpected(Flaw{"bytes", "are damaged, or from a later release"}); }
auto foreign() { return tl::unexpected(Flaw{"bytes", "are not of this game"}); }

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

}  // namespace riposte::storage
