#include "systems/vision/shared_vision.hpp"

#include <algorithm>

#include "systems/vision/shadows.hpp"

namespace riposte {
namespace {

/// What an index costs, for each entity.
constexpr std::size_t tries_per_index = 16;
/// An eye is indexed by its body's middle, and a ray's gap is to its feet.
constexpr double tallest_body = 10'000;
/// A region's distance is rounded, and an eye's is exact.
constexpr double range_slack = 1;

/// At least all within sight of any of those eyes, some of them more than once. The eyes in one
/// square of the ground share a query.
void for_each_near_eyes(std::span<const TreePoint> eyes, const VisionContext& vision_context,
                        const RewindView& present, const auto& visit) {
  static thread_local std::vector<Position> places;
  static thread_local SimdBuffer<std::uint32_t> near;
  const Length range = farthest_sight(vision_context.game());
  const std::int32_t side = std::clamp(range, 1_m, 100'000_m).count;
  const auto square_of = [&](Position at) {
    return std::pair(at.x.count / side, at.z.count / side);
  };
  places.clear();
  for (const TreePoint& eye : eyes) places.push_back(eye.at);
  std::ranges::sort(places, {}, square_of);
  for (auto next = places.begin(); next != places.end();) {
    const Position first = *next;
    double spread = 0;
    for (; next != places.end() && square_of(*next) == square_of(first); ++next)
      spread = std::max(spread, length(offset(first, *next)));
    find_near(first, range + Length(static_cast<std::int32_t>(spread + range_slack)),
              vision_context.entities().rules(), present, near);
    std::ranges::for_each(near, visit);
  }
}

}  // namespace

void SharedVision::note_changes(SlotSet& changed) {
  if (indexed_) {
    for (const Slot slot : changed) changed_.push_back(slot);
  }
  changed.clear();
}

void SharedVision::index(const VisionContext& vision_context) {
  const Entities& entities = vision_context.entities();
  teams_.resize(vision_context.game().teams.size() + 1);
  for (auto& [members, eyes] : teams_) {
    members.clear();
    eyes.clear();
  }
  for (const Entity& entity : entities.slots()) {
    if (entity.team == TeamId::none) continue;
    auto& [members, eyes] = teams_[index_of(entity.team)];
    members.push_back(entity.slot);
    if (entity.alive())
      eyes.add({middle_of(entities.body(entity)), entity.slot, detection_range(entity, entities)});
  }
  for (IndexedTeam& team : teams_) team.eyes.build();
  changed_.clear();
  indexed_ = true;
  wasted_ = 0;
}

bool SharedVision::any_eye(TeamId team, Position near, const VisionContext& vision_context,
                           const auto& wanted, const auto& enough) {
  const Entities& entities = vision_context.entities();
  if (wasted_ > tries_per_index * entities.slots().size()) index(vision_context);
  const auto sees_for_team = [&](Slot slot) {
    return entities[slot].alive() && entities[slot].team == team;
  };
  const auto try_unindexed = [&](Slot slot) {
    ++wasted_;
    return sees_for_team(slot) &&
           enough(Eye(entities[slot], vision_context, Eye::Looking::for_its_team));
  };
  if (!indexed_) {
    return std::ranges::any_of(entities.slots(),
                               [&](const Entity& entity) { return try_unindexed(entity.slot); });
  }
  bool found = false;
  teams_[index_of(team)].eyes.search(
      near,
      [&](const Region& region, double distance) { return !found && wanted(region, distance); },
      [&](const TreePoint& eye, double /*distance*/) {
        if (sees_for_team(eye.id)) {
          found = enough(Eye(entities[eye.id], vision_context, Eye::Looking::for_its_team));
        } else {
          ++wasted_;
        }
      });
  return found || std::ranges::any_of(changed_, try_unindexed);
}

Sight SharedVision::sight_of(TeamId team, const Entity& other,
                             const VisionContext& vision_context) {
  const Game& game = vision_context.game();
  const Position middle = middle_of(vision_context.entities().body(other));
  Shadows shadows(vision_context.walls_matter() ? &vision_context.terrain : nullptr, middle);
  Sight best = Sight::hidden;
  any_eye(
      team, middle, vision_context,
      [&](const Region& region, double distance) {
        const Length range = best == Sight::hidden ? farthest_sight(game) : game.view_range;
        return distance <= real(range) + range_slack &&
               (!is_sneaking(other) || (region.reach > 0 && distance <= region.reach)) &&
               !shadows.cover(region);
      },
      [&](const Eye& eye) {
        best = std::max(best, eye.sight_of(other));
        shadows.note_failure();
        return best == Sight::clear;
      });
  return best;
}

bool SharedVision::detects(TeamId team, const Entity& other, const VisionContext& vision_context) {
  return any_eye(
      team, vision_context.entities().pose[other].at, vision_context,
      [](const Region& region, double distance) {
        return region.reach > 0 && distance <= region.reach;
      },
      [&](const Eye& eye) { return eye.detects(other); });
}

bool SharedVision::sees(TeamId team, const HazardView& hazard,
                        const VisionContext& vision_context) {
  const double range = real(vision_context.game().view_range) + range_slack;
  Shadows shadows(vision_context.walls_matter() ? &vision_context.terrain : nullptr,
                  hazard.area.at);
  return any_eye(
      team, hazard.area.at, vision_context,
      [&](const Region& region, double distance) {
        if (hazard.projectile) return distance <= range && !shadows.cover(region);
        return judge(hazard.area, {.at = region.low}).gap <=
               range + distance3(region.low, region.high) + tallest_body;
      },
      [&](const Eye& eye) {
        shadows.note_failure();
        return eye.sees(hazard);
      });
}

void SharedVision::look_round(TeamId team, const VisionContext& vision_context,
                              const RewindView& present, std::vector<SeenSlot>& seen) {
  if (!indexed_) index(vision_context);
  const Entities& entities = vision_context.entities();
  const std::size_t first = seen.size();
  found_.resize(entities.slots().size());
  for_each_near_eyes(teams_[index_of(team)].eyes.points(), vision_context, present, [&](Slot slot) {
    if (found_[slot] || entities[slot].team == team) return;
    found_[slot] = true;
    seen.push_back({slot});
  });
  for (auto& [slot, sight] : std::span(seen).subspan(first)) {
    found_[slot] = false;
    sight = sight_of(team, entities[slot], vision_context);
  }
  for (const Slot slot : members(team)) seen.push_back({slot, Sight::clear});
}

}  // namespace riposte
