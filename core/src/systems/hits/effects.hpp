// What one hit does to its victim.
#pragma once

#include <span>

#include "systems/hits/pending_hits.hpp"
#include "systems/step.hpp"

namespace riposte {

/// A damage, with its formulas worked out.
struct DamageNumbers {
  const Damage* damage = nullptr;
  double amount = 0;
  double drain = 0;
};

/// Most strikes do nothing but one damage, which is the same for every victim until it is
/// resisted. For any other effects, it has no `damage`.
DamageNumbers sole_damage(std::span<const Effect> effects, const Numbers& numbers);

/// Who is behind a cause, as of one round.
struct Striker {
  const Entity* entity = nullptr;  ///< Null if there is none, or it has left.
  std::span<const double> attributes;
  // Every damage reads these two, which spares it a visit to the attributes.
  double critical_chance = 0;
  double damage_dealt = 0;
  DamageNumbers sole_damage;
  EntityId credited{};  ///< With its kills and assists.
};

/// A hit or a kill, to which its doer's statuses react when the round is over.
struct Proc {
  std::uint32_t cause = 0;
  Slot victim = 0;
  Slot doer = 0;
  Occasion occasion{};
};

/// What a round's hits leave to be done.
struct Aftermath {
  PendingHits& recoils;  ///< For the next round.
  SimdBuffer<Proc>& procs;
};

/// At the victim, facing away from where a hit came from.
inline Pose facing_away(Pose victim, Position from) {
  return {victim.at, bearing_or(victim.yaw + half_turn, from, victim.at)};
}

/// For a hit's formulas.
inline Numbers hit_numbers(const HitCause& cause, const Striker& striker, const Entity& victim,
                           const Step& step) {
  return {
      step.game,
      cause.source.rank,
      striker.attributes,
      step.entities.attributes[victim],
      1,
      {step.entities.evaluator, cause.source.cast.caster, victim.id, cause.source.record, &cause}};
}

/// Reports one `Hit`, and then the events that it causes.
void apply_hit(PendingHit pending, const HitCause& cause, const Striker& striker,
               Aftermath aftermath, Step& step);

}  // namespace riposte
