#include <bit>

#include "broadphase/kernels.hpp"

namespace riposte {
namespace {

Culled cull(std::span<const Level> levels, const PlacedArea& area, Backdating backdating,
            SimdBuffer<std::uint32_t>& found) {
  const Bounds bounds = area.bounds().grown(backdating.margin);
  for (const Level& level : levels) {
    for_each_touching(level, bounds, 0,
                      [&](std::uint32_t i) { found.push_back(level.id[i] | unsure); });
  }
  return {static_cast<std::uint32_t>(found.size()), true};
}

void pair(std::span<const Level> levels, PairOutput& out) {
  for (std::size_t depth = 0; depth < levels.size(); ++depth) {
    const Level& own = levels[depth];
    for (std::uint32_t entry = 0; entry < own.size && !out.spent(); ++entry) {
      const std::uint32_t wanted = std::rotl(own.filter[entry], 16);
      for (const Level& other : levels.first(depth + 1)) {
        for_each_touching(
            other, bounds_of(own, entry), &other == &own ? entry + 1 : 0, [&](std::uint32_t i) {
              --out.tries;
              if ((other.filter[i] & wanted) != 0)
                out.pairs.push_back(pair_key(own.id[entry] & ~unsure, other.id[i] & ~unsure));
            });
      }
    }
  }
}

}  // namespace

const Kernels& scalar_kernels() {
  static constexpr Kernels kernels{cull, pair};
  return kernels;
}

}  // namespace riposte
