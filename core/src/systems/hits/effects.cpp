#include "systems/hits/effects.hpp"

#include "systems/ai/attack_orders.hpp"
#include "systems/casts/casts.hpp"
#include "systems/casts/kit.hpp"
#include "systems/hits/damage.hpp"
#include "systems/spawns/life.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte {
namespace {

/// A recoil's scale gives these their size, in health and in milliseconds.
const Effect& unit_heal() {
  static const Effect effect{{Heal{1_hp}}};
  return effect;
}
const Effect& unit_stagger() {
  static const Effect effect{{Stagger{Duration(1)}}};
  return effect;
}

class Impact {
 public:
  Impact(const PendingHit& pending, HitCollector& collector)
      : pending_(pending),
        step_(collector.step),
        recoils_(collector.memory.hits),
        procs_(collector.memory.procs),
        victim_(step_.entities()[pending.victim]),
        numbers_(step_.numbers(pending.source)),
        hit_{.cast = pending.source.cast,
             .victim = victim_.id,
             .hurtbox = pending.hurtbox,
             .status = pending.status} {
    numbers_.target = victim_.attributes;
  }

  void run() {
    // The hit comes before the events that it causes.
    const std::size_t place = step_.events.size();
    step_.events.emplace_back(hit_);
    hit_.outcome = outcome();
    if (hit_.outcome == Outcome::parried) stagger_caster();
    if (hit_.outcome == Outcome::landed) land();
    hit_.health = victim_.health;
    step_.events[place] = hit_;
  }

 private:
  [[nodiscard]] EntityId caster() const { return pending_.source.cast.caster; }
  [[nodiscard]] bool hostile() const {
    return caster() != EntityId::none && !allied(caster(), pending_.source.team, victim_);
  }
  [[nodiscard]] bool invulnerable() const {
    return pending_.seen.invulnerability && victim_.has(Trait::invulnerable);
  }
  [[nodiscard]] Pose at_victim() const { return facing_away(victim_.pose, pending_.from); }

  [[nodiscard]] Outcome outcome() const {
    if (!victim_.alive()) return Outcome::already_dead;
    if (!hostile() || pending_.kind == HitKind::recoil) return Outcome::landed;
    if (invulnerable()) return Outcome::immune;
    const std::optional<GuardRules>& guard = step_.game[victim_.archetype].guard;
    if (!guard || !pending_.guardable || !pending_.seen.guard || !victim_.guarding(step_.now()))
      return Outcome::landed;
    if (!within_arc(at_victim().yaw + half_turn, victim_.pose.yaw, guard->arc))
      return Outcome::landed;
    const bool in_time =
        victim_.parry_began && step_.now() < *victim_.parry_began + step_.game.ticks(guard->parry);
    return in_time ? Outcome::parried : Outcome::guarded;
  }

  void recoil(std::span<const Effect> effects, double scale, const Source& source) {
    const Entity* entity = step_.state.entities.find(caster());
    if (entity == nullptr) return;
    recoils_.push_back({step_.state.entities.slot_of(*entity), 0, source, effects, HitKind::recoil,
                        false, victim_.pose.at, scale});
  }

  void stagger_caster() {
    const Duration time = step_.game[victim_.archetype].guard.value_or(GuardRules{}).parry_stagger;
    if (pending_.kind != HitKind::close || time == Duration{}) return;
    recoil({&unit_stagger(), 1}, static_cast<double>(time.count()),
           {{victim_.id, no_skill}, victim_.team});
  }

  void land() {
    for (const Effect& effect : pending_.effects) {
      if (effect.on_caster && pending_.kind != HitKind::recoil) {
        recoil({&effect, 1}, 1, pending_.source);
      } else if (step_.state.random.chance(numbers_(effect.chance))) {
        for (const Action& action : effect.actions) {
          // A skill still starts at a victim that this hit has killed.
          if (victim_.alive() || std::holds_alternative<StartSkill>(action))
            std::visit([this](const auto& kind) { take(kind); }, action);
        }
      }
    }
    if (hostile()) {
      note_attacker(victim_, caster(), step_);
      provoke(victim_, caster(), step_);
    }
    const bool struck = pending_.kind != HitKind::pulse && pending_.kind != HitKind::recoil &&
                        hit_.damage + hit_.absorbed > Health{};
    if (struck) react_to(Occasion::hit);
    if (victim_.alive()) return;
    react_to(Occasion::kill);
    die(victim_, pending_.source.cast, step_);
  }

  /// The caster's reaction waits for the round's end, so that it cannot matter whose pending hit
  /// came first.
  void react_to(Occasion occasion) {
    if (caster() == victim_.id) return;
    const Entity* attacker = step_.state.entities.find(caster());
    if (attacker == nullptr) return;
    procs_.push_back({step_.state.entities.slot_of(*attacker), occasion, pending_.source,
                      victim_.pose, pending_.from, victim_.id});
    if (occasion != Occasion::hit || victim_.statuses.empty()) return;
    react(victim_, Occasion::hurt, pending_.source,
          {attacker->pose.at, at_victim().yaw + half_turn}, caster(), step_);
  }

