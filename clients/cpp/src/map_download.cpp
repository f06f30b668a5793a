#include "map_download.hpp"

#include <utility>

namespace riposte::client {

void MapDownload::expect(const v1::Game& game) {
  const auto hash = game.has_map() ? std::optional(game.map().hash()) : std::nullopt;
  if (hash == hash_ && game.map().size() == size_) return;
  hash_ = hash;
  size_ = game.map().size();
  bytes_.clear();
  map_.reset();
  give(given_);
}

void MapDownload::give(std::shared_ptr<const Map> map) {
  given_ = std::move(map);
  if (given_ && given_->hash() == hash_) map_ = given_;
}

std::optional<std::uint32_t> MapDownload::wanted() const {
  if (!hash_ || map_) return std::nullopt;
  return static_cast<std::uint32_t>(bytes_.size());
}

std::optional<std::string> MapDownload::add(std::string_view piece) {
  if (size_ > max_map_size) return "the map is larger than the limit of 128 MiB";
  if (piece.empty()) return "the server stopped sending the map before its end";
  if (piece.size() > size_ - bytes_.size()) return "the map is longer than the welcome said";
  bytes_ += piece;
  if (bytes_.size() < size_) return std::nullopt;
  auto map = Map::decode(std::exchange(bytes_, {}));
  if (!map) return "the map " + map.error().problem;
  if ((*map)->hash() != hash_) return "the map is not the one that the welcome named";
  map_ = std::move(*map);
  return std::nullopt;
}

}  // namespace riposte::client
