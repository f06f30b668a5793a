// The world's seeded generator. The standard library's distributions differ between platforms.
#pragma once

#include <cstdint>

namespace riposte {

/// The finalizer of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30U)) * 0xBF58'476D'1CE4'E5B9U;
  value = (value ^ (value >> 27U)) * 0x94D0'49BB'1331'11EBU;
  return value ^ (value >> 31U);
}

struct Random {
  std::uint64_t state = 0;

  std::uint64_t next() { return scramble(state += 0x9E37'79B9'7F4A'7C15U); }

  /// From `low` to `high`, both included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(next() % static_cast<std::uint64_t>(high - low + 1));
  }

  /// What is certain either way takes no draw.
  bool chance(double share) {
    return share >= 1 || (share > 0 && static_cast<double>(next() >> 11U) * 0x1p-53 < share);
  }

  bool operator==(const Random&) const = default;
};

}  // namespace riposte
