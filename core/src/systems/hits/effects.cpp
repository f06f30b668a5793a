#include "systems/hits/effects.hpp"

#include "systems/ai/npcs.hpp"
#include "systems/ai/threat.hpp"
#include "systems/casts/casts.hpp"
#include "systems/casts/kit.hpp"
#include "systems/hits/damage.hpp"
#include "systems/movement/motion.hpp"
#include "systems/movement/pushes.hpp"
#include "systems/scripts/hit_hooks.hpp"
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

/// A game with no scripts has code of its own, which never asks about them.
template <bool scripted>
class Impact {
 public:
  Impact(PendingHit pending, const HitCause& cause, const Striker& striker, Aftermath aftermath,
         Step& step)
      : pending_(pending),
        cause_(cause),
        striker_(striker),
        caster_(striker.entity),
        aftermath_(aftermath),
        step_(step),
        victim_(step.entities[pending.victim()]),
        numbers_(hit_numbers(cause, striker, victim_, step)),
        event_(step.events.size()),
        hostile_(caster() != EntityId::none &&
                 step.state.stance(caster(), cause.source.team, victim_) != Stance::friendly) {}

  void run() {
    Hit& begun = std::get<Hit>(step_.events.emplace_back(std::in_place_type<Hit>));
    prefetch_beyond(&begun, 2);
    begun.cast = cause_.source.cast;
    begun.victim = victim_.id;
    begun.hurtbox = pending_.hurtbox.index();
    begun.status = cause_.status;
    if (cause_.impact) begun.impact = cause_.impact;
    outcome_ = begun.outcome = outcome();
    if (scripted && cause_.strikes() && victim_.alive()) consult_scripts();
    if (outcome_ == Outcome::parried) stagger_caster();
    if (outcome_ == Outcome::landed || (outcome_ == Outcome::guarded &&
                                        std::ranges::any_of(cause_.effects, &Effect::if_guarded))) {
      if (!land()) return;
    }
    hit().health = victim_.health;
    if (scripted && cause_.strikes()) hooks().after_strike(hit());
  }

 private:
  [[nodiscard]] bool wants(Hook hook) const { return scripted && step_.wants(hook); }
  [[nodiscard]] HitHooks hooks() const { return {cause_, victim_, caster_, hostile_, step_}; }

  /// Of the damage of the effects that will be tried, before any critical hit or resistance.
  [[nodiscard]] double intended_damage() const {
    double sum = 0;
    for (const Effect& effect : cause_.effects) {
      if (effect.on_caster || !applies(effect)) continue;
      for (const Action& action : effect.actions) {
        if (const auto* damage = std::get_if<Damage>(&action))
          sum += raw(numbers_.exactly(damage->amount));
      }
    }
    return sum;
  }

  [[gnu::noinline]] void consult_scripts() {
    if (!wants(Hook::before_hit) && !wants(Hook::before_struck)) return;
    const double intended = intended_damage();
    const Decision decision = hooks().before_strike({.damage = intended, .outcome = outcome_});
    outcome_ = hit().outcome = decision.outcome;
    critical_ = decision.critical;
    if (intended > 0) {
      boost_ = decision.damage / intended;
    } else {
      added_ = decision.damage;
    }
  }

  /// A later event can move it.
  Hit& hit() { return std::get<Hit>(step_.events[event_]); }
  [[nodiscard]] EntityId caster() const { return cause_.source.cast.caster; }
  /// Whether the attacker could see that defence, or did not need to.
  [[nodiscard]] bool counts(bool Profile::* defence) const {
    if (step_.game.late_defence || !cause_.strikes()) return true;
    const HistoryFrame seen(step_.history.poses(), step_.now() - Tick(cause_.lag / parts_of_tick));
    return victim_.slot >= seen.slot_count() || seen.profile(victim_.slot).*defence;
  }
  [[nodiscard]] bool invulnerable() const {
    return victim_.has(Trait::invulnerable) && counts(&Profile::invulnerable);
  }
  [[nodiscard]] Pose victim_pose() const { return step_.pose(victim_); }
  [[nodiscard]] Pose at_victim() const { return facing_away(victim_pose(), cause_.from); }

