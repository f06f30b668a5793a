// A client's lists of slots change little from one snapshot to the next, so they are compared in
// runs.
#pragma once

#include <algorithm>
#include <cstring>

#include "riposte/publication.hpp"

namespace riposte {

/// The processor fetches a longer list ahead by itself.
inline constexpr std::size_t most_rows_prefetched = 100;

/// For how long the two are the same.
inline std::size_t common_run(std::span<const Slot> a, std::span<const Slot> b) {
  constexpr std::size_t stride = 4;
  const std::size_t most = std::min(a.size(), b.size());
  std::size_t run = 0;
  while (run + stride <= most && std::memcmp(&a[run], &b[run], stride * sizeof(Slot)) == 0)
    run += stride;
  while (run < most && a[run] == b[run]) ++run;
  return run;
}

}  // namespace riposte
