#include "combat/blows.hpp"

#include <algorithm>
#include <tuple>

#include "combat/casts.hpp"
#include "combat/life.hpp"
#include "common/match.hpp"
#include "geometry/plane.hpp"

namespace riposte {
namespace {

const Strike& strike_of(const Blow& blow, const Game& game) {
  return game[blow.cast.skill].strikes[blow.strike];
}

Health weight_of(const Strike& strike) {
  Health heaviest;
  for (const Effect& effect : strike.effects) {
    if (const auto* damage = std::get_if<Damage>(&effect))
      heaviest = std::max(heaviest, damage->amount);
  }
  return heaviest;
}

void sort_blows(std::span<Blow> blows, Step& step) {
  const std::uint64_t lot = step.state.random.next();
  const auto rank = [&](const Blow& blow) {
    const Vec way = offset(blow.from, step.entities()[blow.victim].pose.at);
    // No two casters draw the same lot, so the order is total.
    return std::tuple(-weight_of(strike_of(blow, step.game)), dot(way, way),
                      scramble(lot ^ static_cast<std::uint64_t>(blow.cast.caster)), blow.strike,
                      blow.hurtbox);
  };
  std::ranges::sort(blows, [&](const Blow& a, const Blow& b) {
    return a.victim != b.victim ? a.victim < b.victim : rank(a) < rank(b);
  });
}

void apply(const Blow& blow, Step& step) {
  Entity& victim = step.entities()[blow.victim];
  Hit hit{.cast = blow.cast, .victim = victim.id, .hurtbox = blow.hurtbox, .health = victim.health};
  if (!victim.alive() || victim.guarding(step.now())) {
    hit.outcome = victim.alive() ? Outcome::guarded : Outcome::already_dead;
    step.events.emplace_back(hit);
    return;
  }

  Tick stagger;
  for (const Effect& effect : strike_of(blow, step.game).effects) {
    match(
        effect, [&](Damage damage) { victim.health -= std::min(damage.amount, victim.health); },
        [&](Stagger hurt) { stagger = std::max(stagger, step.game.ticks(hurt.duration)); });
  }
  hit.damage = hit.health - victim.health;
  hit.health = victim.health;
  step.events.emplace_back(hit);

  if (!victim.alive()) {
    die(victim, blow.cast, step);
  } else if (stagger > Tick{}) {
    // This tick is over, so the stagger starts with the next.
    victim.staggered_until = std::max(victim.staggered_until, step.now() + Tick{1} + stagger);
    interrupt(victim, step);
  }
}

}  // namespace

void apply_blows(std::span<Blow> blows, Step& step) {
  sort_blows(blows, step);
  for (const Blow& blow : blows) apply(blow, step);
}

}  // namespace riposte
