// Signed distances from footprints to many points at once, in single precision: negative inside.
// Inside, the depth may be understated.
#if defined(RIPOSTE_SIMD_DEPTH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIPOSTE_SIMD_DEPTH_INL
#undef RIPOSTE_SIMD_DEPTH_INL
#else
#define RIPOSTE_SIMD_DEPTH_INL
#endif

#include "broadphase/simd_spans-inl.hpp"
#include "geometry/footprint.hpp"

HWY_BEFORE_NAMESPACE();
namespace riposte::HWY_NAMESPACE {

HWY_INLINE Floats squared(Floats x, Floats z) { return hn::MulAdd(x, x, hn::Mul(z, z)); }

HWY_INLINE Floats above_zero(Floats value) { return hn::Max(value, all(0)); }

/// How far a value lies outside a range.
HWY_INLINE Floats beyond(Floats value, double low, double high) {
  return hn::Max(hn::Sub(all(low), value), hn::Sub(value, all(high)));
}

/// How far points are along a unit vector, and how far to its right.
struct Projection {
  Floats along;
  Floats aside;
};

HWY_INLINE Projection project(Floats x, Floats z, Vec unit) {
  return {hn::MulAdd(x, all(unit.x), hn::Mul(z, all(unit.z))),
          hn::MulSub(x, all(unit.z), hn::Mul(z, all(unit.x)))};
}

struct FanDepth {
  Fan fan;

  HWY_INLINE Floats operator()(Floats x, Floats z) const {
    const auto [along, aside] = project(hn::Abs(x), z, fan.edge);
    const auto outside = hn::Gt(aside, all(0));
    const Floats past_edge = above_zero(beyond(along, fan.inner, fan.outer));
    const Floats root = hn::Sqrt(squared(hn::IfThenElse(outside, past_edge, along), aside));
    const Floats radial = beyond(root, fan.inner, fan.outer);
    // Inside, `aside` is minus the distance to the edge's whole line, which is no more than that to
    // the edge.
    return hn::IfThenElse(outside, root, hn::Max(radial, aside));
  }
};

struct SlabDepth {
  Slab slab;  ///< An area's: unturned, and centred on the forward axis.

  HWY_INLINE Floats operator()(Floats x, Floats z) const {
    const Floats past_x = hn::Sub(hn::Abs(x), all(slab.half.x));
    const Floats past_z = hn::Sub(hn::Abs(hn::Sub(z, all(slab.center.z))), all(slab.half.z));
    const Floats outside = hn::Sqrt(squared(above_zero(past_x), above_zero(past_z)));
    const Floats inside = hn::Min(hn::Max(past_x, past_z), all(0));
    return hn::Sub(hn::Add(outside, inside), all(slab.radius));
  }
};

struct WedgeDepth {
  Vec tip;
  double side = length(tip);
  Vec unit = tip * (1 / side);

  HWY_INLINE Floats operator()(Floats x, Floats z) const {
    x = hn::Abs(x);
    const auto [along, aside] = project(x, z, unit);
    const Floats past_base = hn::Sub(z, all(tip.z));
    const Floats to_side = squared(above_zero(beyond(along, 0, side)), aside);
    const Floats to_base = squared(above_zero(hn::Sub(x, all(tip.x))), past_base);
    return hn::CopySignToAbs(hn::Sqrt(hn::Min(to_side, to_base)), hn::Max(aside, past_base));
  }
};

struct OutlineDepth {
  Outline outline;

  /// The edges' directions must agree with their ends as single precision holds them.
  static Vec rounded(Corner corner) {
    return {static_cast<float>(corner.right.count), static_cast<float>(corner.forward.count)};
  }

  HWY_INLINE Floats operator()(Floats x, Floats z) const {
    Floats least = all(1e30);
    Floats sign = all(1);
    Vec from = rounded(outline.points.back());
    for (const Corner corner : outline.points) {
      const Vec to = rounded(corner);
      const double size = length(to - from);
      if (size == 0) continue;
      const auto [along, aside] =
          project(hn::Sub(x, all(from.x)), hn::Sub(z, all(from.z)), (to - from) * (1 / size));
      least = hn::Min(least, squared(above_zero(beyond(along, 0, size)), aside));
      const auto straddles = hn::Xor(hn::Gt(all(from.z), z), hn::Gt(all(to.z), z));
      const auto to_the_right = hn::Gt(to.z > from.z ? aside : hn::Neg(aside), all(0));
      sign = hn::IfThenElse(hn::And(straddles, to_the_right), hn::Neg(sign), sign);
      from = to;
    }
    return hn::Mul(sign, hn::Sqrt(least));
  }
};

}  // namespace riposte::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
