// Highway compiles this file once for each instruction set, and picks one at run time.
#include "systems/movement/stride_kernels.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "systems/movement/stride_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace riposte::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Returns how many slots it has done, which is a whole number of vectors.
///
/// Doubles are exact here. What is earned is below 2^45, and a quotient differs from a whole number
/// by 2^-45 of itself or more, if at all. The reciprocal is rounded up, by much less than that.
std::size_t stride_vectors([[maybe_unused]] const Walkers& walkers) {
  std::size_t slot = 0;
#if HWY_HAVE_FLOAT64
  const hn::ScalableTag<double> reals;
  const hn::Rebind<std::int32_t, decltype(reals)> ints;
  using Ints = hn::Vec<decltype(ints)>;
  const auto divisor = static_cast<double>(heading_unit * walkers.tick_rate);
  const auto per_millimetre = hn::Set(reals, divisor);
  const auto reciprocal = hn::Set(reals, std::nextafter(1 / divisor, 1.0));
  const auto* const paces = reinterpret_cast<const std::int32_t*>(walkers.paces.data());
  const auto* const headings = reinterpret_cast<const std::int32_t*>(walkers.headings.data());
  auto* const remainders = reinterpret_cast<std::int32_t*>(walkers.remainders.data());
  auto* const displacements = reinterpret_cast<std::int32_t*>(walkers.displacements.data());

  for (; slot + hn::Lanes(ints) <= walkers.paces.size(); slot += hn::Lanes(ints)) {
    const auto speed = hn::PromoteTo(reals, hn::Max(hn::LoadU(ints, paces + slot), hn::Zero(ints)));
    Ints heading_x;
    Ints heading_z;
    Ints remainder_x;
    Ints remainder_z;
    hn::LoadInterleaved2(ints, headings + (2 * slot), heading_x, heading_z);
    hn::LoadInterleaved2(ints, remainders + (2 * slot), remainder_x, remainder_z);

    const auto earned_x =
        hn::MulAdd(hn::PromoteTo(reals, heading_x), speed, hn::PromoteTo(reals, remainder_x));
    const auto earned_z =
        hn::MulAdd(hn::PromoteTo(reals, heading_z), speed, hn::PromoteTo(reals, remainder_z));
    const auto x = hn::Trunc(hn::Mul(earned_x, reciprocal));
    const auto z = hn::Trunc(hn::Mul(earned_z, reciprocal));
    hn::StoreInterleaved2(hn::DemoteTo(ints, x), hn::DemoteTo(ints, z), ints,
                          displacements + (2 * slot));
    hn::StoreInterleaved2(hn::DemoteTo(ints, hn::NegMulAdd(x, per_millimetre, earned_x)),
                          hn::DemoteTo(ints, hn::NegMulAdd(z, per_millimetre, earned_z)), ints,
                          remainders + (2 * slot));
  }
#endif
  return slot;
}

}  // namespace
}  // namespace riposte::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riposte {

HWY_EXPORT(stride_vectors);

void scalar_strides(const Walkers& walkers) {
  for (std::size_t slot = 0; slot < walkers.paces.size(); ++slot) {
    const Speed speed(std::max(walkers.paces[slot].speed, 0));
    const auto along = [&](std::int32_t heading, std::int32_t& remainder) {
      return static_cast<std::int32_t>(stride_along(heading, speed, walkers.tick_rate, remainder));
    };
    walkers.displacements[slot] = {along(walkers.headings[slot].x, walkers.remainders[slot].x),
                                   along(walkers.headings[slot].z, walkers.remainders[slot].z)};
  }
}

void simd_strides(const Walkers& walkers) {
  const std::size_t done = HWY_DYNAMIC_DISPATCH(stride_vectors)(walkers);
  scalar_strides({walkers.headings.subspan(done), walkers.paces.subspan(done),
                  walkers.remainders.subspan(done), walkers.displacements.subspan(done),
                  walkers.tick_rate});
}

}  // namespace riposte
#endif
