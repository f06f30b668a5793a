#include "broadphase/level.hpp"

#include <array>
#include <bit>
#include <numbers>

namespace riposte {
namespace {

constexpr std::size_t least_cells = 256;

/// The power of two that is as wide as most of the discs, judged by a sample.
std::uint32_t usual_width(std::span<const Disc> discs, std::span<const std::uint32_t> ids) {
  std::array<std::int32_t, 32> radii{};
  for (std::size_t i = 0; i < radii.size(); ++i) {
    radii[i] = discs[ids[i * ids.size() / radii.size()]].radius;
  }
  auto* const usual = radii.begin() + (radii.size() * 7 / 8);
  std::ranges::nth_element(radii, usual);
  return std::bit_ceil(std::max(2 * static_cast<std::uint32_t>(*usual), least_cell_width));
}

Folding folding_for(std::span<const Disc> discs, std::span<const std::uint32_t> ids) {
  const int column_shift = std::countr_zero(usual_width(discs, ids));
  const auto cell_count =
      static_cast<std::uint32_t>(std::bit_ceil(std::max(ids.size() / 2, least_cells)));
  // Steps of the golden ratio keep any run of rows evenly spread over the table.
  const auto row_stride = static_cast<std::uint32_t>(cell_count / std::numbers::phi) | 1U;
  return {column_shift, column_shift + row_aspect_shift, cell_count, row_stride};
}

}  // namespace

/// A counting sort. After the last cell comes one that stays empty, then one for the discs that
/// are too large.
void LevelStore::sort_ids(std::span<const Disc> discs, std::span<const std::uint32_t> ids,
                          const Folding folding) {
  const std::uint32_t too_large = folding.cell_count + 1;
  const std::int32_t widest_radius = 1 << (folding.column_shift - 1);
  std::uint32_t* const starts = starts_.reset(too_large + 1);
  std::uint32_t* const cells = filter_.reset(ids.size());  // Borrowed until it is filled.
  std::uint32_t* const sorted = id_.reset(ids.size());

  std::ranges::fill(starts_, 0);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Disc& disc = discs[ids[i]];
    const std::uint32_t cell = folding.cell_at(folding.column_of(disc.x - disc.radius),
                                               folding.row_of(disc.z - disc.radius));
    cells[i] = disc.radius <= widest_radius ? cell : too_large;
  }
  // Counting in a loop of its own keeps more cache misses in flight.
  for (const std::uint32_t cell : std::span(cells, ids.size())) ++starts[cell];
  for (std::uint32_t sum = 0; std::uint32_t& start : starts_) start = sum += start;
  for (std::size_t i = ids.size(); i-- > 0;) sorted[--starts[cells[i]]] = ids[i];
}

Level LevelStore::rebuild(std::span<const Disc> discs, std::span<const std::uint32_t> names,
                          std::span<const Shift> shifts, SimdBuffer<std::uint32_t>& ids) {
  const Folding folding = folding_for(discs, ids);
  sort_ids(discs, ids, folding);
  const std::uint32_t size = starts_[folding.cell_count];
  std::copy(id_.begin() + size, id_.end(), ids.reset(ids.size() - size));

  std::uint32_t* const id = id_.data();
  std::int32_t* const x = x_.reset(size);
  std::int32_t* const z = z_.reset(size);
  std::int32_t* const radius = radius_.reset(size);
  std::uint32_t* const filter = filter_.reset(size);
  std::uint32_t* const shift = shifts.empty() ? nullptr : shift_.reset(size);
  if (shift != nullptr) {
    for (std::uint32_t i = 0; i < size; ++i) shift[i] = shifts[id[i]].packed();
  }
  for (std::uint32_t i = 0; i < size; ++i) {
    const Disc disc = discs[id[i]];
    x[i] = disc.x;
    z[i] = disc.z;
    id[i] = (names.empty() ? id[i] : names[id[i]]) | (disc.loose ? unsure : 0);
    radius[i] = disc.radius;
    filter[i] = disc.filter.packed();
  }
  return {folding, size, x, z, radius, filter, shift, id, starts_.data()};
}

}  // namespace riposte
