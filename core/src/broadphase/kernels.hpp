// The grid's inner loops. There are two sets, which lead to the same answers.
#pragma once

#include <cstdint>
#include <span>

#include "base/simd_buffer.hpp"
#include "broadphase/level.hpp"
#include "broadphase/pair_key.hpp"

namespace riposte {

/// Where a kernel puts its pairs, and when it is to give up.
struct PairOutput {
  SimdBuffer<PairKey>& pairs;
  std::size_t most = 0;
  std::int64_t tries = 0;  ///< How many more pairs of discs it may compare.

  [[nodiscard]] bool spent() const { return tries < 0 || pairs.size() > most; }
};

struct Culled {
  std::uint32_t read = 0;  ///< At least all discs whose boxes touch the area's grown bounds.
  bool any_unsure = false;
};

struct Kernels {
  /// Appends the discs that the area may hit.
  Culled (*cull)(std::span<const Level> levels, const PlacedArea& area, Backdating backdating,
                 SimdBuffer<std::uint32_t>& found);
  /// Appends each pair of discs whose boxes touch and whose filters match, once. It stops soon
  /// after its output is spent.
  void (*pair)(std::span<const Level> levels, PairOutput& out);
};

/// The best that this processor can run.
const Kernels& simd_kernels();
/// Plain C++, which leaves every verdict to the exact test.
const Kernels& scalar_kernels();

}  // namespace riposte