  [[nodiscard]] Outcome outcome() const {
    if (!victim_.alive()) return Outcome::already_dead;
    if (!hostile_ || cause_.kind == HitKind::recoil) return Outcome::landed;
    if (invulnerable()) return Outcome::immune;
    if (victim_.has(Trait::evasion) && cause_.strikes() &&
        step_.game[cause_.source.cast.skill].attack &&
        step_.state.random.chance(evasion_of(victim_, step_)))
      return Outcome::evaded;
    if (!cause_.guardable || !step_.entities.guarding(victim_, step_.now()) ||
        !counts(&Profile::guarding))
      return Outcome::landed;
    const std::optional<GuardRules>& guard = step_.game[victim_.archetype].guard;
    if (!guard || !within_arc(at_victim().yaw + half_turn, victim_pose().yaw, guard->arc))
      return Outcome::landed;
    const std::optional<Tick> raised = step_.entities.details[victim_].parry_began;
    const bool in_time = raised && step_.now() < *raised + step_.game.ticks(guard->parry);
    return in_time ? Outcome::parried : Outcome::guarded;
  }

  void recoil(std::span<const Effect> effects, double scale, const Source& source) {
    if (caster_ == nullptr) return;
    aftermath_.recoils.add(
        {.source = source, .effects = effects, .kind = HitKind::recoil, .from = victim_pose().at},
        {caster_->slot, 0}, scale);
  }

  void stagger_caster() {
    const Duration time = step_.game[victim_.archetype].guard.value_or(GuardRules{}).parry_stagger;
    if (cause_.kind != HitKind::close || time == Duration{}) return;
    recoil({&unit_stagger(), 1}, static_cast<double>(time.count()),
           {{victim_.id, no_skill}, victim_.team});
  }

  /// A recoil's effect has passed this already, when it was the victim's turn.
  [[nodiscard]] bool applies(const Effect& effect) const {
    return cause_.kind == HitKind::recoil ||
           ((outcome_ == Outcome::guarded ? effect.if_guarded : effect.if_landed) &&
            numbers_.holds(effect.when));
  }

  /// Says whether any has taken place.
  [[gnu::noinline]] bool take_effects() {
    bool any = false;
    for (const Effect& effect : cause_.effects) {
      if (!applies(effect)) continue;
      if (effect.on_caster && cause_.kind != HitKind::recoil) {
        recoil({&effect, 1}, 1, cause_.source);
      } else if (step_.state.random.chance(numbers_(effect.chance))) {
        for (const Action& action : effect.actions) {
          // A skill still starts at a victim that this hit has killed.
          if (victim_.alive() || std::holds_alternative<StartSkill>(action))
            std::visit([this](const auto& kind) { this->take(kind); }, action);
        }
      } else {
        continue;
      }
      any = true;
    }
    return any;
  }

  /// Says whether it counts as a hit. If not, it has taken its event back.
  [[gnu::always_inline]] bool land() {
    if (scripted && added_ > 0) deal(Damage{}, added_, 0);
    if (const DamageNumbers& sole = striker_.sole_damage;
        sole.damage != nullptr && outcome_ == Outcome::landed) {
      deal(*sole.damage, raw(sole.amount), sole.drain);
    } else if (!take_effects() && !cause_.strikes() &&
               step_.corrections.has(Correction::idle_pulses_are_silent)) {
      step_.events.pop_back();
      return false;
    }
    if (hostile_) {
      step_.state.assists.note(victim_.slot, striker_.credited);
      if (victim_.npc && caster_ != nullptr)
        provoke(victim_, *caster_, hit().damage + hit().absorbed, step_);
    }
    if (hurt_) react_to_damage();
    if (!victim_.alive()) kill();
    return true;
  }

  void react_to_damage() {
    const bool by_another = caster_ != nullptr && caster_ != &victim_;
    const auto react_as_victim = [&](Occasion occasion) {
      if (!step_.rules.any_status.heeds(occasion) || !reacts_to(victim_, occasion, step_)) return;
      react(victim_, occasion, cause_.source,
            {step_.pose(by_another ? *caster_ : victim_).at, at_victim().yaw + half_turn}, caster(),
            step_, cause_.status.has_value());
    };
    if (by_another && cause_.strikes() && outcome_ == Outcome::landed) {
      add_proc(*caster_, Occasion::hit);
      react_as_victim(Occasion::hurt);
    }
    react_as_victim(Occasion::damage);
  }

  /// The doer's reaction waits for the round's end, so that it cannot matter whose hit came first.
  void add_proc(const Entity& doer, Occasion occasion) {
    if (step_.rules.any_status.heeds(occasion))
      aftermath_.procs.push_back({pending_.cause, victim_.slot, doer.slot, occasion});
  }

  [[gnu::noinline]] void kill() {
    EntityId killer = striker_.credited;
    if (step_.game.credit_last_enemy && !hostile_)
      killer = last_enemy_of(victim_, step_).value_or(killer);
    if (wants(Hook::before_death)) {
      const Decision decision = hooks().before_death(killer);
      victim_.health = Health(rounded(decision.health, step_.entities.full_health(victim_).count));
      if (victim_.alive()) return;
      killer = decision.killer;
    }
    const Entity* doer = killer == caster() ? caster_ : step_.entities.find(killer);
    if (doer != nullptr && doer != &victim_) add_proc(*doer, Occasion::kill);
    if (scripted) hooks().after_death(killer, assists_in(victim_, killer, step_));
    die(victim_, {killer, cause_.source.cast.skill}, step_);
  }

