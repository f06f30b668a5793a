// Finds the pairs of discs whose boxes touch. An entry looks only forward: along its own row, into
// the next row if it reaches that far, and into the finer levels.
#if defined(RIPOSTE_SIMD_PAIRS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIPOSTE_SIMD_PAIRS_INL
#undef RIPOSTE_SIMD_PAIRS_INL
#else
#define RIPOSTE_SIMD_PAIRS_INL
#endif

#include "broadphase/kernels.hpp"
#include "broadphase/simd_spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace riposte::HWY_NAMESPACE {

/// An entry in each lane.
struct Entries {
  Ints x, z, radius, filter, id;

  [[nodiscard]] HWY_INLINE Ints edge() const { return hn::Sub(z, radius); }
};

HWY_INLINE Entries entries_from(const Level& level, std::uint32_t i) {
  return {load(level.x + i), load(level.z + i), load(level.radius + i), load(level.filter + i),
          load(level.id + i)};
}

HWY_INLINE Entries copies_of(const Level& level, std::uint32_t i) {
  return {all_ints(level.x[i]), all_ints(level.z[i]), all_ints(level.radius[i]),
          all_ints(level.filter[i]), all_ints(level.id[i])};
}

/// Writes the pairs among two vectors' lanes, less those dropped, and returns where they end.
HWY_INLINE PairKey* meet(const Entries& own, const Entries& other, Flags dropped, PairKey* out) {
  const Ints apart = hn::Max(hn::Abs(hn::Sub(other.x, own.x)), hn::Abs(hn::Sub(other.z, own.z)));
  const Ints wanted =
      hn::BitCast(IntTag(), hn::RotateRight<16>(hn::BitCast(UnsignedTag(), own.filter)));
  const Flags unwanted = hn::Eq(hn::And(other.filter, wanted), all_ints(0));
  const std::uint32_t kept =
      all_but(hn::Or(hn::Or(hn::Gt(apart, hn::Add(own.radius, other.radius)), unwanted), dropped));

  static_assert(std::endian::native == std::endian::little);
  const Ints a = hn::And(own.id, all_ints(~unsure));
  const Ints b = hn::And(other.id, all_ints(~unsure));
  hn::StoreInterleaved2(packed(hn::Max(a, b), kept), packed(hn::Min(a, b), kept), IntTag(),
                        reinterpret_cast<std::int32_t*>(out));
  return out + std::popcount(kept);
}

HWY_INLINE void scan(const Entries& own, const Level& level, const Span& span, PairOutput& output) {
  output.tries -= span.end - span.begin;
  PairKey* out = output.pairs.make_room(span.end - span.begin);
  std::uint32_t i = span.begin;
  do {
    const Entries other = entries_from(level, i);
    out = meet(own, other, strays(span, i, other.edge()), out);
    i += lanes;
  } while (i < span.end);
  output.pairs.keep_until(out);
}

