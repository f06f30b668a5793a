#include "world/checkpoint.hpp"

#include "storage/world_codec.hpp"

namespace riposte {

bool Checkpoint::operator==(const Checkpoint& other) const {
  return data_->rules->game == other.data_->rules->game && encode() == other.encode();
}

std::string Checkpoint::encode() const {
  return storage::encode(storage::capture(data_->world), *data_->dictionary);
}

tl::expected<Checkpoint, Flaw> Checkpoint::decode(std::string_view bytes,
                                                  std::shared_ptr<const Game> game) {
  if (!game || !check(*game).empty()) return tl::unexpected(Flaw{"game", "must have no flaws"});
  auto dictionary = std::make_shared<const storage::Dictionary>(*game);
  const auto record = storage::decode_world(bytes, *game, *dictionary);
  if (!record) return tl::unexpected(record.error());
  auto rules = std::make_shared<const Rules>(std::move(game));
  auto terrain = std::make_shared<const Terrain>(*rules->game, record->globals.named_walls);
  storage::Snapshot world = storage::restore(*record, *rules);
  return Checkpoint(std::make_shared<const Data>(
      Data{std::move(rules), std::move(dictionary), std::move(terrain), true, std::move(world)}));
}

}  // namespace riposte
