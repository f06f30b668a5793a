// The broadphase: finds the discs in an area, and the pairs of discs whose boxes touch.
// A disc's id is its index in the last rebuild, unless it was named. Results come in no set order:
// it differs between instruction sets. Queries change nothing, so threads can share a grid.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "broadphase/kernels.hpp"
#include "broadphase/level.hpp"

namespace riposte {

class Grid {
 public:
  explicit Grid(const Kernels& kernels = simd_kernels()) : kernels_(&kernels) {}

  /// Centres lie within 1,050 km of the origin, and radii are at most 100 km. Names, if
  /// there are any, are distinct and under 2^31.
  void rebuild(std::span<const Disc> discs, std::span<const std::uint32_t> names = {});

  /// Finds the discs that the area hits. `hits(id)` is the exact test, asked when a case is close.
  /// `margin` is how far a body may be from where its disc puts it.
  /// `foresee(id)` is told beforehand of each that may be asked about or found.
  template <class ExactTest, class Foresee = std::identity>
  void query(const PlacedArea& area, std::int32_t margin, const ExactTest& hits,
             Column<std::uint32_t>& found, const Foresee& foresee = {}) const {
    found.clear();
    const bool any_unsure = kernels_->cull(levels_, area, margin, found);
    for (const std::uint32_t marked : found) static_cast<void>(foresee(marked & ~unsure));
    if (!any_unsure) return;
    std::uint32_t* kept = found.data();
    for (const std::uint32_t marked : found) {
      *kept = marked & ~unsure;
      kept += static_cast<int>((marked & unsure) == 0 || hits(*kept));
    }
    found.keep_until(kept);
  }

  /// The width and the depth of the finest cells, or of an empty grid's.
  [[nodiscard]] std::pair<Length, Length> cell_size() const;

  void find_pairs(Column<PairKey>& pairs) const;

 private:
  const Kernels* kernels_;
  std::vector<Level> levels_;  ///< Finest first.
  std::vector<LevelStore> stores_;
  Column<std::uint32_t> unfiled_;
};

}  // namespace riposte
