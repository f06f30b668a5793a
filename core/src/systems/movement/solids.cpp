#include "systems/movement/solids.hpp"

#include <algorithm>
#include <tuple>

#include "systems/movement/motion.hpp"

namespace riposte {
namespace {

/// Solids keep this far apart, so that rounding cannot make them overlap.
constexpr double solid_skin = 4;

bool means_to_walk(const Entity& entity, const Step& step) {
  const auto goes = [](Heading heading) { return heading != Heading{}; };
  return goes(step.entities.heading[entity]) || has_route(entity, step) ||
         std::ranges::any_of(step.entities.strides[entity], goes);
}

}  // namespace

void Solids::survey(const Step& step) {
  const Entities& entities = step.entities;
  discs_.clear();
  obstacles_.clear();
  for (const Slot slot : entities.lists.solid) {
    const Entity& entity = entities[slot];
    if (!entity.alive()) continue;
    const Hull hull = step.hull(entity);
    const auto strides =
        static_cast<double>(std::max<std::size_t>(entities.strides[slot].size(), 1));
    const double reach =
        hull.radius + solid_skin + (strides * entities.speed[slot].count / step.game.tick_rate);
    discs_.push_back(
        disc_at(entities.pose[slot].at, static_cast<std::int32_t>(reach), false, {1, 1}));
    obstacles_.push_back({slot, entities.pose[slot].at, hull, means_to_walk(entity, step)});
  }
  grid_.rebuild(discs_);
  constrain_all(step);
  constraints_.fill(unsorted_, entities.slots().size(),
                    [](const Constraint& one) { return one.slot; });
  for (const Slot slot : constraints_.slots()) {
    std::ranges::sort(constraints_[slot], {}, [](const Constraint& one) {
      return std::tie(one.room, one.toward.x, one.toward.z);
    });
  }
}

void Solids::constrain_all(const Step& step) {
  unsorted_.clear();
  // A pair costs much more here than it does as a contact.
  const std::size_t most = step.corrections.has(Correction::crowds_are_bounded)
                               ? std::max(index_of(step.game.max_contacts / 16), 4 * discs_.size())
                               : SIZE_MAX;
  const auto lot_of = [&](std::uint32_t id) {
    return step.lot_of(step.entities[obstacles_[id].slot].id);
  };
  if (search_.find_all(grid_, most, lot_of, pairs_)) {
    for (const PairKey pair : pairs_) {
      constrain(obstacles_[lesser_of(pair)], obstacles_[greater_of(pair)]);
      constrain(obstacles_[greater_of(pair)], obstacles_[lesser_of(pair)]);
    }
    return;
  }
  for (const TreePoint& disc : search_.discs()) {
    if (!obstacles_[disc.id].walks) continue;
    for (const NearPoint& other : search_.neighbours_of(disc, [](std::uint32_t) { return true; }))
      constrain(obstacles_[disc.id], obstacles_[other.id]);
  }
}

void Solids::constrain(const Obstacle& walker, const Obstacle& other) {
  if (!walker.walks) return;
  const double above = real(other.at.y) - real(walker.at.y);
  const Vec way = offset(walker.at, other.at);
  const double apart = length(way);
  if (apart == 0 || above + other.hull.low > walker.hull.high ||
      above + other.hull.high < walker.hull.low)
    return;
  const double gap = apart - walker.hull.radius - other.hull.radius - solid_skin;
  // Those that already overlap are eased apart.
  unsorted_.push_back(
      {walker.slot, way * (1 / apart), std::max(other.walks ? gap / 2 : gap, -1.0)});
}

Position Solids::steer(Slot slot, Position start, Position goal) const {
  if (!constrains(slot)) return goal;
  Vec way = offset(start, goal);
  bool held_back = true;
  for (int pass = 0; pass < 3 && std::exchange(held_back, false); ++pass) {
    for (const Constraint& constraint : constraints_[slot]) {
      const double excess = dot(way, constraint.toward) - constraint.room;
      if (excess <= 0) continue;
      way = way - constraint.toward * excess;
      held_back = true;
    }
  }
  return shifted(start, way);
}

bool Solids::allow(Slot slot, Position start, Position end) const {
  return std::ranges::all_of(constraints_[slot], [&](const Constraint& constraint) {
    return dot(offset(start, end), constraint.toward) <= constraint.room + 1;
  });
}

}  // namespace riposte
