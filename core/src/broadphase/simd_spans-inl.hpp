// What the grid's SIMD kernels share. Highway includes each -inl file once for each instruction
// set.
#if defined(RIPOSTE_SIMD_SPANS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIPOSTE_SIMD_SPANS_INL
#undef RIPOSTE_SIMD_SPANS_INL
#else
#define RIPOSTE_SIMD_SPANS_INL
#endif

#include "base/simd_lanes-inl.hpp"
#include "broadphase/level.hpp"

HWY_BEFORE_NAMESPACE();
namespace riposte::HWY_NAMESPACE {

/// The lanes from `index` on that lie past the span's end, or belong to another row.
HWY_INLINE Flags strays(const Span& span, std::uint32_t index, Ints edges) {
  return hn::Or(
      hn::Gt(hn::Iota(IntTag(), 1), all_ints(span.end - index)),
      hn::Or(hn::Lt(edges, all_ints(span.min_edge)), hn::Gt(edges, all_ints(span.max_edge))));
}

}  // namespace riposte::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
