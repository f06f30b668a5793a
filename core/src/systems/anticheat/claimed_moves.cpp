#include "systems/anticheat/claimed_moves.hpp"

#include "rules/rewind.hpp"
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
  const MoveBudget& saved = step.entities.details[entity].move_budget;
  if (const double excess = length(offset(from, to)) - saved.ground; excess > 0)
    return {{Offence::speed, Refusal::too_fast, excess}};
  if (const double excess = rise > 0 ? rise - saved.up : -rise - saved.down; excess > 0)
    return {{Offence::climb, Refusal::too_fast, excess}};

  Hull hull = step.hull(entity);
  hull.radius *= body_share;
  hull.low = std::min(hull.low + real(step_height), hull.high);
  const Length knee(static_cast<std::int32_t>(hull.low));
  const Position chest = middle_of(step.entities.body(entity, {}));
  const auto cut_at = [&](Length height) {
    return step.terrain.cuts(raised(from, height), raised(to, height));
  };
  if (from != to && (cut_at(knee) || cut_at(chest.y) || !step.terrain.has_room(to, hull)))
    return {{Offence::wall, Refusal::blocked}};
  return std::nullopt;
}

/// For a round trip, a queue and a stall.
Tick time_to_hear(const Game& game) {
  return game.ticks(std::max(game.max_rewind, Duration(250)) + max_queueing + Duration(350));
}

}  // namespace

std::optional<Refusal> take_claimed_move(const ClaimMove& claim, Entity& entity, Step& step) {
  const Pose claimed = claim.pose;
  if (!step.terrain.in_bounds(claimed.at)) return Refusal::out_of_world;
  Details& details = step.entities.details.edit(entity);
  if (!entity.alive() || details.forced_move.left > Tick{} ||
      (claim.heard && *claim.heard < details.displaced))
    return std::nullopt;
  MoveBudget& saved = details.move_budget;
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
  return std::nullopt;
}

void earn_distance(const Entity& entity, bool can_walk, bool glided, const Step& step) {
  const Archetype& archetype = step.game[entity.archetype];
  const double burst = std::chrono::duration<double>(step.game.conduct.move_burst).count();
  const auto earn = [&](double& saved, Speed speed, Speed usual) {
    const double tick = (speed.count * allowance / step.game.tick_rate) + (speed.count > 0 ? 1 : 0);
    saved = std::min(saved + tick, std::max(std::max(speed, usual).count * burst, tick));
  };
  MoveBudget& budget = step.entities.details.edit(entity).move_budget;
  // What is left when the server moves it covers jitter, but cannot undo a long push.
  if (entity.placed == step.now() || glided) {
    const double kept = archetype.speed.count * std::min(burst, seconds_kept);
    budget.ground = entity.placed == step.now() ? kept : std::min(budget.ground, kept);
  }
  // A slow does not take away what was saved, since its client hears of it late.
  if (can_walk) earn(budget.ground, step.entities.speed[entity], archetype.speed);
  earn(budget.up, archetype.climb_speed, {});
  earn(budget.down, archetype.fall_speed, {});
}

}  // namespace riposte
