#include "systems/anticheat/claimed_moves.hpp"

#include "rules/rewind.hpp"
#include "systems/anticheat/claimed_heights.hpp"
#include "systems/anticheat/score.hpp"
#include "systems/movement/motion.hpp"

namespace riposte {
namespace {

/// Covers a client's rounding, and a clock of its own that runs a little fast.
constexpr double allowance = 1.02;
/// A client's collider is not ours, and cuts corners between two claims.
constexpr double body_share = 0.5;
constexpr double seconds_kept = 0.25;
constexpr Length step_height{300};

struct MoveFault {
  Offence offence;
  Refusal refusal;
  double excess = 0;
};

std::optional<MoveFault> find_fault(Position to, const Entity& entity, const Step& step) {
  const Position from = step.pose(entity).at;
  const double rise = real(to.y) - real(from.y);
  const MoveBudget& saved = *step.entities.details[entity].move_budget;
  if (const double excess = length(offset(from, to)) - saved.ground; excess > 0)
    return {{Offence::speed, Refusal::too_fast, excess}};
  if (const double excess = rise > 0 ? rise - saved.up : -rise - saved.down; excess > 0)
    return {{Offence::climb, Refusal::too_fast, excess}};

  if (step.game.gravity > Speed{}) {
    if (from != to && goes_through_map(from, to, entity, step))
      return {{Offence::wall, Refusal::blocked}};
    if (const double excess = height_too_great(to, entity, step); excess > 0)
      return {{Offence::climb, Refusal::too_fast, excess}};
  }
  Hull hull = step.hull(entity);
  hull.radius *= body_share;
  hull.low = std::min(hull.low + real(step_height), hull.high);
  const Length knee(static_cast<std::int32_t>(hull.low));
  const Position chest = middle_of(step.entities.body(entity, {}));
  const auto cut_at = [&](Length height) {
    return step.terrain.walls_cut(raised(from, height), raised(to, height));
  };
  if (from != to && (cut_at(knee) || cut_at(chest.y) || !step.terrain.clear_of_walls(to, hull)))
    return {{Offence::wall, Refusal::blocked}};
  return std::nullopt;
}

}  // namespace

std::optional<Refusal> take_claimed_move(const ClaimMove& claim, Entity& entity, Step& step) {
  const Pose claimed = claim.pose;
  if (!step.terrain.in_bounds(claimed.at)) return Refusal::out_of_world;
  Details& details = step.entities.details.edit(entity);
  if (!entity.alive() || details.forced_move.left > Tick{} ||
      (claim.heard && *claim.heard < details.displaced))
    return std::nullopt;
  MoveBudget& saved = details.move_budget.edit();
  if (const auto fault = find_fault(claimed.at, entity, step)) {
    if (step.now() <= details.displaced + time_to_hear(step.game)) return std::nullopt;
    record_offence(entity, fault->offence, fault->excess, step);
    if (!step.game.conduct.observe_only) {
      details.displaced = step.now();
      return fault->refusal;
    }
  }
  const double rise = real(claimed.at.y) - real(step.pose(entity).at.y);
  saved = {std::max(saved.ground - length(offset(step.pose(entity).at, claimed.at)), 0.0),
           std::max(saved.up - std::max(rise, 0.0), 0.0),
           std::max(saved.down + std::min(rise, 0.0), 0.0)};
  move_to(entity, claimed.at, step);
  turn_to(entity, claimed.yaw, step);
  note_footing(
      entity,
      entity.able(step.now()) && !entity.has(Trait::root) ? step.entities.speed[entity] : Speed{},
      step);
  return std::nullopt;
}

void earn_distance(Entity& entity, bool can_walk, bool glided, const Step& step) {
  const Archetype& archetype = step.game[entity.archetype];
  const double burst = std::chrono::duration<double>(step.game.conduct.move_burst).count();
  const auto earn = [&](double& saved, Speed speed, Speed usual) {
    const double tick = (speed.count * allowance / step.game.tick_rate) + (speed.count > 0 ? 1 : 0);
    saved = std::min(saved + tick, std::max(std::max(speed, usual).count * burst, tick));
  };
  MoveBudget& budget = step.entities.details.edit(entity).move_budget.edit();
  // What is left when the server moves it covers jitter, but cannot undo a long push.
  if (entity.placed == step.now() || glided) {
    const double kept = archetype.speed.count * std::min(burst, seconds_kept);
    budget.ground = entity.placed == step.now() ? kept : std::min(budget.ground, kept);
  }
  // A slow does not take away what was saved, since its client hears of it late.
  const Speed speed = can_walk ? step.entities.speed[entity] : Speed{};
  Speed climb = archetype.climb_speed;
  if (step.locomotion(entity).falls()) {
    Airtime& airtime = step.entities.details.edit(entity).airtime.edit();
    if (glided) airtime = {step.pose(entity).at.y, step.now()};
    note_footing(entity, speed, step);
    pull_down(entity, step);
    // Enough for a jump, and for running up the steepest slope.
    climb = std::max({climb, step.rules[entity.archetype].mobility.speeds.jump, speed + speed});
  }
  const Speed momentum = momentum_of(entity, step);
  if (can_walk || momentum > Speed{})
    earn(budget.ground, std::max(speed, momentum), archetype.speed);
  earn(budget.up, climb, {});
  earn(budget.down, archetype.fall_speed, {});
}

}  // namespace riposte
