#include "rules/rules.hpp"

#include "geometry/body.hpp"

namespace riposte {
namespace {

/// The grid has half as many groups as there are layers, so it lets some pairs through in vain.
std::uint16_t folded(Layers layers) { return static_cast<std::uint16_t>(layers | (layers >> 16U)); }

ColliderPlan plan_of(const Collider& collider, bool stays_put) {
  const Body& body = collider.body;
  const auto [low, high] = heights_of(body.shape);
  return {.radius = bounding_radius(body.shape),
          .base = (body.at.y + low).count,
          .height = (high - low).count,
          .layers = collider.layers,
          .touches = collider.touches,
          .filter = {folded(collider.layers), folded(collider.touches)},
          .hurtbox = collider.role == Role::hurtbox,
          .round = !std::holds_alternative<Box>(body.shape) && !is_capsule(body),
          .on_axis = stays_put && body.at.x == Length{} && body.at.z == Length{},
          .multiplier = collider.multiplier};
}

StatusPlan plan_of(const Status& status, bool scripted) {
  StatusPlan plan{.traits = status.traits,
                  .swaps = !status.swaps.empty(),
                  .watched = status.tether || !is_zero(status.fade)};
  for (const Reaction& reaction : status.reactions) plan.occasions |= 1U << index_of(reaction.on);
  for (const Occasion occasion : status.ends_on) plan.occasions |= 1U << index_of(occasion);
  plan.has_extras = scripted || plan.watched || status.stacking == Stacking::strongest ||
                    (status.traits & (bit_of(Trait::fear) | bit_of(Trait::evasion))) != 0;
  return plan;
}

bool is_directed(const Archetype& archetype, std::size_t index, const HandlerTable& handlers) {
  constexpr Hooks deciding =
      bit_of(Hook::on_think) | bit_of(Hook::choose_target) | bit_of(Hook::on_reset);
  const Hooks hooks = handlers.hooks_of(HandlerOwner::archetype, index) |
                      handlers.hooks_of(HandlerOwner::status) |
                      handlers.hooks_of(HandlerOwner::room);
  const std::optional<Behaviour>& behaviour = archetype.behaviour;
  return behaviour && ((hooks & deciding) != 0 || !behaviour->priorities.empty() ||
                       behaviour->threat || behaviour->assist > Length{} || behaviour->resets);
}

}  // namespace

VerticalSpeeds vertical_speeds_of(const Archetype& archetype, const Game& game) {
  const double jump = std::sqrt(2.0 * game.gravity.count * archetype.jump.count);
  return {Speed(rounded(jump, max_speed.count)), archetype.climb_speed, archetype.fall_speed,
          archetype.flies};
}

Mobility mobility_of(const Archetype& archetype, const Game& game) {
  return {hull_of(archetype), vertical_speeds_of(archetype, game),
          archetype.movement == Movement::backend ? Speed{} : game.gravity, game.tick_rate};
}

Rules::Rules(std::shared_ptr<const Game> checked_game)
    : game(std::move(checked_game)),
      usual(usual_attributes(*game)),
      brush(game->brush),
      handlers(*game) {
  for (const Skill& skill : game->skills) {
    skills_.emplace_back(skill, *game);
    has_channels |= skill.steered || skill.hold || skill.tether;
  }
  for (const Status& status : game->statuses) {
    const StatusPlan& plan = statuses_.emplace_back(
        plan_of(status, handlers.hooks_of(HandlerOwner::status, statuses_.size()) != 0));
    any_status.occasions |= plan.occasions;
    any_status.traits |= plan.traits;
    any_status.swaps |= plan.swaps;
    any_status.watched |= plan.watched;
    for (const SkillSwap& swap : status.swaps) {
      if (swap.to != no_skill) skills_[index_of(swap.to)].lent = true;
    }
  }
  for (const Collider& trigger : game->triggers) triggers.push_back(plan_of(trigger, false));
  spawn_points.resize(game->teams.size() + 1);
  for (const SpawnPoint& point : game->spawn_points)
    spawn_points[index_of(point.team)].push_back(point);
  for (const Archetype& archetype : game->archetypes)
    most_colliders_ = std::max(most_colliders_, archetype.colliders.size());
  for (const Archetype& archetype : game->archetypes) {
    fill_base_attributes(archetype, usual,
                         archetypes_
                             .emplace_back(ArchetypePlan{mobility_of(archetype, *game),
                                                         walker_of(hull_of(archetype), *game)})
                             .base_attributes);
    archetypes_.back().directed = is_directed(archetype, archetypes_.size() - 1, handlers);
    has_threat |= archetype.behaviour && archetype.behaviour->threat;
    for (std::uint32_t index = 0; const Collider& own : archetype.colliders)
      colliders_.push_back(plan_of(own, !can_be_posed(own, index++)));
    colliders_.resize(archetypes_.size() * most_colliders_);
    const double body_offset = length(offset({}, archetype.colliders.front().body.at));
    most_body_offset =
        std::max(most_body_offset, Length(static_cast<std::int32_t>(body_offset) + 2));
    most_pools = std::max(most_pools, archetype.pools.size());
  }
}

}  // namespace riposte
