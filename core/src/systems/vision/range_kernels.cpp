// Highway compiles this file once for each instruction set, and picks one at run time.
#include "systems/vision/range_kernels.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "systems/vision/range_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace riposte::HWY_NAMESPACE {
namespace {

/// Of at most a block. The instructions that gather are slow on most processors, so it loads a pose
/// at a time.
std::size_t keep_in_range(const ViewRange& range, std::span<const Slot> slots,
                          std::span<Slot> kept) {
#if HWY_TARGET != HWY_SCALAR
  const hn::FixedTag<std::int32_t, 4> pose;
  const hn::Repartition<std::int64_t, decltype(pose)> pair;
  const auto load_pose = [&](const Pose& from) {
    static_assert(sizeof from == 4 * sizeof(std::int32_t));
    return hn::LoadU(pose, reinterpret_cast<const std::int32_t*>(&from));
  };
  const auto eye = load_pose({range.eye});
  const Pose* const poses = range.poses.data();
  // Its x and its z are in the even lanes.
  const auto squares_of = [&](Slot slot) {
    const auto offset = hn::Sub(load_pose(poses[slot]), eye);
    return hn::MulEven(offset, offset);
  };
  const auto bits_of = [&](const auto mask) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(pair, mask, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
  };
  const auto past = [&](std::int64_t length) { return hn::Set(pair, (length * length) + 1); };
  const auto past_usual = past(range.usual.count);
  const auto past_farthest = past(range.farthest.count);
  std::uint64_t within = 0;
  std::uint64_t fringe = 0;
  // From the last down, so that each pair's bits come in at the bottom.
  const auto add_pair = [&](Slot first, Slot second) {
    const auto a = squares_of(first);
    const auto b = squares_of(second);
    const auto squared = hn::Add(hn::InterleaveLower(pair, a, b), hn::InterleaveUpper(pair, a, b));
    within = (within * 4) + bits_of(hn::Lt(squared, past_usual));
    fringe = (fringe * 4) + bits_of(hn::Lt(squared, past_farthest));
  };
  if (slots.size() % 2 == 1) add_pair(slots.back(), slots.back());
  for (std::size_t i = slots.size() / 2 * 2; i > 0; i -= 2) add_pair(slots[i - 2], slots[i - 1]);
  const std::uint64_t present = UINT64_MAX >> (ViewRange::block - slots.size());
  for (fringe &= present & ~within; fringe != 0; fringe &= fringe - 1) {
    const auto i = static_cast<std::size_t>(std::countr_zero(fringe));
    within |= std::uint64_t{range.saw.has(slots[i])} << i;
  }

  std::size_t count = 0;
  std::size_t i = 0;
  for (; i + lanes <= slots.size(); i += lanes) {
    const auto chosen = static_cast<std::uint32_t>(within >> i) & ((1U << lanes) - 1);
    store(packed(load(&slots[i]), chosen), &kept[count]);
    count += static_cast<std::size_t>(std::popcount(chosen));
  }
  for (; i < slots.size(); ++i) {
    kept[count] = slots[i];
    count += within >> i & 1U;
  }
  return count;
#else
  return scalar_keep_in_range(range, slots, kept);
#endif
}

}  // namespace
}  // namespace riposte::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riposte {

HWY_EXPORT(keep_in_range);

std::size_t scalar_keep_in_range(const ViewRange& range, std::span<const Slot> slots,
                                 std::span<Slot> kept) {
  std::size_t count = 0;
  for (const Slot slot : slots) {
    const std::int64_t x = (range.poses[slot].at.x - range.eye.x).count;
    const std::int64_t z = (range.poses[slot].at.z - range.eye.z).count;
    const std::int64_t limit = (range.saw.has(slot) ? range.farthest : range.usual).count;
    kept[count] = slot;
    count += (x * x) + (z * z) <= limit * limit ? 1U : 0U;
  }
  return count;
}

std::size_t simd_keep_in_range(const ViewRange& range, std::span<const Slot> slots,
                               std::span<Slot> kept) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < slots.size(); i += ViewRange::block) {
    count += HWY_DYNAMIC_DISPATCH(keep_in_range)(
        range, slots.subspan(i, std::min(slots.size() - i, ViewRange::block)), kept.subspan(count));
  }
  return count;
}

}  // namespace riposte
#endif
