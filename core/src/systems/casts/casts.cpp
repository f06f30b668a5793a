#include "systems/casts/casts.hpp"

#include <algorithm>

#include "base/prefetch.hpp"
#include "rules/rewind.hpp"
#include "systems/ai/attack_orders.hpp"
#include "systems/anticheat/score.hpp"
#include "systems/casts/blockers.hpp"
#include "systems/casts/channels.hpp"
#include "systems/casts/kit.hpp"
#include "systems/movement/motion.hpp"
#include "systems/scripts/hooks.hpp"
#include "systems/statuses/statuses.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

CastId id_of(const Cast& cast) { return {cast.entity, cast.skill, cast.sequence}; }

EntityId unit_of(const Cast& cast) {
  const auto* unit = std::get_if<EntityId>(&cast.aim);
  return unit != nullptr ? *unit : EntityId::none;
}

void announce(const CastState& cast, const std::optional<Rewind>& rewind, const Step& step) {
  auto& started = std::get<CastStarted>(step.events.emplace_back(std::in_place_type<CastStarted>));
  prefetch_beyond(&started, 2);
  started.cast = cast.source.cast;
  started.aim = cast.aim;
  started.target = cast.target;
  started.pitch = cast.pitch;
  if (rewind) started.claimed = rewind->claimed;
  started.used = moment_before(step.now(), cast.lag);
}

void begin(CastState& cast, const Source& source, const Aimed& aimed, const Numbers& numbers,
           Step& step, std::int64_t lag = 0, const std::optional<Rewind>& rewind = {}) {
  cast.lag = lag;
  cast.under_way = true;
  cast.source = source;
  cast.source.began = step.now();
  cast.aim = aimed.pose;
  cast.target = aimed.target;
  cast.pitch = aimed.pitch;
  cast.touches.clear();
  const bool has_record = step.scripts != nullptr || step.rules.has_channels;
  step.rules[cast.skill()].schedule(numbers,
                                    has_record ? open_record(cast, numbers, step) : step.now(),
                                    step.rounding(), cast.timing);
  announce(cast, rewind, step);
  if (step.wants(Hook::on_cast)) notify_of_cast(Hook::on_cast, cast, step);
}

/// An attack that takes longer than its cooldown repeats at the rate of its own length, whose
/// rounding must not add up either. `owed` is from the attack that has just ended, if one has.
void carry_rounding(CastState& cast, SkillSlot& known, std::int32_t owed, const Numbers& numbers,
                    const Step& step) {
  const Skill& skill = step.game[cast.skill()];
  Timing& timing = cast.timing;
  if (timing.ends <= std::max(timing.recovers, known.recharges) || skill.strikes.empty()) return;
  const Tick shift = take_period({{}, numbers.period(skill.recovery).excess}, owed) +
                     take_period({{}, numbers.period(skill.strikes.back().windup).excess}, owed);
  timing.ends = std::max(timing.ends + shift, timing.recovers);
  known.owed = owed;
}

/// What starting a cast does to its caster's stance and orders.
void take_stance(const Entity& entity, const BarSlot& slot, const Aimed& aimed, const Step& step) {
  const Skill& skill = step.game[slot.skill];
  Entities& entities = step.entities;
  entities.lists.casting.insert(entity);
  if (step.rules[slot.skill].poses_hitboxes) entities.lists.posing.insert(entity);
  if (skill.footing != Footing::free) entities.lists.moving.insert(entity);
  if (skill.footing == Footing::still) entities.heading[entity] = {};
  Pose& pose = entities.pose[entity];
  if (!skill.facing)
    pose.yaw = skill.two_point ? bearing_or(pose.yaw, pose.at, aimed.pose.at) : aimed.pose.yaw;
  if (skill.attack && aimed.target != EntityId::none && !entity.npc &&
      aimed.target != entities.attack_order[entity].target) {
    give_up(entity, step);
    order_attack(entity, {aimed.target, slot.original}, step);
  }
}

