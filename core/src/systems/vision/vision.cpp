#include "systems/vision/vision.hpp"

#include <algorithm>
#include <bit>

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

void add_sightings(const Entity& eye, const Rules& rules, const EntityTable& entities,
                   const HistoryFrame& frame, std::vector<Sighting>& sightings) {
  static thread_local Column<std::uint32_t> found;
  const Game& game = *rules.game;
  const Area around{.shape = Circle{game.view_range + game.view_hysteresis},
                    .at = eye.pose.at,
                    .test = HitTest::center};
  const double range_squared = real(game.view_range) * real(game.view_range);
  frame.for_each_body_in(PlacedArea(around), found, [&](Slot slot) {
    const Entity& other = entities.slots()[slot];
    if (sneaks_past(eye, other) ||
        (rules.terrain.has_walls() && walled_off(eye, middle_of(body_of(other, game)), rules)))
      return;
    const Vec way = offset(eye.pose.at, other.pose.at);
    sightings.push_back({other.id, dot(way, way) > range_squared});
  });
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
  if (!sneaks_past(observer, other)) return false;
  for (const Revealed& shown : step.state.revealed) {
    if (shown.entity == other.id && shown.to(observer)) return false;
  }
  return !shares_vision(observer, step.game) ||
         std::ranges::all_of(step.entities(), [&](const Entity& ally) {
           return !ally.alive() || ally.team != observer.team || sneaks_past(ally, other);
         });
}

void look_round(EntityId observer, const Rules& rules, const State& state,
                const HistoryFrame& frame, std::vector<Sighting>& sightings) {
  sightings.clear();
  const EntityTable& entities = state.entities;
  const Entity* self = entities.find(observer);
  if (self == nullptr) return;
  if (shares_vision(*self, *rules.game)) {
    for (const Entity& ally : entities.slots()) {
      if (ally.team != self->team) continue;
      sightings.push_back({ally.id});
      if (ally.alive()) add_sightings(ally, rules, entities, frame, sightings);
    }
  } else {
    sightings.push_back({observer});
    add_sightings(*self, rules, entities, frame, sightings);
  }
  for (const Revealed& shown : state.revealed) {
    if (shown.to(*self) && entities.find(shown.entity) != nullptr)
      sightings.push_back({shown.entity});
  }
  put_in_order(sightings);
}

bool sees(const Entity& observer, const HazardView& hazard, const Rules& rules) {
  const double range = real(rules.game->view_range);
  if (!hazard.projectile) return judge(hazard.area, {.at = observer.pose.at}).gap <= range;
  return length(offset(observer.pose.at, hazard.area.at)) <= range &&
         !walled_off(observer, hazard.area.at, rules);
}

}  // namespace riposte
