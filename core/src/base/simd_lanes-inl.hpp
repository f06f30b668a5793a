// What the SIMD kernels share. Highway includes each -inl file once for each instruction set.
#if defined(RIPOSTE_SIMD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIPOSTE_SIMD_LANES_INL
#undef RIPOSTE_SIMD_LANES_INL
#else
#define RIPOSTE_SIMD_LANES_INL
#endif

#include <array>
#include <bit>
#include <cstdint>

#include <hwy/highway.h>

#include "base/max_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace riposte::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, max_lanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using UnsignedTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Flags = hn::Mask<IntTag>;

inline constexpr auto lanes = static_cast<std::uint32_t>(hn::MaxLanes(IntTag()));

HWY_INLINE Floats all(double value) { return hn::Set(FloatTag(), static_cast<float>(value)); }

template <class Int>
HWY_INLINE Ints all_ints(Int value) {
  return hn::Set(IntTag(), static_cast<std::int32_t>(value));
}

template <class Int>
HWY_INLINE Ints load(const Int* values) {
  return hn::BitCast(IntTag(), hn::LoadU(hn::Rebind<Int, IntTag>(), values));
}

HWY_INLINE void store(Ints values, std::uint32_t* out) {
  hn::StoreU(hn::BitCast(UnsignedTag(), values), UnsignedTag(), out);
}

/// A bit for each lane that is not flagged.
HWY_INLINE std::uint32_t all_but(Flags flags) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(IntTag(), flags, bytes.data());
  return bytes[0] ^ ((1U << lanes) - 1);
}

/// For each set of lanes, as bits, those lanes in order.
alignas(32) inline constexpr auto packings = [] {
  std::array<std::array<std::int32_t, lanes>, std::size_t{1} << lanes> table{};
  for (std::uint32_t bits = 0; bits < table.size(); ++bits) {
    for (std::uint32_t lane = 0, next = 0; lane < lanes; ++lane) {
      if ((bits >> lane & 1U) != 0) table[bits][next++] = static_cast<std::int32_t>(lane);
    }
  }
  return table;
}();

/// Moves the chosen lanes to the front. Highway's own Compress is slower under GCC 12.
HWY_INLINE Ints packed(Ints values, std::uint32_t chosen) {
  return hn::TableLookupLanes(values, hn::IndicesFromVec(IntTag(), load(packings[chosen].data())));
}

}  // namespace riposte::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
