#include "systems/movement/solids.hpp"

#include <algorithm>
#include <tuple>

#include "systems/movement/motion.hpp"

namespace riposte {
namespace {

/// Solids keep this far apart, so that rounding cannot make them overlap.
constexpr double solid_skin = 4;
constexpr double deep_overlap = 50;

bool means_to_walk(const Entity& entity, const Step& step) {
  const auto goes = [](QueuedStride stride) { return stride.heading != Heading{}; };
  return step.entities.heading[entity] != Heading{} || has_route(entity, step) ||
         std::ranges::any_of(step.entities.strides[entity], goes);
}

}  // namespace

void Solids::survey(const Step& step) {
  const Entities& entities = step.entities;
  frees_the_trapped_ = step.corrections.has(Correction::walkers_pass_each_other);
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
    Obstacle& added = obstacles_.emplace_back(
        Obstacle{slot, entities.pose[slot].at, hull, means_to_walk(entity, step)});
    added.chases = frees_the_trapped_ && entities.attack_order[slot].chases;
    if (!has_route(entity, step)) continue;
    const Journey& journey = entities.details[entity].journey;
    if (!journey.waypoints.empty()) added.course = offset(added.at, journey.waypoints.front().at);
    added.jammed = !journey.waypoints.empty() && step.now() < journey.jammed_until;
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
    if (!obstacles_[disc.id].walks && !obstacles_[disc.id].chases) continue;
    for (const NearPoint& other : search_.neighbours_of(disc, [](std::uint32_t) { return true; }))
      constrain(obstacles_[disc.id], obstacles_[other.id]);
  }
}

void Solids::constrain(Obstacle& walker, const Obstacle& other) {
  if (!walker.walks && !walker.chases) return;
  // Or else a doorway could be blocked for good: by two queues that meet, or by two who wedge
  // themselves in it. Of those, the one that is nearer to its waypoint goes first.
  if ((walker.jammed || other.jammed) && dot(walker.course, other.course) < 0) return;
  if (walker.jammed && length(walker.course) <= length(other.course)) return;
  const double above = real(other.at.y) - real(walker.at.y);
  const Vec way = offset(walker.at, other.at);
  const double apart = length(way);
  if (above + other.hull.low > walker.hull.high || above + other.hull.high < walker.hull.low)
    return;
  const double gap = apart - walker.hull.radius - other.hull.radius - solid_skin;
  if (walker.chases && !walker.jammed && gap < -deep_overlap) {
    const Vec away =
        apart > 0 ? way * (-100 / apart) : Vec{walker.slot < other.slot ? -100.0 : 100.0, 0};
    walker.way_out.x += Length(static_cast<std::int32_t>(away.x));
    walker.way_out.z += Length(static_cast<std::int32_t>(away.z));
  }
  if (!walker.walks || apart == 0) return;
  // Those that just overlap are eased apart. One that has been put inside others could be asked to
  // leave in every direction at once, so it is free until it is out.
  if (frees_the_trapped_ && gap < -deep_overlap) return;
  unsorted_.push_back({walker.slot, static_cast<std::uint32_t>(&other - obstacles_.data()),
                       way * (1 / apart), std::max(other.walks ? gap / 2 : gap, -1.0)});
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

std::optional<Vec> Solids::hindrance(Slot slot, Position start, Position goal,
                                     Position destination) const {
  std::optional<Vec> worst;
  double most = 0;
  for (const Constraint& constraint : constraints_[slot]) {
    const Obstacle& other = obstacles_[constraint.other];
    const double excess = dot(offset(start, goal), constraint.toward) - constraint.room;
    if (excess <= most || length(offset(other.at, destination)) <= other.hull.radius) continue;
    most = excess;
    worst = constraint.toward;
  }
  return worst;
}

bool Solids::allow(Slot slot, Position start, Position end, double slack) const {
  return std::ranges::all_of(constraints_[slot], [&](const Constraint& constraint) {
    return dot(offset(start, end), constraint.toward) <= constraint.room + slack;
  });
}

}  // namespace riposte
