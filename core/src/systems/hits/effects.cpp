#include "systems/hits/effects.hpp"

#include "systems/ai/attack_orders.hpp"
#include "systems/casts/casts.hpp"
#include "systems/casts/kit.hpp"
#include "systems/hits/damage.hpp"
#include "systems/movement/leaps.hpp"
#include "systems/movement/motion.hpp"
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

DamageNumbers work_out(const Damage& damage, const Numbers& numbers) {
  return {&damage, numbers.exactly(damage.amount), numbers(damage.drain)};
}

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
        numbers_{step.game, cause_.source.rank, striker.attributes,
                 step.entities.attributes[victim_]},
        event_(step.events.size()) {}

  void run() {
    Hit& begun = std::get<Hit>(step_.events.emplace_back(std::in_place_type<Hit>));
    prefetch_beyond(&begun, 2);
    begun.cast = cause_.source.cast;
    begun.victim = victim_.id;
    begun.hurtbox = pending_.hurtbox.index();
    begun.status = cause_.status;
    if (cause_.impact) begun.impact = cause_.impact;
    const Outcome result = begun.outcome = outcome();
    if (result == Outcome::parried) stagger_caster();
    if (result == Outcome::landed) land();
    hit().health = victim_.health;
  }

 private:
  /// A later event can move it.
  Hit& hit() { return std::get<Hit>(step_.events[event_]); }
  [[nodiscard]] EntityId caster() const { return cause_.source.cast.caster; }
  [[nodiscard]] bool hostile() const {
    return caster() != EntityId::none && !allied(caster(), cause_.source.team, victim_);
  }
  /// Whether the attacker could see that defence, or did not need to.
  [[nodiscard]] bool counts(bool Profile::* defence) const {
    if (!cause_.defences_seen) return true;
    const HistoryFrame seen(step_.history.poses(), *cause_.defences_seen);
    return victim_.slot >= seen.slot_count() || seen.profile(victim_.slot).*defence;
  }
  [[nodiscard]] bool invulnerable() const {
    return victim_.has(Trait::invulnerable) && counts(&Profile::invulnerable);
  }
  [[nodiscard]] Pose victim_pose() const { return step_.pose(victim_); }
  [[nodiscard]] Pose at_victim() const { return facing_away(victim_pose(), cause_.from); }

  [[nodiscard]] Outcome outcome() const {
    if (!victim_.alive()) return Outcome::already_dead;
    if (!hostile() || cause_.kind == HitKind::recoil) return Outcome::landed;
    if (invulnerable()) return Outcome::immune;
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

  void take_effects() {
    for (const Effect& effect : cause_.effects) {
      if (effect.on_caster && cause_.kind != HitKind::recoil) {
        recoil({&effect, 1}, 1, cause_.source);
      } else if (step_.state.random.chance(numbers_(effect.chance))) {
        for (const Action& action : effect.actions) {
          // A skill still starts at a victim that this hit has killed.
          if (victim_.alive() || std::holds_alternative<StartSkill>(action))
            std::visit([this](const auto& kind) { take(kind); }, action);
        }
      }
    }
  }

  void land() {
    if (striker_.sole_damage.damage != nullptr) {
      deal(striker_.sole_damage);
    } else {
      take_effects();
    }
    if (hostile()) {
      step_.state.assists.note(victim_.slot, caster());
      if (victim_.npc && caster_ != nullptr) provoke(victim_, *caster_, step_);
    }
    const bool struck = cause_.kind != HitKind::pulse && cause_.kind != HitKind::recoil && hurt_;
    if (struck) react_to(Occasion::hit);
    if (victim_.alive()) return;
    react_to(Occasion::kill);
    die(victim_, cause_.source.cast, step_);
  }

  /// The caster's reaction waits for the round's end, so that it cannot matter whose hit came
  /// first.
  void react_to(Occasion occasion) {
    if (caster_ == nullptr || caster_ == &victim_) return;
    if (step_.rules.any_status.heeds(occasion))
      aftermath_.procs.push_back({pending_.cause, victim_.slot, occasion});
    if (occasion != Occasion::hit || !reacts_to(victim_, Occasion::hurt, step_)) return;
    react(victim_, Occasion::hurt, cause_.source,
          {step_.pose(*caster_).at, at_victim().yaw + half_turn}, caster(), step_);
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

  void take(const Damage& damage) { deal(work_out(damage, numbers_)); }

  [[gnu::always_inline]] void deal(const DamageNumbers& numbers) {
    if (invulnerable()) return;
    const Damage& damage = *numbers.damage;
    const bool strikes = cause_.kind == HitKind::close || cause_.kind == HitKind::distant;
    const double multiplier =
        strikes ? step_.rules.collider(victim_.archetype, pending_.hurtbox.index()).multiplier : 1;
    const bool critical =
        damage.can_be_critical && step_.state.random.chance(striker_.critical_chance);
    const double raw = std::max(numbers.amount, 0.0) * pending_.scale * multiplier;
    Health amount = usual_damage(raw * striker_.damage_dealt, damage.type, critical, numbers_);
    if (const auto& custom = step_.game.damage_function) {
      amount = std::clamp(custom({caster(), victim_.id, cause_.source.cast.skill, damage.type,
                                  numbers_.caster, numbers_.target, critical, raw, amount}),
                          Health{}, max_health);
    }
    const Health absorbed =
        has_statuses(victim_, step_) ? absorb(victim_, amount, step_) : Health{};
    amount = std::min(amount - absorbed, victim_.health);
    victim_.health -= amount;
    Hit& event = hit();
    event.damage += amount;
    event.absorbed += absorbed;
    event.critical |= critical;
    hurt_ |= amount + absorbed > Health{};
    const double drained = numbers.drain * static_cast<double>(amount.count);
    if (drained > 0 && cause_.kind != HitKind::recoil)
      recoil({&unit_heal(), 1}, drained, cause_.source);
  }

  void take(const Heal& heal) {
    const double amount = numbers_.exactly(heal.amount) * pending_.scale *
                          step_.entities.attribute(victim_, AttributeId::healing_taken);
    const Health healed(
        rounded(amount, (step_.entities.full_health(victim_) - victim_.health).count));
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
    Vec way = rotation(facing_away(victim_pose(), push_origin()).yaw).forward();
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
    stagger(time);
    const Position goal = shifted(victim_pose().at, way * distance);
    if (const Length height = numbers_(push.height);
        height > Length{} || step_.entities.details[victim_].forced_move.pull > 0) {
      start_leap(victim_, goal, height, time, step_);
    } else {
      force_move(victim_, {goal, time}, step_);
    }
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
  bool hurt_ = false;  ///< It has taken any health or shield.
};

}  // namespace

DamageNumbers sole_damage(std::span<const Effect> effects, const Numbers& numbers) {
  if (effects.size() != 1) return {};
  const Effect& effect = effects.front();
  const Damage* damage =
      effect.actions.size() == 1 ? std::get_if<Damage>(&effect.actions.front()) : nullptr;
  if (damage == nullptr || effect.on_caster || reads_target(effect.chance) ||
      reads_target(damage->amount) || reads_target(damage->drain) || numbers(effect.chance) < 1)
    return {};
  return work_out(*damage, numbers);
}

void apply_hit(PendingHit pending, const HitCause& cause, const Striker& striker,
               Aftermath aftermath, Step& step) {
  Impact(pending, cause, striker, aftermath, step).run();
}

}  // namespace riposte
