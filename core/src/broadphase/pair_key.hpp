// An unordered pair of 32-bit ids, as one number.
#pragma once

#include <algorithm>
#include <cstdint>

namespace riposte {

using PairKey = std::uint64_t;

inline PairKey pair_key(std::uint32_t a, std::uint32_t b) {
  return (PairKey{std::min(a, b)} << 32U) | std::max(a, b);
}
inline std::uint32_t lesser_of(PairKey key) { return static_cast<std::uint32_t>(key >> 32U); }
inline std::uint32_t greater_of(PairKey key) { return static_cast<std::uint32_t>(key); }

}  // namespace riposte