  [[nodiscard]] bool uninterruptible() const {
    const CastState* cast = step_.entities.cast_of(victim_);
    return victim_.has(Trait::unstoppable) ||
           (cast != nullptr && !step_.game[cast->skill()].interruptible);
  }

  void stagger(Tick time) {
    step_.entities.details.edit(victim_).staggered_at = step_.now();
    // This tick is over, so the stagger starts with the next.
    victim_.staggered_until = std::max(victim_.staggered_until, step_.now() + Tick{1} + time);
    step_.lists().moving.insert(victim_);
    end_dash(victim_, step_);
    interrupt(victim_, step_);
  }

  void take(const Damage& damage) {
    deal(damage, raw(numbers_.exactly(damage.amount)), numbers_(damage.drain));
  }

  /// With falloff and the hurtbox's multiplier.
  [[nodiscard]] double raw(double amount) const {
    const double multiplier =
        cause_.strikes()
            ? step_.rules.collider(victim_.archetype, pending_.hurtbox.index()).multiplier
            : 1;
    return std::max(amount, 0.0) * pending_.scale * multiplier * (scripted ? boost_ : 1);
  }

  [[nodiscard, gnu::always_inline]] Health whole(double amount,
                                                 std::int16_t Fractions::* left_over) const {
    return cause_.periodic && step_.corrections.has(Correction::amounts_do_not_drift)
               ? round_in_series(amount, step_.entities.fractions[victim_].*left_over)
               : Health(rounded(amount, max_health.count));
  }

  [[nodiscard]] bool is_critical(const Damage& damage) const {
    if (scripted && critical_) return *critical_;
    return damage.can_be_critical &&
           step_.state.random.chance(damage.critical_chance ? numbers_(*damage.critical_chance)
                                                            : striker_.critical_chance);
  }

  [[gnu::always_inline]] void deal(const Damage& damage, double raw, double drain) {
    if (invulnerable()) return;
    const bool critical = is_critical(damage);
    Health amount =
        whole(usual_damage(raw * striker_.damage_dealt, damage.type, critical, numbers_),
              &Fractions::damage);
    if (const auto& custom = step_.game.damage_function) {
      amount = std::clamp(custom({caster(), victim_.id, cause_.source.cast.skill, damage.type,
                                  numbers_.caster, numbers_.target, critical, raw, amount}),
                          Health{}, max_health);
    }
    if (wants(Hook::before_hurt))
      amount = hooks().before_hurt(amount, {raw, damage.type, critical});
    const Health absorbed =
        has_statuses(victim_, step_) ? absorb(victim_, amount, step_) : Health{};
    amount = std::min(amount - absorbed, victim_.health);
    victim_.health -= amount;
    Hit& event = hit();
    event.damage += amount;
    event.absorbed += absorbed;
    event.critical |= critical;
    hurt_ |= amount + absorbed > Health{};
    if (wants(Hook::on_hurt) && amount + absorbed > Health{})
      hooks().after_hurt(amount, absorbed, {raw, damage.type, critical});
    const double drained = drain * static_cast<double>(amount.count);
    if (drained > 0 && cause_.kind != HitKind::recoil)
      recoil({&unit_heal(), 1}, drained, cause_.source);
  }

  void take(const Heal& heal) {
    double amount = numbers_.exactly(heal.amount) * pending_.scale *
                    step_.entities.attribute(victim_, AttributeId::healing_taken);
    if (wants(Hook::before_heal)) amount = hooks().before_heal(amount);
    const Health healed = std::min(whole(amount, &Fractions::healing),
                                   step_.entities.full_health(victim_) - victim_.health);
    if (step_.rules.has_threat && caster_ != nullptr && healed > Health{})
      step_.entities.healings.push_back({victim_.id, caster_->id, healed});
    victim_.health += healed;
    hit().healing += healed;
  }

  void take(const Stagger& hurt) {
    Numbers stretched = numbers_;
    if (cause_.kind == HitKind::recoil) stretched.pace = 1 / pending_.scale;
    if (const Tick time = stretched(hurt.duration); time > Tick{} && !uninterruptible())
      stagger(time);
  }

  void take(Interrupt /*action*/) {
    if (!uninterruptible()) interrupt(victim_, step_);
  }

