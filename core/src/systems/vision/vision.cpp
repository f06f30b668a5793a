#include "systems/vision/vision.hpp"

#include <algorithm>
#include <bit>

namespace riposte {
namespace {

bool sneaks_past(const Entity& eye, const Entity& other, const Entities& entities) {
  if (!other.has(Trait::stealth) || other.has(Trait::reveal) || allied(eye.id, eye.team, other))
    return false;
  const double detection = entities.attribute(eye, AttributeId::detection) * 1000;
  return detection <= 0 ||
         length(offset(entities.pose[eye].at, entities.pose[other].at)) > detection;
}

bool shares_vision(const Entity& entity, const Game& game) {
  return game.shared_vision && entity.team != TeamId::none;
}

bool walls_matter(const Scenery& scenery) {
  return scenery.entities.game().walls_block_vision && scenery.terrain.has_walls();
}

bool walled_off(const Entity& eye, Position place, const Scenery& scenery) {
  return walls_matter(scenery) &&
         scenery.terrain.cuts(middle_of(scenery.entities.body(eye)), place);
}

void add_sightings(const Entity& eye, const Scenery& scenery, const RewindView& present,
                   std::vector<Sighting>& sightings) {
  static thread_local Column<std::uint32_t> found;
  const Entities& entities = scenery.entities;
  const Game& game = entities.game();
  const Area around{.shape = Circle{game.view_range + game.view_hysteresis},
                    .at = entities.pose[eye].at,
                    .test = HitTest::center};
  const double range_squared = real(game.view_range) * real(game.view_range);
  present.find_bodies_in(PlacedArea(around), found);
  for (const std::uint32_t bits : found) {
    const Entity& other = entities[ColliderHandle(bits).slot()];
    if (sneaks_past(eye, other, entities) ||
        (walls_matter(scenery) && walled_off(eye, middle_of(entities.body(other)), scenery)))
      continue;
    const Vec way = offset(around.at, entities.pose[other].at);
    sightings.push_back({other.id, dot(way, way) > range_squared});
  }
}

/// Leaves one for each entity, which is a clear one if it has any.
void put_in_order(std::vector<Sighting>& sightings) {
  const auto [least, most] = std::ranges::minmax(sightings, {}, &Sighting::entity);
  const auto first = static_cast<std::uint64_t>(least.entity);
  const std::uint64_t words = ((static_cast<std::uint64_t>(most.entity) - first) / 64) + 1;
  if (words > 16 * sightings.size()) {
    std::ranges::sort(sightings);
    sightings.erase(std::ranges::unique(sightings, {}, &Sighting::entity).begin(), sightings.end());
    return;
  }
  // Ids that lie close together are quicker to put through a set of bits.
  static thread_local std::vector<std::pair<std::uint64_t, std::uint64_t>> seen_and_clear;
  seen_and_clear.assign(words, {});
  for (const auto [entity, fringe] : sightings) {
    const std::uint64_t place = static_cast<std::uint64_t>(entity) - first;
    seen_and_clear[place / 64].first |= std::uint64_t{1} << (place % 64);
    seen_and_clear[place / 64].second |= std::uint64_t{fringe ? 0U : 1U} << (place % 64);
  }
  auto next = sightings.begin();
  for (std::uint64_t base = first; auto [seen, clear] : seen_and_clear) {
    for (; seen != 0; seen &= seen - 1) {
      const auto bit = static_cast<unsigned>(std::countr_zero(seen));
      *next++ = {EntityId{base + bit}, (clear >> bit & 1U) == 0};
    }
    base += 64;
  }
  sightings.erase(next, sightings.end());
}

}  // namespace

bool hidden_from(const Entity& observer, const Entity& other, const Step& step) {
  if (!sneaks_past(observer, other, step.entities)) return false;
  for (const Revealed& shown : step.state.revealed) {
    if (shown.entity == other.id && shown.to(observer)) return false;
  }
  return !shares_vision(observer, step.game) ||
         std::ranges::all_of(step.entities.slots(), [&](const Entity& ally) {
           return !ally.alive() || ally.team != observer.team ||
                  sneaks_past(ally, other, step.entities);
         });
}

void look_round(EntityId observer, const State& state, const Terrain& terrain,
                const RewindView& present, std::vector<Sighting>& sightings) {
  sightings.clear();
  const Entities& entities = state.entities;
  const Scenery scenery{entities, terrain};
  const Entity* self = entities.find(observer);
  if (self == nullptr) return;
  if (shares_vision(*self, entities.game())) {
    for (const Entity& ally : entities.slots()) {
      if (ally.team != self->team) continue;
      sightings.push_back({ally.id});
      if (ally.alive()) add_sightings(ally, scenery, present, sightings);
    }
  } else {
    sightings.push_back({observer});
    add_sightings(*self, scenery, present, sightings);
  }
  for (const Revealed& shown : state.revealed) {
    if (shown.to(*self) && entities.find(shown.entity) != nullptr)
      sightings.push_back({shown.entity});
  }
  put_in_order(sightings);
}

bool sees(const Entity& observer, const HazardView& hazard, const Scenery& scenery) {
  const double range = real(scenery.entities.game().view_range);
  const Position at = scenery.entities.pose[observer].at;
  if (!hazard.projectile) return judge(hazard.area, {.at = at}).gap <= range;
  return length(offset(at, hazard.area.at)) <= range &&
         !walled_off(observer, hazard.area.at, scenery);
}

}  // namespace riposte
