#include "systems/vision/vision.hpp"

#include <algorithm>

#include "systems/vision/shared_vision.hpp"

namespace riposte {

bool Eye::detects(const Entity& other) const {
  if (!is_sneaking(other) || allied(owner_.id, owner_.team, other)) return true;
  const Entities& entities = scenery_.entities();
  const double detection = detection_range(owner_, entities);
  return detection > 0 && distance_to(entities.pose[other].at) <= detection;
}

bool Eye::is_walled_off(Position place) const {
  return scenery_.walls_matter() &&
         scenery_.terrain.cuts(middle_of(scenery_.entities().body(owner_)), place);
}

bool Eye::is_in_brush(const Entity& other) const {
  const Entities& entities = scenery_.entities();
  const BrushIndex& brush = entities.rules().brush;
  return !brush.empty() && !other.has(Trait::reveal) && !allied(owner_.id, owner_.team, other) &&
         brush.hides(entities.pose[other].at, at_);
}

bool Eye::is_concealed(const Entity& other) const {
  return !detects(other) || is_in_brush(other) ||
         (scenery_.walls_matter() && &other != &owner_ &&
          is_walled_off(middle_of(scenery_.entities().body(other))));
}

bool Eye::sees(const HazardView& hazard) const {
  const double range = real(scenery_.game().view_range);
  if (!hazard.projectile) return judge(hazard.area, {.at = at_}).gap <= range;
  return distance_to(hazard.area.at) <= range && !is_walled_off(hazard.area.at);
}

Sight own_sight_of(const Entity& observer, const Entity& other, const Scenery& scenery) {
  return scenery.state.reveals.shows(other.id, observer.team)
             ? Sight::clear
             : Eye(observer, scenery).sight_of(other);
}

Sight sight_of(const Entity& observer, const Entity& other, const Scenery& scenery,
               SharedVision& shared) {
  if (!shares_vision(observer, scenery.game())) return own_sight_of(observer, other, scenery);
  const bool plainly =
      other.team == observer.team ||
      (observer.alive() && Eye(observer, scenery).sight_of(other) == Sight::clear) ||
      scenery.state.reveals.shows(other.id, observer.team);
  return plainly ? Sight::clear : shared.sight_of(observer.team, other, scenery);
}

void look_round(const Entity& observer, const Scenery& scenery, const RewindView& present,
                SharedVision& shared, std::vector<SeenSlot>& seen) {
  const Entities& entities = scenery.entities();
  seen.clear();
  if (shares_vision(observer, scenery.game())) {
    shared.look_round(observer.team, scenery, present, seen);
  } else {
    static thread_local Column<std::uint32_t> near;
    const Eye eye(observer, scenery);
    find_near(entities.pose[observer].at, farthest_sight(scenery.game()), entities.rules(), present,
              near);
    for (const Slot slot : near) seen.push_back({slot, eye.sight_of(entities[slot])});
  }
  scenery.state.reveals.for_each_shown(observer.team, [&](EntityId id) {
    if (const Entity* shown = entities.find(id)) seen.push_back({shown->slot, Sight::clear});
  });

  std::erase_if(seen, [](SeenSlot one) { return one.sight == Sight::hidden; });
  std::ranges::sort(seen, {}, [&](SeenSlot one) {
    return std::pair(entities[one.slot].id, one.sight != Sight::clear);
  });
  seen.erase(std::ranges::unique(seen, {}, &SeenSlot::slot).begin(), seen.end());
}

void find_near(Position at, Length range, const Rules& rules, const RewindView& present,
               Column<std::uint32_t>& slots) {
  const Area around{
      .shape = Circle{range + rules.most_body_offset}, .at = at, .test = HitTest::center};
  present.find_bodies_in(PlacedArea(around), slots);
  for (std::uint32_t& found : slots) found = ColliderHandle(found).slot();
}

EntityId tracked_by(const HazardView& hazard, const State& state) {
  // Each list is in order of id.
  const auto look_up = [&](const auto& list, auto tracked) {
    const auto found =
        std::ranges::lower_bound(list, hazard.id, {}, [](const auto& item) { return item.id; });
    return found != list.end() && found->id == hazard.id ? *found.*tracked : EntityId::none;
  };
  return hazard.projectile ? look_up(state.projectiles, &ProjectileState::homing)
                           : look_up(state.zones, &ZoneState::follows);
}

}  // namespace riposte