/// Meets a vector of entries with the same vector shifted by 1, 2 and so on, which fills every lane
/// even where each entry has few neighbours. Returns the lanes that reach the next row, or the
/// table's start.
HWY_INLINE std::uint32_t pair_along_row(const Level& level, std::uint32_t first,
                                        PairOutput& output) {
  const Entries own = entries_from(level, first);
  const Ints index = hn::Iota(IntTag(), static_cast<std::int32_t>(first));
  const Flags unused = hn::Gt(index, all_ints(level.size - 1));
  const Ints row = hn::ShiftRightSame(own.edge(), level.row_shift);
  const Ints column = hn::ShiftRightSame(hn::Sub(own.x, own.radius), level.column_shift);
  const Ints last_column = hn::ShiftRightSame(hn::Add(own.x, own.radius), level.column_shift);
  const auto row_start =
      hn::Mul(hn::BitCast(UnsignedTag(), row), hn::Set(UnsignedTag(), level.row_stride));
  const Ints cell =
      hn::And(hn::BitCast(IntTag(), hn::Add(row_start, hn::BitCast(UnsignedTag(), column))),
              all_ints(level.cell_count - 1));
  const Ints last_cell = hn::IfThenZeroElse(unused, hn::Add(cell, hn::Sub(last_column, column)));
  const Ints end =
      hn::BitCast(IntTag(), hn::GatherIndex(UnsignedTag(), level.starts + 1, last_cell));
  const Ints neighbours = hn::Sub(hn::Sub(end, index), all_ints(1));
  const auto most = static_cast<std::uint32_t>(hn::GetLane(hn::MaxOfLanes(IntTag(), neighbours)));

  output.tries -= std::int64_t{most} * lanes;
  PairKey* out = output.pairs.make_room(std::size_t{most} * lanes);
  for (std::uint32_t shift = 1; shift <= most; ++shift) {
    const Entries other = entries_from(level, first + shift);
    out = meet(own, other, hn::Gt(all_ints(shift), neighbours), out);
  }
  output.pairs.keep_until(out);

  const Ints last_row = hn::ShiftRightSame(hn::Add(own.z, own.radius), level.row_shift);
  const Flags contained =
      hn::And(hn::Eq(last_row, row), hn::Lt(last_cell, all_ints(level.cell_count)));
  return all_but(hn::Or(contained, unused));
}

/// What `pair_along_row` leaves of an entry's neighbours. The nine cells round an entry are all
/// different cells of the table, so none is met twice.
HWY_INLINE void pair_beyond_row(const Level& level, std::uint32_t entry, PairOutput& output) {
  const Entries own = copies_of(level, entry);
  const std::int32_t radius = level.radius[entry];
  const std::int32_t row = level.row_of(level.z[entry] - radius);
  const std::int32_t column = level.column_of(level.x[entry] - radius);
  const auto further =
      static_cast<std::uint32_t>(level.column_of(level.x[entry] + radius) - column);
  if (level.cell_at(column, row) + further == level.cell_count) [[unlikely]] {
    scan(own, level, {0, level.starts[1]}, output);
    if (level.row_of(level.z[entry] + radius) == row) return;
  }
  const std::uint32_t first = level.cell_at(column - 1, row + 1);
  const std::uint32_t end = first + further + 2;
  scan(own, level, {level.starts[first], level.starts[std::min(end, level.cell_count)]}, output);
  if (end > level.cell_count) [[unlikely]] {
    scan(own, level, {0, level.starts[end - level.cell_count]}, output);
  }
}

inline void pair_within(const Level level, PairOutput& output) {
  // Few entries reach the next row. Listing those first spares a branch that cannot be predicted.
  constexpr std::uint32_t batch = 512;
  std::array<std::uint32_t, batch + lanes> reaching{};
  for (std::uint32_t i = 0; i < level.size;) {
    std::uint32_t* out = reaching.data();
    for (const std::uint32_t end = std::min(i + batch, level.size); i < end; i += lanes) {
      if (output.spent()) return;
      const std::uint32_t chosen = pair_along_row(level, i, output);
      store(packed(hn::Iota(IntTag(), static_cast<std::int32_t>(i)), chosen), out);
      out += std::popcount(chosen);
    }
    for (const std::uint32_t entry : std::span(reaching.data(), out)) {
      if (output.spent()) return;
      pair_beyond_row(level, entry, output);
    }
  }
}

inline void pair_across(const Level coarse, const Level fine, PairOutput& output) {
  for (std::uint32_t entry = 0; entry < coarse.size && !output.spent(); ++entry) {
    const Entries own = copies_of(coarse, entry);
    Spans spans(fine, bounds_of(coarse, entry));
    for (Span span; spans.next(span);) scan(own, fine, span, output);
  }
}

inline void pair(std::span<const Level> levels, PairOutput& output) {
  for (std::size_t depth = 0; depth < levels.size(); ++depth) {
    pair_within(levels[depth], output);
    for (const Level& fine : levels.first(depth)) pair_across(levels[depth], fine, output);
  }
}

}  // namespace riposte::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
