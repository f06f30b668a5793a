#include <bit>

#include "broadphase/kernels.hpp"

namespace riposte {
namespace {

/// Visits each entry from `first` on whose box touches the bounds.
template <class Visit>
void for_each_touching(const Level& level, const Bounds& bounds, std::uint32_t first,
                       const Visit& visit) {
  Spans spans(level, bounds);
  for (Span span; spans.next(span);) {
    for (std::uint32_t i = std::max(span.begin, first); i < span.end; ++i) {
      const Bounds box = bounds_of(level, i);
      if (box.min_x <= bounds.max_x && bounds.min_x <= box.max_x && box.min_z <= bounds.max_z &&
          bounds.min_z <= box.max_z && span.min_edge <= box.min_z && box.min_z <= span.max_edge) {
        visit(i);
      }
    }
  }
}

bool cull(std::span<const Level> levels, const PlacedArea& area, Backdating backdating,
          Column<std::uint32_t>& found) {
  const Bounds bounds = area.bounds().grown(backdating.margin);
  for (const Level& level : levels) {
    for_each_touching(level, bounds, 0,
                      [&](std::uint32_t i) { found.push_back(level.id[i] | unsure); });
  }
  return true;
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
