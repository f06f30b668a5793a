#include "wire/hazards.hpp"

#include <algorithm>

#include "wire/geometry.hpp"

namespace riposte::wire {

void encode(const HazardView& hazard, v1::Hazard& out) {
  out.set_id(number(hazard.id));
  out.set_caster(number(hazard.caster));
  out.set_team(number(hazard.team));
  out.set_skill(number(hazard.skill));
  out.set_projectile(hazard.projectile);
  encode(hazard.area, *out.mutable_area());
  out.set_strikes(number(hazard.strikes));
  out.set_ends(number(hazard.ends));
}

bool apply_hazards(const v1::Snapshot& snapshot, std::vector<HazardView>& hazards) {
  const auto find = [&](std::uint64_t id) {
    return std::ranges::equal_range(hazards, HazardId{id}, {}, &HazardView::id);
  };
  for (const std::uint64_t id : snapshot.hazards_left()) {
    if (find(id).empty()) return false;
    hazards.erase(find(id).begin());
  }
  for (const v1::Hazard& hazard : snapshot.hazards_entered()) {
    if (!find(hazard.id()).empty()) return false;
    hazards.insert(find(hazard.id()).begin(),
                   {HazardId{hazard.id()}, EntityId{hazard.caster()}, TeamId{hazard.team()},
                    SkillId{hazard.skill()}, hazard.projectile(), decode(hazard.area()),
                    tick_of(hazard.strikes()), tick_of(hazard.ends())});
  }
  for (const v1::HazardMove& move : snapshot.hazards_moved()) {
    if (find(move.id()).empty()) return false;
    Area& area = find(move.id()).front().area;
    area.at = decode(move.pose().at());
    area.yaw = Angle(move.pose().yaw());
  }
  return true;
}

}  // namespace riposte::wire