std::optional<Blocker> start(const Cast& cast, const Entity& entity, Step& step) {
  if (!entity.alive()) return {{Refusal::dead}};
  const BarSlot slot = find_on_bar(entity, cast.skill, step.entities);
  if (slot.rank == 0) return {{Refusal::unknown_skill}};
  const Skill& skill = step.game[slot.skill];
  Numbers numbers = cast_numbers(entity, skill, slot.rank, step.entities);
  numbers.subjects.target = unit_of(cast);
  const bool again = step.rules.has_channels && takes_new_aim(entity, slot.skill, step);
  if (const auto blocker = again ? std::nullopt : find_blocker(entity, slot.skill, numbers, step))
    return blocker;
  const std::int64_t lag = cast.rewind ? grant_lag(*cast.rewind, skill, step.now(), step.game) : 0;
  const auto aimed = take_aim(cast, entity, slot.skill, numbers, lag, step);
  if (!aimed) return {{aimed.error()}};

  Caster& caster = step.entities.casters.edit(entity);
  CastState& started = caster.cast;
  take_stance(entity, slot, *aimed, step);
  if (again) {
    started.source.cast.sequence = cast.sequence;
    started.lag = lag;
    aim_again(entity, *aimed, numbers, step);
    announce(started, cast.rewind, step);
    return std::nullopt;
  }
  const bool carries = skill.attack && step.rounding() == Rounding::carried;
  const std::int32_t owed =
      carries && started.timing.ends == step.now() ? slot_for(caster, slot.skill).owed : 0;
  started.owed = started ? started.timing.ends : Tick{};
  pay(entity, slot.skill, numbers, step.now(), step.rounding(), step.entities);
  begin(started, {{entity.id, slot.skill, cast.sequence}, entity.team, slot.rank}, *aimed, numbers,
        step, lag, cast.rewind);
  if (carries) carry_rounding(started, slot_for(caster, slot.skill), owed, numbers, step);
  if (reacts_to(entity, Occasion::cast, step))
    react(entity, Occasion::cast, started.source, aimed->pose, aimed->target, step);
  return std::nullopt;
}

/// An attack that has to wait still turns its caster from the unit that it was attacking.
void change_target(const Cast& cast, const Entity& entity, const Step& step) {
  const AttackOrder order = step.entities.attack_order[entity];
  const Entity* unit = step.living(unit_of(cast));
  if (order.target == EntityId::none || unit == nullptr || unit->id == order.target || entity.npc ||
      !step.corrections.has(Correction::attacks_change_target))
    return;
  const BarSlot slot = find_on_bar(entity, cast.skill, step.entities);
  const Skill& skill = step.game[slot.skill];
  if (!skill.attack || !can_affect(skill, entity, *unit, step.state) ||
      hidden_from(entity, *unit, step))
    return;
  give_up(entity, step);
  order_attack(entity, {unit->id, slot.original}, step);
}

/// Only a client's cast, which has a rewind, can be an offence.
void blame(const Cast& cast, const Blocker& blocker, const Entity& entity, Step& step) {
  if (!cast.rewind) return;
  if (blocker.reason == Refusal::cooldown && blocker.until) {
    const auto early = static_cast<double>((*blocker.until - step.now()).count);
    record_offence(entity, Offence::cooldown, early * 1000 / step.game.tick_rate, step);
  }
  const auto* point = std::get_if<Position>(&cast.aim);
  if (blocker.reason != Refusal::out_of_range || point == nullptr) return;
  // One who was pushed or stopped unawares can be a little out, but not by half its range and more.
  const BarSlot slot = find_on_bar(entity, cast.skill, step.entities);
  const Skill& skill = step.game[slot.skill];
  const double range = real(cast_numbers(entity, skill, slot.rank, step.entities)(skill.range));
  const double excess = range_to({.at = *point}, step.pose(entity).at) - range;
  if (excess > (range / 2) + real(5_m) &&
      step.entities.details[entity].displaced + Tick(step.game.tick_rate) < step.now())
    record_offence(entity, Offence::reach, excess, step);
}

/// A client's numbers must be in range before they wait in the world's state.
void queue(Cast cast, Tick expires, const Entity& entity, Step& step) {
  if (const auto* point = std::get_if<Position>(&cast.aim); point != nullptr && !in_world(*point)) {
    step.events.emplace_back(CastRefused{id_of(cast), Refusal::out_of_world});
    return;
  }
  if (auto* yaw = std::get_if<Angle>(&cast.aim)) *yaw = normalized(*yaw);
  cast.pitch = std::clamp(cast.pitch, -90_deg, 90_deg);
  if (cast.yaw) cast.yaw = normalized(*cast.yaw);
  if (cast.rewind)
    cast.rewind->claimed.tick = std::clamp(cast.rewind->claimed.tick, Tick{}, expires);
  drop_queued(entity, Refusal::replaced, step);
  step.entities.details.edit(entity).queued.edit() = {cast, expires, step.now()};
  step.lists().queued.insert(entity);
  step.lists().with_orders.insert(entity);
}

