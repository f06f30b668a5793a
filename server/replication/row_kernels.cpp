// Highway compiles this file once for each instruction set, and picks one at run time. Its scalar
// target is the twin against which the others are tested.
#include "replication/row_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "replication/row_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace riposte::HWY_NAMESPACE {
namespace {

const std::int32_t* ints_of(const void* values) { return static_cast<const std::int32_t*>(values); }

void compare(const Viewpoint& from, RowTable& rows) {
  static_assert(sizeof(Pose) == 4 * sizeof(std::int32_t) && sizeof(RowMarks) == 4);
  const IntTag ints;
  const FloatTag reals;
  const auto own_reach = hn::Set(ints, from.reach);
  const auto now = hn::Set(ints, static_cast<std::int32_t>(from.now));
  const auto low_byte = hn::Set(ints, 0xFF);

  for (std::size_t i = 0; i < rows.size; i += hn::Lanes(ints)) {
    Ints x, y, z, yaw, old_x, old_y, old_z, old_yaw;  // NOLINT(*-isolate-declaration)
    hn::LoadInterleaved4(ints, ints_of(&rows.poses[i]), x, y, z, yaw);
    hn::LoadInterleaved4(ints, ints_of(&rows.old_poses[i]), old_x, old_y, old_z, old_yaw);
    hn::StoreU(hn::Sub(x, old_x), ints, &rows.dx[i]);
    hn::StoreU(hn::Sub(y, old_y), ints, &rows.dy[i]);
    hn::StoreU(hn::Sub(z, old_z), ints, &rows.dz[i]);
    hn::StoreU(hn::Sub(yaw, old_yaw), ints, &rows.dyaw[i]);

    const auto as_of = hn::LoadU(ints, ints_of(&rows.as_of[i]));
    const auto mark = hn::LoadU(ints, ints_of(&rows.marks[i]));
    const auto across = hn::ConvertTo(reals, hn::Sub(x, hn::Set(ints, from.at.x.count)));
    const auto along = hn::ConvertTo(reals, hn::Sub(z, hn::Set(ints, from.at.z.count)));
    const auto squared = hn::Add(hn::Mul(across, across), hn::Mul(along, along));
    hn::StoreU(squared, reals, &rows.squared_distances[i]);
    const auto its_reach = hn::And(hn::ShiftRight<16>(mark), hn::Set(ints, 0xFFFF));
    const auto reach = hn::Mul(hn::ConvertTo(reals, hn::Max(own_reach, its_reach)),
                               hn::Set(reals, RowMarks::unit_of_reach.count));
    const auto in_reach = hn::RebindMask(ints, hn::Le(squared, hn::Mul(reach, reach)));

    const auto age = hn::Sub(now, as_of);
    const auto hurt = hn::Gt(age, hn::And(mark, low_byte));
    const auto changed = hn::Gt(age, hn::And(hn::ShiftRight<8>(mark), low_byte));
    auto flags = hn::IfThenElseZero(hn::Eq(as_of, now), hn::Set(ints, row::entering));
    flags = hn::Or(flags, hn::IfThenElseZero(hurt, hn::Set(ints, row::hurt)));
    flags = hn::Or(flags, hn::IfThenElseZero(changed, hn::Set(ints, row::changed)));
    flags = hn::Or(flags, hn::IfThenElseZero(in_reach, hn::Set(ints, row::in_reach)));
    hn::StoreU(flags, ints, &rows.flags[i]);
  }
}

/// Adds the flagged rows, of which the first is that one, and gives them as bits.
std::uint32_t add_rows(Flags flags, std::size_t first, std::vector<std::uint64_t>& set) {
  const std::uint32_t bits = all_but(hn::Not(flags));
  set[first / 64] = (first % 64 == 0 ? 0 : set[first / 64]) | (std::uint64_t{bits} << (first % 64));
  return bits;
}

void pack(const RowTable& rows, PackedRows& out) {
  const IntTag ints;
  const auto zero = hn::Zero(ints);
  std::size_t moves = 0;
  std::size_t turns = 0;
  auto climbs = zero;
  for (std::size_t i = 0; i < rows.size; i += hn::Lanes(ints)) {
    const auto flags = hn::LoadU(ints, &rows.flags[i]);
    const auto dx = hn::LoadU(ints, &rows.dx[i]);
    const auto dy = hn::LoadU(ints, &rows.dy[i]);
    const auto dz = hn::LoadU(ints, &rows.dz[i]);
    const auto dyaw = hn::LoadU(ints, &rows.dyaw[i]);
    const auto present = hn::FirstN(ints, std::min(rows.size - i, hn::Lanes(ints)));
    const auto deferred = hn::And(present, hn::TestBit(flags, hn::Set(ints, row::deferred)));
    const auto told = hn::AndNot(deferred, present);
    const auto moved = hn::AndNot(hn::Eq(hn::Or(dx, hn::Or(dy, dz)), zero), told);
    const auto turned = hn::AndNot(hn::Eq(dyaw, zero), told);
    const auto with_state_changes =
        hn::AndNot(hn::Eq(hn::And(flags, hn::Set(ints, row::state_changed)), zero), told);
    const std::uint32_t movers = add_rows(moved, i, out.moved);
    const std::uint32_t turners = add_rows(turned, i, out.turned);
    add_rows(deferred, i, out.deferred);
    add_rows(with_state_changes, i, out.with_state_changes);
    hn::StoreU(packed(dx, movers), ints, &out.dx[moves]);
    hn::StoreU(packed(dy, movers), ints, &out.dy[moves]);
    hn::StoreU(packed(dz, movers), ints, &out.dz[moves]);
    hn::StoreU(packed(dyaw, turners), ints, &out.dyaw[turns]);
    climbs = hn::Or(climbs, hn::IfThenElseZero(moved, dy));
    moves += static_cast<std::size_t>(std::popcount(movers));
    turns += static_cast<std::size_t>(std::popcount(turners));
  }
  out.moves = moves;
  out.climbs = !hn::AllTrue(ints, hn::Eq(climbs, zero));
  out.turns = turns;
}

}  // namespace
}  // namespace riposte::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riposte {

HWY_EXPORT(compare);
HWY_EXPORT(pack);

void RowTable::reset(std::span<const Slot> seen, ShortSnapshotNumber now) {
  size = seen.size();
  if (const std::size_t room = size + max_lanes; room > slots.size()) {
    for (auto* column : {&slots, &as_of}) column->resize(room);
    for (auto* column : {&dx, &dy, &dz, &dyaw, &flags}) column->resize(room);
    for (auto* column : {&poses, &old_poses}) column->resize(room);
    marks.resize(room);
    squared_distances.resize(room);
  }
  std::ranges::copy(seen, slots.begin());
  std::fill_n(as_of.begin(), size, now);
}

void compare_rows(const Viewpoint& from, RowTable& rows) {
  HWY_DYNAMIC_DISPATCH(compare)(from, rows);
}

void pack_rows(const RowTable& rows, PackedRows& packed) {
  if (const std::size_t room = rows.slots.size(); room > packed.dx.size()) {
    for (auto* column : {&packed.dx, &packed.dy, &packed.dz, &packed.dyaw}) column->resize(room);
    for (auto* set : {&packed.moved, &packed.turned, &packed.deferred, &packed.with_state_changes})
      set->resize((room / 64) + 1);
  }
  packed.words = (rows.size + 63) / 64;
  HWY_DYNAMIC_DISPATCH(pack)(rows, packed);
}

}  // namespace riposte
#endif
