#include "combat/vision.hpp"

#include <algorithm>

namespace riposte {
namespace {

bool sneaks_past(const Entity& eye, const Entity& other) {
  if (!other.has(Trait::stealth) || other.has(Trait::reveal) || allied(eye.id, eye.team, other))
    return false;
  const double detection = eye[AttributeId::detection] * 1000;
  return detection <= 0 || length(offset(eye.pose.at, other.pose.at)) > detection;
}

bool shares_vision(const Entity& entity, const Game& game) {
  return game.shared_vision && entity.team != TeamId::none;
}

bool walled_off(const Entity& eye, Position place, const Rules& rules) {
  return rules.game->walls_block_vision && rules.terrain.has_walls() &&
         rules.terrain.cuts(middle_of(body_of(eye, *rules.game)), place);
}

void add_sightings(const Entity& eye, const Rules& rules, const Roster& roster, const Scene& scene,
                   std::vector<Sighting>& sightings) {
  static thread_local Column<std::uint32_t> found;
  const Game& game = *rules.game;
  const Area around{.shape = Circle{game.view_range + game.view_hysteresis},
                    .at = eye.pose.at,
                    .test = HitTest::center};
  scene.find_in(PlacedArea(around), Scene::end_of_tick, found);
  for (const std::uint32_t bits : found) {
    const Handle handle(bits);
    if (handle.fixed() || handle.index() != 0) continue;
    const Entity& other = roster.slots()[handle.slot()];
    if (sneaks_past(eye, other) ||
        (rules.terrain.has_walls() && walled_off(eye, middle_of(body_of(other, game)), rules)))
      continue;
    sightings.push_back(
        {other.id, length(offset(eye.pose.at, other.pose.at)) > real(game.view_range)});
  }
}

}  // namespace

bool hidden_from(const Entity& observer, const Entity& other, const Step& step) {
  if (!sneaks_past(observer, other)) return false;
  for (const Revealed& shown : step.state.revealed) {
    if (shown.entity == other.id && shown.to(observer)) return false;
  }
  return !shares_vision(observer, step.game) ||
         std::ranges::all_of(step.entities(), [&](const Entity& ally) {
           return !ally.alive() || ally.team != observer.team || sneaks_past(ally, other);
         });
}

void look_round(EntityId observer, const Rules& rules, const State& state, const Scene& scene,
                std::vector<Sighting>& sightings) {
  sightings.clear();
  const Roster& roster = state.roster;
  const Entity* self = roster.find(observer);
  if (self == nullptr) return;
  if (shares_vision(*self, *rules.game)) {
    for (const Entity& ally : roster.slots()) {
      if (ally.team != self->team) continue;
      sightings.push_back({ally.id});
      if (ally.alive()) add_sightings(ally, rules, roster, scene, sightings);
    }
  } else {
    sightings.push_back({observer});
    add_sightings(*self, rules, roster, scene, sightings);
  }
  for (const Revealed& shown : state.revealed) {
    if (shown.to(*self) && roster.find(shown.entity) != nullptr)
      sightings.push_back({shown.entity});
  }
  // Of an entity's sightings, a clear one sorts first and is kept.
  std::ranges::sort(sightings);
  sightings.erase(std::ranges::unique(sightings, {}, &Sighting::entity).begin(), sightings.end());
}

bool sees(const Entity& observer, const HazardView& hazard, const Rules& rules) {
  const double range = real(rules.game->view_range);
  if (!hazard.projectile) return judge(hazard.area, {.at = observer.pose.at}).gap <= range;
  return length(offset(observer.pose.at, hazard.area.at)) <= range &&
         !walled_off(observer, hazard.area.at, rules);
}

}  // namespace riposte