  [[nodiscard]] bool steadfast() const {
    return victim_.has(Trait::unstoppable) ||
           (victim_.casting && !step_.game[victim_.casting.skill()].interruptible);
  }

  void stagger(Tick time) {
    victim_.staggered_at = step_.now();
    // This tick is over, so the stagger starts with the next.
    victim_.staggered_until = std::max(victim_.staggered_until, step_.now() + Tick{1} + time);
    if (victim_.forced_move.own) victim_.forced_move = {};
    interrupt(victim_, step_);
  }

  void take(const Damage& damage) {
    if (invulnerable()) return;
    const bool strikes = pending_.kind == HitKind::close || pending_.kind == HitKind::distant;
    const double multiplier =
        strikes ? step_.game[victim_.archetype].colliders[pending_.hurtbox].multiplier : 1;
    const bool critical =
        damage.can_be_critical &&
        step_.state.random.chance(numbers_.caster[index_of(AttributeId::critical_chance)]);
    Health amount = work_out_damage(
        {caster(), victim_.id, pending_.source.cast.skill, damage.type, numbers_.caster,
         numbers_.target, critical,
         std::max(numbers_.exactly(damage.amount), 0.0) * pending_.scale * multiplier},
        step_.game);
    const Health absorbed = victim_.statuses.empty() ? Health{} : absorb(victim_, amount, step_);
    amount = std::min(amount - absorbed, victim_.health);
    victim_.health -= amount;
    hit_.damage += amount;
    hit_.absorbed += absorbed;
    hit_.critical |= critical;
    const double drained = numbers_(damage.drain) * static_cast<double>(amount.count);
    if (drained > 0 && pending_.kind != HitKind::recoil)
      recoil({&unit_heal(), 1}, drained, pending_.source);
  }

  void take(const Heal& heal) {
    const double amount =
        numbers_.exactly(heal.amount) * pending_.scale * victim_[AttributeId::healing_taken];
    const Health healed(rounded(amount, (victim_.full_health() - victim_.health).count));
    victim_.health += healed;
    hit_.healing += healed;
  }

  void take(const Stagger& hurt) {
    Numbers stretched = numbers_;
    if (pending_.kind == HitKind::recoil) stretched.pace = 1 / pending_.scale;
    if (const Tick time = stretched(hurt.duration); time > Tick{} && !steadfast()) stagger(time);
  }

  void take(Interrupt /*action*/) {
    if (!steadfast()) interrupt(victim_, step_);
  }

  /// A status's pulse comes from its holder's own place, which gives a push no direction.
  [[nodiscard]] Position push_origin() const {
    const bool from_caster =
        pending_.status && step_.corrections.has(Correction::pulse_pushes_from_caster);
    const Entity* pusher = from_caster ? step_.state.entities.find(caster()) : nullptr;
    return pusher != nullptr ? pusher->pose.at : pending_.from;
  }

  void take(const Push& push) {
    if (steadfast()) return;
    double distance = real(numbers_(push.distance));
    Vec way = rotation(facing_away(victim_.pose, push_origin()).yaw).forward();
    if (push.pull) {
      // A hook draws its victim to the caster, and an area to its own origin.
      const Entity* puller = pending_.center ? nullptr : step_.state.entities.find(caster());
      const Position goal =
          puller != nullptr ? puller->pose.at : pending_.center.value_or(pending_.from);
      const double room =
          puller != nullptr ? step_.hull(*puller).radius + step_.hull(victim_).radius : 0;
      way = rotation(bearing(victim_.pose.at, goal)).forward();
      distance = std::clamp(length(offset(victim_.pose.at, goal)) - room, 0.0, distance);
    }
    const Tick time = std::max(numbers_(push.duration), Tick{1});
    stagger(time);
    victim_.forced_move = {shifted(victim_.pose.at, way * distance), time};
  }

  void take(const AddStatus& add) {
    const auto& duration = add.duration ? add.duration : step_.game[add.status].duration;
    add_status(victim_, add.status, pending_.source,
               duration ? std::optional(numbers_(*duration)) : std::nullopt, numbers_, step_);
  }

  void take(RemoveStatus remove) {
    end_statuses(victim_, step_,
                 [&](const StatusInstance& held) { return held.status == remove.status; });
  }

  void take(const Gain& more) { gain(victim_, more.resource, numbers_(more.amount), step_.game); }
  void take(StartSkill start) {
    start_triggered_cast(start.skill, pending_.source,
                         victim_.id == caster() ? victim_.pose : at_victim(), victim_.id, step_);
  }

  const PendingHit& pending_;
  Step& step_;
  std::vector<PendingHit>& recoils_;
  std::vector<Proc>& procs_;
  Entity& victim_;
  Numbers numbers_;
  Hit hit_;
};

}  // namespace

void apply_hit(const PendingHit& pending, HitCollector& collector) {
  Impact(pending, collector).run();
}

}  // namespace riposte
