// Lets a test change a map file and still get past its hash.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>

#include "base/random.hpp"

namespace riposte::test {

/// With the magic and the hash that docs/maps.md gives for the rest of it.
inline std::string with_map_header(std::string bytes) {
  constexpr std::size_t header_size = 16;
  bytes.resize(std::max(bytes.size(), header_size));
  std::uint64_t hash = 1;
  for (std::size_t i = header_size; i < bytes.size(); i += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[i], std::min(sizeof word, bytes.size() - i));
    hash = scramble(hash + word);
  }
  bytes.replace(0, 8, "RIPOSMAP");
  std::memcpy(&bytes[8], &hash, sizeof hash);
  return bytes;
}

}  // namespace riposte::test
