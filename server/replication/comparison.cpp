#include "replication/comparison.hpp"

#include <algorithm>

#include "replication/slot_lists.hpp"

namespace riposte {

void Comparison::match(const TickSnapshot& snapshot, const Baseline& baseline, const auto& gone) {
  std::span<const Slot> slots(rows.slots.data(), rows.size);
  // Those that have been spawned since have the highest ids, and may have the slots of others.
  while (snapshot.last_arrival() > baseline.snapshot && !slots.empty() &&
         snapshot.stamps(slots.back()).entity > baseline.snapshot)
    slots = slots.first(slots.size() - 1);
  const std::span<const EntityId> ids = snapshot.entities().ids();
  const std::span<const Slot> old_slots = baseline.slots;
  runs_.clear();
  for (std::size_t old_row = 0, row = 0; old_row < old_slots.size();) {
    if (const std::size_t size = common_run(old_slots.subspan(old_row), slots.subspan(row))) {
      runs_.push_back({old_row, row, size});
      old_row += size;
      row += size;
      if (old_row == old_slots.size()) break;
    }
    const EntityId id = baseline.id_of(old_row, snapshot.poses());
    while (row < slots.size() && ids[slots[row]] < id) ++row;
    if (row < slots.size() && ids[slots[row]] == id) continue;
    gone(id);
    ++old_row;
  }
}

void Comparison::make(const TickSnapshot& snapshot, const Interest& interest,
                      const Baselines& sent) {
  const Baseline& baseline = sent.baseline();
  rows.reset(interest.seen(), static_cast<ShortSnapshotNumber>(snapshot.number()));
  left.clear();
  match(snapshot, baseline, [&](EntityId id) { left.push_back(static_cast<std::uint64_t>(id)); });
  compare_poses(snapshot, interest.self(), baseline);
  old_properties.clear();
  new_properties.clear();
  if (!snapshot.property_store().empty() || snapshot.entities().has_relations() ||
      !baseline.properties.empty() || !sent.latest().properties.empty())
    compare_properties(snapshot, interest, baseline);
  if (sent.unacknowledged() > 0) note_promises(snapshot, sent.latest());
}

void Comparison::compare_poses(const TickSnapshot& snapshot, Slot self, const Baseline& baseline) {
  for (const Run& run : runs_)
    std::copy_n(&baseline.as_of[run.old_row], run.size, &rows.as_of[run.row]);
  // The instructions that gather are slower than this on most processors.
  const PoseRing& ring = snapshot.poses();
  const auto now = static_cast<ShortSnapshotNumber>(snapshot.number());
  const std::span<const Pose> poses = snapshot.entities().poses();
  const std::span<const RowMarks> marks = snapshot.marks();
#pragma GCC unroll 4
  for (std::size_t i = 0; i < rows.size; ++i) {
    const Slot slot = rows.slots[i];
    rows.old_poses[i] = ring.pose(rows.as_of[i], slot);
    rows.poses[i] = poses[slot];
    rows.marks[i] = marks[slot];
  }
  auto run = runs_.begin();
  for (const auto& [old_row, id, pose] : baseline.copies) {
    while (run != runs_.end() && run->old_row + run->size <= old_row) ++run;
    if (run != runs_.end() && old_row >= run->old_row)
      rows.old_poses[run->row + (old_row - run->old_row)] = pose;
  }
  compare_rows(self == no_slot ? Viewpoint{now} : Viewpoint{now, poses[self].at, marks[self].reach},
               rows);
}

void Comparison::compare_properties(const TickSnapshot& snapshot, const Interest& interest,
                                    const Baseline& baseline) {
  old_properties.resize(rows.size);
  for (const Run& run : runs_) {
    if (!baseline.properties.empty())
      std::copy_n(&baseline.properties[run.old_row], run.size, &old_properties[run.row]);
  }
  for (std::size_t i = 0; i < rows.size; ++i) {
    const Slot slot = rows.slots[i];
    const std::uint64_t version = snapshot.property_store().version(
        snapshot.entities().ids()[slot], interest.visibility_of(slot, snapshot));
    new_properties.push_back(static_cast<std::uint32_t>(version * v1::Stance_ARRAYSIZE) +
                             static_cast<std::uint32_t>(interest.stance_of(slot, snapshot)));
    if (new_properties[i] != old_properties[i]) rows.flags[i] |= row::has_properties;
  }
}

void Comparison::note_promises(const TickSnapshot& snapshot, const Baseline& latest) {
  match(snapshot, latest, [](EntityId /*gone*/) {});
  // Each is promised if just one of the two baselines has it.
  const std::span<std::int32_t> all(rows.flags.data(), rows.size);
  for (std::int32_t& flags : all) flags |= (flags & row::entering) == 0 ? row::promised : 0;
  for (const Run& run : runs_) {
    for (std::int32_t& flags : all.subspan(run.row, run.size)) flags ^= row::promised;
    for (std::size_t i = 0; !old_properties.empty() && i < run.size; ++i) {
      const std::uint32_t version =
          latest.properties.empty() ? 0 : latest.properties[run.old_row + i];
      if (version != old_properties[run.row + i]) all[run.row + i] |= row::promised;
    }
  }
}

void Comparison::drop_deferred_entries() {
  constexpr std::int32_t both = row::entering | row::deferred;
  const auto stays = [&](std::int32_t flags) { return (flags & both) != both; };
  const std::span<const std::int32_t> flags(rows.flags.data(), rows.size);
  if (std::ranges::all_of(flags, stays)) return;
  const auto thin = [&](auto& column) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < std::min(flags.size(), column.size()); ++i) {
      if (stays(flags[i])) column[kept++] = column[i];
    }
    return kept;
  };
  for (auto* column : {&old_properties, &new_properties}) column->resize(thin(*column));
  for (auto* column : {&rows.slots, &rows.as_of}) thin(*column);
  for (auto* column : {&rows.dx, &rows.dy, &rows.dz, &rows.dyaw}) thin(*column);
  for (auto* column : {&rows.old_poses, &rows.poses}) thin(*column);
  rows.size = thin(rows.flags);
}

void Comparison::record(const TickSnapshot& snapshot, Baseline& next) const {
  const auto now = static_cast<ShortSnapshotNumber>(snapshot.number());
  next.snapshot = snapshot.number();
  next.slots.assign(rows.slots.data(), rows.slots.data() + rows.size);
  next.as_of.resize(rows.size);
  ShortSnapshotNumber too_old = 0;
  for (std::size_t i = 0; i < rows.size; ++i) {
    const ShortSnapshotNumber age = (now - rows.as_of[i]) & row::all_if_deferred(rows.flags[i]);
    next.as_of[i] = now - age;
    too_old |= (Baseline::most_shared_age - age) >> 31U;
  }

  next.properties = new_properties;
  for (std::size_t i = 0; i < old_properties.size(); ++i) {
    if ((rows.flags[i] & row::deferred) != 0) next.properties[i] = old_properties[i];
  }
  if (std::ranges::count(next.properties, 0) == std::ssize(next.properties))
    next.properties.clear();

  next.copies.clear();
  if (too_old == 0) return;
  const std::span<const EntityId> ids = snapshot.entities().ids();
  for (std::size_t i = 0; i < rows.size; ++i) {
    if (now - next.as_of[i] > Baseline::most_shared_age)
      next.copies.push_back({i, ids[rows.slots[i]], rows.old_poses[i]});
  }
}

}  // namespace riposte
