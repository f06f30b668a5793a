// Compares each tick's pairs with the last tick's, to tell which began and which ended.
#pragma once

#include <cstdint>
#include <span>

#include "base/simd_buffer.hpp"
#include "broadphase/pair_key.hpp"

namespace riposte {

class PairTracker {
 public:
  /// Takes this tick's pairs, each once, in any order. Enters keep that order, and exits keep the
  /// last tick's: a hash finds the pairs, but decides no order.
  void update(std::span<const PairKey> pairs);

  /// Those of the last update.
  [[nodiscard]] std::span<const PairKey> pairs() const {
    return std::span(keys_).subspan(keys_.size() == 0 ? 0 : 1);
  }
  [[nodiscard]] std::span<const PairKey> enters() const { return enters_; }
  [[nodiscard]] std::span<const PairKey> exits() const { return exits_; }

 private:
  void find_enters(std::span<const PairKey> pairs);
  void find_exits();
  void remember(std::span<const PairKey> pairs);

  // The last tick's pairs, in a chained hash table. Places count from 1, and 0 ends a chain.
  SimdBuffer<PairKey> keys_;
  SimdBuffer<std::uint32_t> next_;
  SimdBuffer<std::uint32_t> buckets_;
  SimdBuffer<std::uint8_t> kept_;
  unsigned shift_ = 0;

  SimdBuffer<std::uint32_t> places_;     ///< Where the search for each new pair has got to.
  SimdBuffer<std::uint32_t> searching_;  ///< The new pairs whose search goes on.
  SimdBuffer<PairKey> enters_;
  SimdBuffer<PairKey> exits_;
};

}  // namespace riposte
