// What SIMD kernels and the arrays that they work on agree about.
#pragma once

#include <cstddef>

namespace riposte {

/// The most lanes that a kernel loads or stores at once.
inline constexpr std::size_t max_lanes = 8;

}  // namespace riposte
