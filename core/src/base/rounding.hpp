// Rounding that the compiler can inline, which `std::llround` is not.
#pragma once

#include <cmath>
#include <cstdint>

namespace riposte {

/// Halves go away from zero, as in `std::llround`. The result must fit.
inline std::int64_t nearest_whole(double value) {
  // A whole half would carry the double that is just below 0.5 up to 1.
  constexpr double almost_half = 0.5 - 0x1p-54;
  return static_cast<std::int64_t>(value + std::copysign(almost_half, value));
}

}  // namespace riposte
