#include "systems/vision/vision.hpp"

#include <algorithm>

namespace riposte {

bool Eye::detects(const Entity& other) const {
  if (!is_sneaking(other) || allied(owner_.id, owner_.team, other)) return true;
  const Entities& entities = scenery_.entities();
  const double detection = entities.attribute(owner_, AttributeId::detection) * 1000;
  return detection > 0 && length(offset(at_, entities.pose[other].at)) <= detection;
}

bool Eye::is_walled_off(Position place) const {
  return scenery_.walls_matter() &&
         scenery_.terrain.cuts(middle_of(scenery_.entities().body(owner_)), place);
}

bool Eye::is_concealed(const Entity& other) const {
  return !detects(other) || (scenery_.walls_matter() && &other != &owner_ &&
                             is_walled_off(middle_of(scenery_.entities().body(other))));
}

bool Eye::sees(const HazardView& hazard) const {
  const double range = real(scenery_.game().view_range);
  if (!hazard.projectile) return judge(hazard.area, {.at = at_}).gap <= range;
  return length(offset(at_, hazard.area.at)) <= range && !is_walled_off(hazard.area.at);
}

Sight sight_of(const Entity& observer, const Entity& other, const Scenery& scenery) {
  const bool shares = shares_vision(observer, scenery.game());
  if (shares && other.team == observer.team) return Sight::clear;
  Sight best = !shares || observer.alive() ? Eye(observer, scenery).sight_of(other) : Sight::hidden;
  if (best == Sight::clear) return best;
  for (const Revealed& shown : scenery.state.revealed) {
    if (shown.entity == other.id && shown.to(observer)) return Sight::clear;
  }
  if (!shares) return best;
  for (const Entity& ally : scenery.entities().slots()) {
    if (ally.team != observer.team || !ally.alive()) continue;
    best = std::max(best, Eye(ally, scenery).sight_of(other));
    if (best == Sight::clear) break;
  }
  return best;
}

void look_round(const Entity& observer, const Scenery& scenery, const RewindView& present,
                std::vector<Sight>& by_slot) {
  static thread_local Column<std::uint32_t> near;
  const Entities& entities = scenery.entities();
  by_slot.assign(entities.slots().size(), Sight::hidden);
  const auto look_from = [&](const Entity& owner) {
    const Eye eye(owner, scenery);
    find_near(entities.pose[owner].at, farthest_sight(scenery.game()), entities.rules(), present,
              near);
    for (const Slot slot : near) {
      if (by_slot[slot] != Sight::clear)
        by_slot[slot] = std::max(by_slot[slot], eye.sight_of(entities[slot]));
    }
  };
  if (shares_vision(observer, scenery.game())) {
    for (const Entity& ally : entities.slots()) {
      if (ally.team != observer.team) continue;
      by_slot[ally.slot] = Sight::clear;
      if (ally.alive()) look_from(ally);
    }
  } else {
    look_from(observer);
  }
  for (const Revealed& shown : scenery.state.revealed) {
    const Entity* entity = shown.to(observer) ? entities.find(shown.entity) : nullptr;
    if (entity != nullptr) by_slot[entity->slot] = Sight::clear;
  }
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
