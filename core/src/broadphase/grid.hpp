// The broadphase: finds the discs in an area, and the pairs of discs whose boxes touch.
// A disc's id is its index in the last rebuild, unless it was named. Results come in no set order:
// it differs between instruction sets. Queries change nothing, so threads can share a grid.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "broadphase/kernels.hpp"
#include "broadphase/level.hpp"

namespace riposte {

class Grid {
 public:
  explicit Grid(const Kernels& kernels = simd_kernels()) : kernels_(&kernels) {}

  /// Centres lie within 1,050 km of the origin, and radii are at most 100 km. Names, if there are
  /// any, are distinct and under 2^31. Only a backdated query needs the shifts.
  void rebuild(std::span<const Disc> discs, std::span<const std::uint32_t> names = {},
               std::span<const Shift> shifts = {});

  /// Finds the discs that the area hits. `hits(id)` is the exact test, asked when a case is close.
  /// Returns how many discs it read, which is no less than `count_touching` its bounds.
  template <class ExactTest>
  std::size_t query(const PlacedArea& area, Backdating backdating, const ExactTest& hits,
                    SimdBuffer<std::uint32_t>& found) const {
    found.clear();
    const Culled culled = kernels_->cull(levels_, area, backdating, found);
    if (!culled.any_unsure) return culled.read;
    std::uint32_t* kept = found.data();
    for (const std::uint32_t marked : found) {
      *kept = marked & ~unsure;
      kept += static_cast<int>((marked & unsure) == 0 || hits(*kept));
    }
    found.keep_until(kept);
    return culled.read;
  }

  /// Finds at least the discs that the area would hit if each moved by up to `margin`.
  std::size_t query_near(const PlacedArea& area, std::int32_t margin,
                         SimdBuffer<std::uint32_t>& found) const {
    return query(area, {.margin = margin}, [](std::uint32_t) { return true; }, found);
  }

  /// The discs whose boxes touch the bounds.
  [[nodiscard]] std::size_t count_touching(const Bounds& bounds) const;

  /// A query waits on memory twice: for where its cells start, and then for their discs. These two,
  /// called in turn and well ahead, spare a query within those bounds both waits.
  void prefetch_cells(const Bounds& bounds) const;
  /// They lie in more cache lines than a processor can load at once, so it takes two calls.
  enum class Half : std::uint8_t { first, second };
  void prefetch_discs(const Bounds& bounds, Half half) const;

  /// What a rebuild writes.
  void list_memory(WorkingSet& set) const {
    set.add_all(levels_, stores_);
    for (const LevelStore& store : stores_) store.list_memory(set);
  }

  /// The width and the depth of the finest cells, or of an empty grid's.
  [[nodiscard]] std::pair<Length, Length> cell_size() const;

  /// Fails if it finds more than `most`, or has to compare more than `tries`.
  bool find_pairs(SimdBuffer<PairKey>& pairs, std::size_t most = SIZE_MAX,
                  std::int64_t tries = INT64_MAX) const;

  [[nodiscard]] std::size_t size() const;
  /// Calls `visit(id, center, radius, packed filter)`.
  void for_each_disc(const auto& visit) const {
    for (const Level& level : levels_) {
      for (std::uint32_t i = 0; i < level.size; ++i) {
        visit(level.id[i] & ~unsure, Position{Length(level.x[i]), {}, Length(level.z[i])},
              level.radius[i], level.filter[i]);
      }
    }
  }

 private:
  const Kernels* kernels_;
  std::vector<Level> levels_;  ///< Finest first.
  std::vector<LevelStore> stores_;
};

}  // namespace riposte
