// A level's floors and solid surfaces, as `riposte map import` writes them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tl/expected.hpp>

#include "riposte/geometry.hpp"

namespace riposte {

inline constexpr std::size_t max_map_size = std::size_t{128} << 20U;

class MapIndex;

/// Any number of worlds and threads can share one.
class Map {
 public:
  /// From the bytes of a map file, of any release.
  [[nodiscard]] static tl::expected<std::shared_ptr<const Map>, Flaw> decode(std::string bytes);
  Map(const Map&) = delete;
  Map& operator=(const Map&) = delete;
  ~Map();

  /// Names it. It is the same on every platform.
  [[nodiscard]] std::uint64_t hash() const;
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  /// Internal.
  [[nodiscard]] const MapIndex& index() const { return *index_; }

 private:
  Map(std::string bytes, std::unique_ptr<const MapIndex> index);

  std::string bytes_;
  std::unique_ptr<const MapIndex> index_;
};

}  // namespace riposte