std::optional<QueuedCast> take_queued(const Entity& entity, const Step& step) {
  if (!step.lists().queued.contains(entity)) return std::nullopt;
  step.lists().queued.erase(entity);
  return std::exchange(step.entities.details.edit(entity).queued.edit(), std::nullopt);
}

bool overrides_control(const Cast& cast, const Entity& entity, const Step& step) {
  const BarSlot slot = find_on_bar(entity, cast.skill, step.entities);
  return slot.rank == 0 || (entity.traits & compelling & ~step.game[slot.skill].usable_while) == 0;
}

void start_or_queue(const Cast& cast, Tick expires, const Entity& entity, Step& step) {
  const auto blocker = entity.compelled() && !overrides_control(cast, entity, step)
                           ? Blocker{Refusal::controlled}
                           : start(cast, entity, step);
  if (!blocker) return;
  if (blocker->until) change_target(cast, entity, step);
  // A stagger that its client had not yet shown would have interrupted it, but for the lag.
  const bool overtaken = blocker->reason == Refusal::staggered && cast.rewind &&
                         cast.rewind->claimed.tick < step.entities.details[entity].staggered_at;
  if (blocker->until && *blocker->until <= expires && !overtaken) {
    queue(cast, expires, entity, step);
  } else {
    step.events.emplace_back(CastRefused{id_of(cast), blocker->reason});
    blame(cast, *blocker, entity, step);
  }
}

void start_queued(const Entity& entity, Step& step) {
  std::optional<QueuedCast> queued = take_queued(entity, step);
  if (!queued) return;
  // Any other refusal would tell how far a hidden unit has gone.
  const auto* aim = std::get_if<EntityId>(&queued->cast.aim);
  if (const Entity* unit = aim != nullptr ? step.living(*aim) : nullptr;
      unit != nullptr && is_out_of_sight(entity, *unit, step)) {
    step.events.emplace_back(CastRefused{id_of(queued->cast), Refusal::no_target});
    return;
  }
  // Its client's view has moved on while it waited.
  if (auto& rewind = queued->cast.rewind)
    rewind->claimed.tick =
        std::min(rewind->claimed.tick, step.now()) + (step.now() - queued->tried);
  start_or_queue(queued->cast, queued->expires, entity, step);
}

void handle_cast(const Cast& cast, Step& step) {
  const Entity* entity = step.entities.find(cast.entity);
  if (entity == nullptr) {
    step.events.emplace_back(CastRefused{id_of(cast), Refusal::unknown_entity});
    return;
  }
  start_queued(*entity, step);  // It came first.
  const double backtrack = cast.rewind ? backtrack_of(*cast.rewind, step.now(), step.game) : 0;
  if (backtrack > 0) record_offence(*entity, Offence::backtrack, backtrack, step);
  start_or_queue(cast, step.now() + step.game.ticks(step.game.queue_window), *entity, step);
}

/// A caster's state is several pointers deep.
void handle_casts(std::span<const Cast* const> casts, Step& step) {
  const Entities& entities = step.entities;
  const auto with_slot = [&](const auto& load) {
    return [&entities, load](const Cast* cast) {
      if (!entities.slots().empty()) load(entities.likely_slot(cast->entity));
    };
  };
  run_pipeline<3>(
      casts, [](const Cast* cast) { prefetch(cast); },
      [&](const Cast* cast) { entities.prefetch_slot(cast->entity); }, with_slot([&](Slot slot) {
        prefetch_line(&entities[slot]);
        prefetch_line(&entities.pose[slot]);
        entities.casters.prefetch_index(slot);
      }),
      with_slot([&](Slot slot) { entities.casters.prefetch(slot); }), with_slot([&](Slot slot) {
        prefetch(entities.casters[slot].skills);
        prefetch(entities.casters[slot].cast.timing.windows);
      }),
      [&](const Cast* cast) { handle_cast(*cast, step); });
}

/// A cast that is cut short opens no combo.
void cut_short(const Entity& entity, CastState& cast, Step& step) {
  step.events.emplace_back(CastInterrupted{cast.source.cast});
  if (step.wants(Hook::on_interrupt)) notify_of_cast(Hook::on_interrupt, cast, step);
  cast.source.cast.caster = EntityId::none;
  cast.under_way = false;
  end_dash(entity, step);
}

}  // namespace

void start_casts(std::span<const Cast* const> casts, Step& step) {
  handle_casts(casts, step);
  for (const Slot slot : step.lists().with_orders) {
    start_queued(step.entities[slot], step);
    if (step.entities.attack_order[slot].target != EntityId::none &&
        !step.lists().queued.contains(slot))
      attack_target(step.entities[slot], step);
  }
  // Only now, so that no cast can see whether another came before it.
  for (const Slot slot : step.lists().unsettled) settle(step.entities[slot], step);
}

