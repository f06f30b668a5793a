// Sorts the discs near an area into clear hits, clear misses and close cases.
//
// Single precision and fused operations are safe here, because they decide nothing that is close:
// whatever lies within their error of an edge goes to the exact test.
#if defined(RIPOSTE_SIMD_CULL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIPOSTE_SIMD_CULL_INL
#undef RIPOSTE_SIMD_CULL_INL
#else
#define RIPOSTE_SIMD_CULL_INL
#endif

#include "broadphase/kernels.hpp"
#include "broadphase/simd_depth-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace riposte::HWY_NAMESPACE {

HWY_INLINE Floats to_floats(Ints values) { return hn::ConvertTo(FloatTag(), values); }

/// Where a vector of discs is taken to be, from an area's origin, and how far off that may be.
struct Places {
  Floats x;
  Floats z;
  Floats doubt;
};

HWY_INLINE Places backdated(const Places& filed, Ints shifts, Backdating backdating) {
  const Floats share = all(backdating.parts / 256.0);
  const Flags unknown = hn::Eq(shifts, all_ints(Shift::unknown().packed()));
  const Ints known = hn::IfThenZeroElse(unknown, shifts);
  // An exact pose is cut to whole millimetres on each axis.
  const Ints doubt = hn::IfThenElse(unknown, all_ints(backdating.margin), all_ints(2));
  return {hn::NegMulAdd(to_floats(hn::ShiftRight<16>(hn::ShiftLeft<16>(known))), share, filed.x),
          hn::NegMulAdd(to_floats(hn::ShiftRight<16>(known)), share, filed.z),
          hn::Add(filed.doubt, to_floats(doubt))};
}

template <bool with_shifts, class Depth>
HWY_INLINE Culled cull_by(const Depth depth, std::span<const Level> levels, const PlacedArea& area,
                          Backdating backdating, SimdBuffer<std::uint32_t>& found) {
  const Bounds bounds = area.bounds().grown(backdating.margin);
  const std::int32_t x = area.origin().x.count;
  const std::int32_t z = area.origin().z.count;
  const std::int64_t reach =
      std::max({x - bounds.min_x, z - bounds.min_z, bounds.max_x - x, bounds.max_z - z});
  const Vec forward = area.turn().forward();
  const Floats radius_weight = all(area.area().test == HitTest::center ? 0 : 1);
  // The grid knows nothing of heights, so an area that has any is never sure of a hit.
  const Floats surely_inside = all(area.has_heights() ? -1e30 : 0);
  Ints any_marked = all_ints(0);
  std::uint32_t read = 0;

  for (const Level& shared : levels) {
    const Level level = shared;
    // 1e-5 is over a hundred roundings of the largest number in play; a depth takes under twenty.
    const Floats doubt = all((with_shifts ? 0 : backdating.margin) + 1 +
                             (1e-5 * static_cast<double>(reach + (1 << level.column_shift))));
    std::uint32_t* out = found.make_room(level.size);

    Spans spans(level, bounds);
    for (Span span; spans.next(span);) {
      read += span.end - span.begin;
      std::uint32_t i = span.begin;
      do {  // An empty span costs one vector, which is less than a branch to skip it.
        const Ints at_z = load(level.z + i);
        const Ints radius = load(level.radius + i);
        // NOLINTNEXTLINE(misc-const-correctness): it changes in the other instance of the template
        Places places{to_floats(hn::Sub(load(level.x + i), all_ints(x))),
                      to_floats(hn::Sub(at_z, all_ints(z))), doubt};
        if constexpr (with_shifts) places = backdated(places, load(level.shift + i), backdating);
        const auto [ahead, right] = project(places.x, places.z, forward);
        const Floats gap = depth(right, ahead);
        const Floats to_edge = hn::NegMulAdd(to_floats(radius), radius_weight, gap);
        const Flags missed = hn::RebindMask(IntTag(), hn::Gt(to_edge, places.doubt));
        const Flags doubted =
            hn::RebindMask(IntTag(), hn::Gt(to_edge, hn::Sub(surely_inside, places.doubt)));
        const Flags dropped = hn::Or(missed, strays(span, i, hn::Sub(at_z, radius)));
        const Ints marked =
            hn::Or(load(level.id + i), hn::IfThenElseZero(doubted, all_ints(unsure)));
        const std::uint32_t kept = all_but(dropped);
        store(packed(marked, kept), out);
        out += std::popcount(kept);
        any_marked = hn::Or(any_marked, hn::IfThenZeroElse(dropped, marked));
        i += lanes;
      } while (i < span.end);
    }
    found.keep_until(out);
  }
  return {read, !hn::AllFalse(IntTag(), hn::Lt(any_marked, all_ints(0)))};
}

template <bool with_shifts>
Culled cull_by_shape(std::span<const Level> levels, const PlacedArea& area, Backdating backdating,
                     SimdBuffer<std::uint32_t>& found) {
  const Footprint& shape = area.footprint();
  if (const auto* fan = std::get_if<Fan>(&shape)) {
    return cull_by<with_shifts>(FanDepth{*fan}, levels, area, backdating, found);
  }
  if (const auto* slab = std::get_if<Slab>(&shape)) {
    return cull_by<with_shifts>(SlabDepth{*slab}, levels, area, backdating, found);
  }
  if (const auto* wedge = std::get_if<Wedge>(&shape)) {
    return cull_by<with_shifts>(WedgeDepth{wedge->tip}, levels, area, backdating, found);
  }
  return cull_by<with_shifts>(OutlineDepth{std::get<Outline>(shape)}, levels, area, backdating,
                              found);
}

inline Culled cull(std::span<const Level> levels, const PlacedArea& area, Backdating backdating,
                   SimdBuffer<std::uint32_t>& found) {
  return backdating.parts == 0 ? cull_by_shape<false>(levels, area, backdating, found)
                               : cull_by_shape<true>(levels, area, backdating, found);
}

}  // namespace riposte::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
