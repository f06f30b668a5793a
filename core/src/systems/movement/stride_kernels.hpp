// One tick's walk for every slot at once. The two kernels give the same answers.
#pragma once

#include <cstdint>
#include <span>

#include "geometry/stride.hpp"

namespace riposte {

/// In millimetres.
struct Displacement {
  std::int32_t x = 0;
  std::int32_t z = 0;
  bool operator==(const Displacement&) const = default;
};

/// By slot. One with no pace or no heading keeps its remainder, and is displaced by nothing.
struct Walkers {
  std::span<const Heading> headings;
  std::span<const Pace> paces;
  std::span<Remainder> remainders;
  std::span<Displacement> displacements;
  int tick_rate = 0;
};

using StrideKernel = void (*)(const Walkers& walkers);

void scalar_strides(const Walkers& walkers);
/// The best that this processor can run.
void simd_strides(const Walkers& walkers);

}  // namespace riposte
