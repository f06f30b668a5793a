#include "replication/hazard_delta.hpp"

#include <algorithm>

#include "wire/geometry.hpp"
#include "wire/hazards.hpp"

namespace riposte {
namespace {

// About what each takes.
constexpr std::size_t hazard_entry_bytes = 56;
constexpr std::size_t hazard_move_bytes = 26;

Pose pose_of(const HazardView& hazard) { return {hazard.area.at, hazard.area.yaw}; }

std::size_t size_of_delta(const HazardView& hazard, const Baseline& baseline) {
  const auto old = std::ranges::lower_bound(baseline.hazards, hazard.id, {},
                                            [](const auto& entry) { return entry.first; });
  if (old == baseline.hazards.end() || old->first != hazard.id) return hazard_entry_bytes;
  return old->second == pose_of(hazard) ? 0 : hazard_move_bytes;
}

/// The nearest always stays.
void shed(std::vector<const HazardView*>& hazards, Position eye, const Baseline& baseline,
          std::size_t bytes) {
  std::size_t wanted = 0;
  for (const HazardView* hazard : hazards) wanted += size_of_delta(*hazard, baseline);
  if (wanted <= bytes) return;
  std::ranges::sort(hazards, {}, [&](const HazardView* hazard) {
    const double x = (hazard->area.at.x - eye.x).count;
    const double z = (hazard->area.at.z - eye.z).count;
    return std::pair((x * x) + (z * z), hazard->id);
  });
  std::size_t spent = 0;
  auto kept = hazards.begin();
  for (const HazardView* hazard : hazards) {
    const std::size_t size = size_of_delta(*hazard, baseline);
    if (size > 0 && spent > 0 && spent + size > bytes) continue;
    spent += size;
    *kept++ = hazard;
  }
  hazards.erase(kept, hazards.end());
  std::ranges::sort(hazards, {}, &HazardView::id);
}

}  // namespace

void write_hazard_delta(const TickSnapshot& tick_snapshot, const Interest& interest,
                        const Baseline& baseline, std::size_t bytes, wire::Writer& out,
                        Baseline& known) {
  const Publication& entities = tick_snapshot.entities();
  known.hazards.clear();
  if (entities.hazards().empty() && baseline.hazards.empty()) return;
  static thread_local std::vector<const HazardView*> hazards;
  static thread_local v1::Snapshot snapshot;
  interest.list_hazards(tick_snapshot, hazards);
  const Slot self = interest.self();
  shed(hazards, self != no_slot ? entities.poses()[self].at : Position{}, baseline, bytes);

  snapshot.Clear();
  auto old = baseline.hazards.begin();
  for (const HazardView* hazard : hazards) {
    for (; old != baseline.hazards.end() && old->first < hazard->id; ++old)
      snapshot.add_hazards_left(wire::number(old->first));
    const Pose pose = known.hazards.emplace_back(hazard->id, pose_of(*hazard)).second;
    if (old == baseline.hazards.end() || old->first != hazard->id) {
      v1::Hazard& entered = *snapshot.add_hazards_entered();
      wire::encode(*hazard, entered);
      if (!interest.sees(entities.slot_of(hazard->caster), tick_snapshot)) entered.clear_caster();
    } else if (old++->second != pose) {
      v1::HazardMove& move = *snapshot.add_hazards_moved();
      move.set_id(wire::number(hazard->id));
      wire::encode(pose, *move.mutable_pose());
    }
  }
  for (; old != baseline.hazards.end(); ++old) snapshot.add_hazards_left(wire::number(old->first));
  out.append(snapshot);
}

}  // namespace riposte