  /// A status's pulse comes from its holder's own place, which gives a push no direction.
  [[nodiscard]] Position push_origin() const {
    const bool from_caster =
        cause_.status && step_.corrections.has(Correction::pulse_pushes_from_caster);
    const Entity* pusher = from_caster ? caster_ : nullptr;
    return pusher != nullptr ? step_.pose(*pusher).at : cause_.from;
  }

  void take(const Push& push) {
    if (uninterruptible()) return;
    double distance = real(numbers_(push.distance));
    constexpr double many_turns = 1e9;
    const Angle yaw = push.yaw
                          ? normalized(Angle(static_cast<std::int32_t>(nearest_whole(
                                std::clamp(numbers_.exactly(*push.yaw), -many_turns, many_turns)))))
                          : facing_away(victim_pose(), push_origin()).yaw;
    Vec way = rotation(yaw).forward();
    if (push.pull) {
      // A hook draws its victim to the caster, and an area to its own origin.
      const Entity* puller = cause_.center ? nullptr : caster_;
      const Position goal =
          puller != nullptr ? step_.pose(*puller).at : cause_.center.value_or(cause_.from);
      const double room =
          puller != nullptr ? step_.hull(*puller).radius + step_.hull(victim_).radius : 0;
      way = rotation(bearing(victim_pose().at, goal)).forward();
      distance = std::clamp(length(offset(victim_pose().at, goal)) - room, 0.0, distance);
    }
    const Tick time = std::max(numbers_(push.duration), Tick{1});
    // A stagger would take its guard down.
    if (outcome_ != Outcome::guarded) stagger(time);
    start_push(
        victim_,
        {way * distance, numbers_(push.height), time, std::clamp(numbers_(push.bounce), 0.0, 1.0)},
        step_);
  }

  void take(const AddStatus& add) {
    const auto& duration = add.duration ? add.duration : step_.game[add.status].duration;
    add_status(victim_, add.status, cause_.source,
               duration ? std::optional(numbers_(*duration)) : std::nullopt, numbers_, step_);
  }

  void take(RemoveStatus remove) {
    end_statuses(victim_, step_,
                 [&](const StatusInstance& held) { return held.status == remove.status; });
  }

  void take(const Dispel& kinds) {
    dispel(victim_, kinds, numbers_, step_);
    if (!kinds.staggers || !victim_.staggered(step_.now() + Tick{1})) return;
    victim_.staggered_until = step_.now() + Tick{1};
    // One that has been thrown still has to come down.
    const ForcedMove& forced = step_.entities.details[victim_].forced_move;
    if (!forced.own && forced.pull == 0) force_move(victim_, {}, step_);
  }

  void take(const AddThreat& threat) {
    if (caster_ != nullptr && hostile_)
      add_threat(victim_, *caster_, numbers_(threat.amount), step_);
  }

  void take(const Gain& more) {
    gain(victim_, more.resource, numbers_(more.amount), step_.entities);
  }
  void take(StartSkill start) {
    start_triggered_cast(start.skill, cause_.source,
                         victim_.id == caster() ? victim_pose() : at_victim(), victim_.id, step_);
  }

  PendingHit pending_;
  const HitCause& cause_;
  const Striker& striker_;
  const Entity* caster_;
  Aftermath aftermath_;
  Step& step_;
  Entity& victim_;
  Numbers numbers_;
  std::size_t event_;  ///< Its place among the step's.
  bool hostile_;
  bool hurt_ = false;  ///< It has taken any health or shield.
  Outcome outcome_{};
  // What scripts have decided.
  std::optional<bool> critical_;
  double boost_ = 1;
  double added_ = 0;  ///< To a hit that had no damage.
};

}  // namespace

DamageNumbers sole_damage(std::span<const Effect> effects, const Numbers& numbers) {
  if (effects.size() != 1) return {};
  const Effect& effect = effects.front();
  const Damage* damage =
      effect.actions.size() == 1 ? std::get_if<Damage>(&effect.actions.front()) : nullptr;
  if (damage == nullptr || effect.on_caster || !effect.if_landed || effect.when ||
      reads_target(effect.chance) || reads_target(damage->amount) || reads_target(damage->drain) ||
      numbers(effect.chance) < 1)
    return {};
  return {damage, numbers.exactly(damage->amount), numbers(damage->drain)};
}

void apply_hit(PendingHit pending, const HitCause& cause, const Striker& striker,
               Aftermath aftermath, Step& step) {
  if (step.scripts != nullptr) [[unlikely]] {
    Impact<true>(pending, cause, striker, aftermath, step).run();
  } else {
    Impact<false>(pending, cause, striker, aftermath, step).run();
  }
}

}  // namespace riposte
