// Highway compiles this file once for each instruction set, and picks one at run time.
#include "broadphase/kernels.hpp"

// These have vectors of unknown size, which cannot be members of a struct.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "broadphase/simd_kernels.cpp"
#include <hwy/foreach_target.h>

#include "broadphase/simd_cull-inl.hpp"
#include "broadphase/simd_pairs-inl.hpp"

namespace riposte::HWY_NAMESPACE {
namespace {

const Kernels& kernels() {
  static constexpr Kernels table{cull, pair};
  return table;
}

}  // namespace
}  // namespace riposte::HWY_NAMESPACE

#if HWY_ONCE
namespace riposte {

HWY_EXPORT(kernels);

const Kernels& simd_kernels() { return HWY_DYNAMIC_DISPATCH(kernels)(); }

}  // namespace riposte
#endif