bool could_cast(const Entity& entity, const BarSlot& slot, EntityId target, const Step& step) {
  if (slot.rank == 0) return false;
  Numbers numbers = cast_numbers(entity, step.game[slot.skill], slot.rank, step.entities);
  numbers.subjects.target = target;
  return !find_blocker(entity, slot.skill, numbers, step);
}

bool try_cast(const Cast& cast, Entity& entity, Step& step) { return !start(cast, entity, step); }

void start_triggered_cast(SkillId skill, Source source, Pose at, EntityId unit, Step& step) {
  source.cast = {source.cast.caster, skill};
  const bool too_deep = source.depth >= step.game.max_depth;
  constexpr std::size_t usual_strikes = 16;
  const std::size_t strikes = step.corrections.has(Correction::crowds_are_bounded)
                                  ? std::max(step.game[skill].strikes.size(), usual_strikes)
                                  : usual_strikes;
  if (too_deep || step.state.triggered_casts.size() * strikes >= max_in_play * usual_strikes) {
    step.events.emplace_back(
        LimitReached{source.cast, too_deep ? Refusal::too_deep : Refusal::world_full});
    return;
  }
  ++source.depth;
  const Aim aim = step.game[skill].aim;
  const Entity* caster = step.entities.find(source.cast.caster);
  const bool in_place = step.rules[skill].shoots_from_aim;
  if (caster != nullptr && !in_place && (aim == Aim::self || aim == Aim::direction)) {
    const Pose own = step.pose(*caster);
    at = {own.at, aim == Aim::self ? own.yaw : bearing_or(at.yaw, own.at, at.at)};
  }
  begin(step.state.triggered_casts.emplace_back(), source,
        {at, aim == Aim::unit || in_place ? unit : EntityId::none},
        step.numbers(source, caster).aimed_at(unit), step);
}

void end_finished_casts(Step& step) {
  static thread_local std::vector<Slot> slots;
  slots.clear();
  for (const Slot slot : step.lists().casting) slots.push_back(slot);
  const auto& casters = std::as_const(step.entities).casters;
  run_pipeline<6>(
      std::span(slots), [&](Slot slot) { casters.prefetch_index(slot); },
      [&](Slot slot) { casters.prefetch(slot); },
      [&](Slot slot) {
        const CastState& cast = casters[slot].cast;
        if (cast && step.now() < cast.timing.ends) return;
        if (cast) step.entities.casters.edit(slot).cast.under_way = false;
        step.lists().casting.erase(slot);
      });
}

bool cancel(const Entity& entity, Step& step) {
  const CastState* current = step.entities.cast_of(entity);
  if (current == nullptr || current->timing.recovers <= step.now()) return true;
  const Skill& skill = step.game[current->skill()];
  if (!skill.cancellable) return false;

  CastState& cast = step.entities.casters.edit(entity).cast;
  const Numbers numbers =
      cast_numbers(entity, skill, cast.source.rank, step.entities).aimed_at(cast.target);
  const bool struck = cast.has_struck(step.now());
  cut_short(entity, cast, step);
  if (!struck)
    refund(entity, step.now(), step.entities, step.entities.casters.edit(entity),
           step.entities.resources[entity]);
  // Cancelling is no way round a recovery: its own, or the one that it cut short.
  cast.timing.windows.clear();
  cast.timing.recovers = step.now();
  cast.timing.ends = struck ? step.now() + numbers(skill.recovery) : cast.owed;
  cast.under_way = step.now() < cast.timing.ends;
  return true;
}

void interrupt(const Entity& entity, Step& step) {
  if (step.entities.cast_of(entity) == nullptr) return;
  CastState& cast = step.entities.casters.edit(entity).cast;
  // A cast on its last tick has already done all that it will.
  const bool cancelled = cast.source.cast.caster == EntityId::none;
  if (step.now() + Tick{1} < cast.timing.ends && !cancelled) cut_short(entity, cast, step);
  cast.under_way = false;
}

void break_off(const Entity& entity, Step& step) {
  cut_short(entity, step.entities.casters.edit(entity).cast, step);
}

void drop_queued(const Entity& entity, Refusal reason, Step& step) {
  if (const auto queued = take_queued(entity, step))
    step.events.emplace_back(CastRefused{id_of(queued->cast), reason});
}

}  // namespace riposte
