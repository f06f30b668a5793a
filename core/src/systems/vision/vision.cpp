#include "systems/vision/vision.hpp"

#include <algorithm>

#include "systems/vision/shared_vision.hpp"

namespace riposte {
namespace {

/// Keeps the better sight of each that is listed twice.
void sort_by_id(std::vector<SeenSlot>& seen, const Entities& entities) {
  std::erase_if(seen, [](SeenSlot one) { return one.sight == Sight::hidden; });
  std::ranges::sort(seen, {}, [&](SeenSlot one) {
    return std::pair(entities[one.slot].id, one.sight != Sight::clear);
  });
  seen.erase(std::ranges::unique(seen, {}, &SeenSlot::slot).begin(), seen.end());
}

}  // namespace

bool Eye::detects(const Entity& other) const {
  if (!is_sneaking(other) || is_friend(other)) return true;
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
  return !brush.empty() && !other.has(Trait::reveal) && brush.hides(entities.pose[other].at, at_) &&
         !is_friend(other);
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

Sight own_sight_of(const Entity& observer, const Entity& other,
                   const VisionContext& vision_context) {
  return vision_context.state.reveals.shows(other.id, observer.team)
             ? Sight::clear
             : Eye(observer, vision_context).sight_of(other);
}

Sight sight_of(const Entity& observer, const Entity& other, const VisionContext& vision_context,
               SharedVision& shared) {
  if (!shares_vision(observer, vision_context.game()))
    return own_sight_of(observer, other, vision_context);
  if (other.team == observer.team)
    return with_relations(Sight::clear, observer, other, vision_context);
  const Sight own =
      observer.alive() ? Eye(observer, vision_context).sight_of(other) : Sight::hidden;
  if (own == Sight::clear || vision_context.state.reveals.shows(other.id, observer.team))
    return Sight::clear;
  return std::max(own, shared.sight_of(observer.team, other, vision_context));
}

Sight with_relations(Sight by_team, const Entity& observer, const Entity& other,
                     const VisionContext& vision_context) {
  if (!vision_context.entities().has_had_relations) return by_team;
  const bool teammate = other.team == observer.team;
  if (!teammate && (by_team == Sight::clear || !observer.alive())) return by_team;
  if (teammate == (vision_context.state.stance(observer, other) == Stance::friendly))
    return by_team;
  return std::max(teammate ? Sight::hidden : by_team,
                  own_sight_of(observer, other, vision_context));
}

void apply_relations(const Entity& observer, const VisionContext& vision_context,
                     const RewindView& present, std::vector<SeenSlot>& seen) {
  const Entities& entities = vision_context.entities();
  static thread_local SimdBuffer<std::uint32_t> near;
  find_near(entities.pose[observer].at, farthest_sight(vision_context.game()), entities.rules(),
            present, near);
  for (const Slot slot : near) {
    if (entities[slot].team != observer.team) seen.push_back({slot, Sight::hidden});
  }
  for (auto& [slot, sight] : seen)
    sight = with_relations(sight, observer, entities[slot], vision_context);
  sort_by_id(seen, entities);
}

void look_round(const Entity& observer, const VisionContext& vision_context,
                const RewindView& present, SharedVision& shared, std::vector<SeenSlot>& seen) {
  const Entities& entities = vision_context.entities();
  seen.clear();
  if (shares_vision(observer, vision_context.game())) {
    shared.look_round(observer.team, vision_context, present, seen);
  } else {
    static thread_local SimdBuffer<std::uint32_t> near;
    const Eye eye(observer, vision_context);
    find_near(entities.pose[observer].at, farthest_sight(vision_context.game()), entities.rules(),
              present, near);
    for (const Slot slot : near) seen.push_back({slot, eye.sight_of(entities[slot])});
  }
  vision_context.state.reveals.for_each_shown(observer.team, [&](EntityId id) {
    if (const Entity* shown = entities.find(id)) seen.push_back({shown->slot, Sight::clear});
  });

  sort_by_id(seen, entities);
}

void find_near(Position at, Length range, const Rules& rules, const RewindView& present,
               SimdBuffer<std::uint32_t>& slots) {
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
