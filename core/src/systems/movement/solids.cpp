#include "systems/movement/solids.hpp"

#include <algorithm>
#include <tuple>

namespace riposte {
namespace {

/// Solids keep this far apart, so that rounding cannot make them overlap.
constexpr double solid_skin = 4;

bool walks(const Entity& entity) {
  return entity.heading != Heading{} || !entity.route.empty() ||
         std::ranges::any_of(entity.strides, [](Heading heading) { return heading != Heading{}; });
}

}  // namespace

void Solids::survey(const Step& step) {
  constraints_.clear();
  if (std::ranges::none_of(step.game.archetypes, &Archetype::solid)) return;
  discs_.clear();
  slots_.clear();
  for (const Entity& entity : step.entities()) {
    if (!entity.alive() || !step.game[entity.archetype].solid) continue;
    const double reach = step.hull(entity).radius + solid_skin +
                         (static_cast<double>(std::max<std::size_t>(entity.strides.size(), 1)) *
                          entity.speed.count / step.game.tick_rate);
    discs_.push_back(disc_at(entity.pose.at, static_cast<std::int32_t>(reach), false, {1, 1}));
    slots_.push_back(step.state.entities.slot_of(entity));
  }
  grid_.rebuild(discs_);
  grid_.find_pairs(pairs_);
  for (const PairKey pair : pairs_) {
    constrain(slots_[lesser_of(pair)], slots_[greater_of(pair)], step);
    constrain(slots_[greater_of(pair)], slots_[lesser_of(pair)], step);
  }
  std::ranges::sort(constraints_, {}, [](const Constraint& constraint) {
    return std::tie(constraint.slot, constraint.room, constraint.toward.x, constraint.toward.z);
  });
}

void Solids::constrain(Slot slot, Slot neighbour, const Step& step) {
  const Entity& entity = step.entities()[slot];
  const Entity& other = step.entities()[neighbour];
  const Hull own = step.hull(entity);
  const Hull theirs = step.hull(other);
  const double above = real(other.pose.at.y) - real(entity.pose.at.y);
  const Vec way = offset(entity.pose.at, other.pose.at);
  if (!walks(entity) || length(way) == 0 || above + theirs.low > own.high ||
      above + theirs.high < own.low)
    return;
  const double gap = length(way) - own.radius - theirs.radius - solid_skin;
  // Those that already overlap are eased apart.
  constraints_.push_back(
      {slot, way * (1 / length(way)), std::max(walks(other) ? gap / 2 : gap, -1.0)});
}

std::span<const Solids::Constraint> Solids::constraints_of(Slot slot) const {
  return std::ranges::equal_range(constraints_, slot, {}, &Constraint::slot);
}

Position Solids::steer(Slot slot, Position start, Position goal) const {
  if (constraints_.empty()) return goal;
  Vec way = offset(start, goal);
  for (int pass = 0; pass < 3; ++pass) {
    for (const Constraint& constraint : constraints_of(slot))
      way = way - constraint.toward * std::max(dot(way, constraint.toward) - constraint.room, 0.0);
  }
  return shifted(start, way);
}

bool Solids::allow(Slot slot, Position start, Position end) const {
  return std::ranges::all_of(constraints_of(slot), [&](const Constraint& constraint) {
    return dot(offset(start, end), constraint.toward) <= constraint.room + 1;
  });
}

}  // namespace riposte
