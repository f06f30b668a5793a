// The game's map: one that the program gave, or the pieces of it that have come so far. It outlasts
// a connection, so that a resumed session goes on where it stopped.
#pragma once

#include "riposte/map.hpp"
#include "riposte/v1/session.pb.h"

namespace riposte::client {

class MapDownload {
 public:
  explicit MapDownload(std::shared_ptr<const Map> given) : given_(std::move(given)) {}

  /// At each welcome. It keeps what it has of the same map.
  void expect(const v1::Game& game);
  void give(std::shared_ptr<const Map> map);
  /// The offset to ask for, unless it needs nothing.
  [[nodiscard]] std::optional<std::uint32_t> wanted() const;
  /// The piece must be the wanted one. Gives what is wrong with it, or with the map that it ends.
  [[nodiscard]] std::optional<std::string> add(std::string_view piece);
  /// Null until it is whole, and in a game that has none.
  [[nodiscard]] const std::shared_ptr<const Map>& map() const { return map_; }

 private:
  std::shared_ptr<const Map> given_;
  std::shared_ptr<const Map> map_;
  std::optional<std::uint64_t> hash_;
  std::size_t size_ = 0;
  std::string bytes_;
};

}  // namespace riposte::client
