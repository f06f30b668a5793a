#include "systems/scripts/hit_hooks.hpp"

namespace riposte {
namespace {

double as_number(Health amount) { return static_cast<double>(amount.count); }

}  // namespace

Decision HitHooks::before_strike(Decision decision) const {
  Occurrence occurrence = about(Hook::before_hit, cause, victim, cause.source.cast.caster, step);
  occurrence.event.decision = decision;
  step.scripts->consult(occurrence, hostile ? caster : nullptr, step);
  if (hostile && step.wants(Hook::before_struck)) {
    occurrence.hook = Hook::before_struck;
    occurrence.event.self = victim.id;
    step.scripts->consult(occurrence, &victim, step);
  }
  return occurrence.event.decision;
}

void HitHooks::after_strike(const Hit& hit) const {
  const bool landed = hit.outcome == Outcome::landed;
  const Hook hook = landed ? Hook::on_hit : Hook::on_miss;
  const bool helps = landed && !hostile && step.wants(Hook::on_help);
  if (hit.outcome == Outcome::already_dead || (!step.wants(hook) && !helps)) return;
  Occurrence occurrence = about(hook, cause, victim, cause.source.cast.caster, step);
  occurrence.event.absorbed = hit.absorbed;
  occurrence.event.decision = {as_number(hit.damage), hit.critical, hit.outcome};
  occurrence.event.decision.healing = as_number(hit.healing);
  step.scripts->notify(occurrence, hostile ? caster : nullptr, step);
  occurrence.hook = Hook::on_help;
  if (helps) step.scripts->notify(occurrence, caster, step);
}

Health HitHooks::before_hurt(Health amount, const Harm& harm) const {
  Occurrence occurrence = about(Hook::before_hurt, cause, victim, victim.id, step);
  occurrence.event.damage_type = harm.type;
  occurrence.event.raw_damage = harm.raw;
  occurrence.event.decision = {as_number(amount), harm.critical};
  step.scripts->consult(occurrence, &victim, step);
  return Health(rounded(occurrence.event.decision.damage, max_health.count));
}

void HitHooks::after_hurt(Health amount, Health absorbed, const Harm& harm) const {
  Occurrence occurrence = about(Hook::on_hurt, cause, victim, victim.id, step);
  occurrence.event.damage_type = harm.type;
  occurrence.event.raw_damage = harm.raw;
  occurrence.event.absorbed = absorbed;
  occurrence.event.decision = {as_number(amount), harm.critical};
  step.scripts->notify(occurrence, &victim, step);
}

double HitHooks::before_heal(double amount) const {
  Occurrence occurrence = about(Hook::before_heal, cause, victim, victim.id, step);
  occurrence.event.decision.healing = amount;
  step.scripts->consult(occurrence, &victim, step);
  return occurrence.event.decision.healing;
}

Decision HitHooks::before_death(EntityId killer) const {
  Occurrence occurrence = about(Hook::before_death, cause, victim, victim.id, step);
  occurrence.event.decision.killer = killer;
  step.scripts->consult(occurrence, &victim, step);
  return occurrence.event.decision;
}

void HitHooks::after_death(EntityId killer, std::vector<EntityId> assists) const {
  Occurrence occurrence = about(Hook::on_death, cause, victim, victim.id, step);
  occurrence.event.decision.killer = killer;
  occurrence.event.units = std::move(assists);
  step.scripts->notify(occurrence, &victim, step);
  occurrence.hook = Hook::on_kill;
  occurrence.event.self = killer;
  if (killer != victim.id) step.scripts->notify(occurrence, step.entities.find(killer), step);
}

}  // namespace riposte
