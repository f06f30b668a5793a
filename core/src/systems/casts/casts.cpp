#include "systems/casts/casts.hpp"

#include <algorithm>

#include "base/prefetch.hpp"
#include "rules/rewind.hpp"
#include "systems/ai/attack_orders.hpp"
#include "systems/anticheat/score.hpp"
#include "systems/casts/kit.hpp"
#include "systems/movement/motion.hpp"
#include "systems/statuses/statuses.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

/// Why a cast cannot start now, and when that will pass, if it is known.
struct Blocker {
  Refusal reason;
  std::optional<Tick> until;
};

CastId id_of(const Cast& cast) { return {cast.entity, cast.skill, cast.sequence}; }

bool follows_combo(const CastState& last, const Skill& skill, const Numbers& numbers, Tick now) {
  return skill.combo && last.source.cast.caster != EntityId::none &&
         std::ranges::find(skill.combo->after, last.skill()) != skill.combo->after.end() &&
         now <= last.timing.ends + numbers(skill.combo->window);
}

std::optional<Blocker> find_blocker(const Entity& entity, const Caster& caster,
                                    const SkillSlot& known, const Numbers& numbers,
                                    const Step& step) {
  const Skill& skill = step.game[known.skill];
  const SkillPlan& plan = step.rules[known.skill];
  const Tick now = step.now();
  if (entity.has(Trait::stun)) return {{Refusal::stunned}};
  if (entity.has(Trait::silence) && !skill.attack) return {{Refusal::silenced}};
  if (entity.has(Trait::root) && plan.dashes) return {{Refusal::rooted}};
  const bool combo = follows_combo(caster.cast, skill, numbers, now);
  if (skill.combo && !combo) return {{Refusal::no_combo}};

  const Timing& last = caster.cast.timing;
  const Tick free = combo ? last.recovers : last.ends;
  const std::array<std::pair<Refusal, Tick>, 4> waits{
      {{Refusal::staggered, entity.staggered_until},
       {Refusal::busy, caster.cast ? free : Tick{}},
       {Refusal::cooldown, charged_at(known, plan.recharge(numbers).charges, now)},
       {Refusal::global_cooldown, uses_global_cooldown(skill) ? caster.global_ready : Tick{}}}};
  for (const auto& [reason, until] : waits) {
    if (now < until)
      return {{reason, std::ranges::max(waits, {}, [](auto wait) { return wait.second; }).second}};
  }
  if (entity.guard_held) return {{Refusal::guarding}};
  if (!can_afford(entity, skill, numbers, step.entities)) return {{Refusal::no_resource}};
  return std::nullopt;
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
  step.rules[cast.skill()].schedule(numbers, step.now(), cast.timing);

  auto& started = std::get<CastStarted>(step.events.emplace_back(std::in_place_type<CastStarted>));
  prefetch_beyond(&started, 2);
  started.cast = source.cast;
  started.aim = aimed.pose;
  started.target = aimed.target;
  started.pitch = aimed.pitch;
  if (rewind) started.claimed = rewind->claimed;
  started.used = moment_before(step.now(), lag);
}

/// What starting a cast does to its caster's stance and orders.
void take_stance(const Entity& entity, SkillId id, const Aimed& aimed, const Step& step) {
  const Skill& skill = step.game[id];
  Entities& entities = step.entities;
  entities.lists.casting.insert(entity);
  if (step.rules[id].poses_hitboxes) entities.lists.posing.insert(entity);
  if (skill.footing != Footing::free) entities.lists.moving.insert(entity);
  if (skill.footing == Footing::still) entities.heading[entity] = {};
  if (!skill.facing) entities.pose[entity].yaw = aimed.pose.yaw;
  if (skill.attack && aimed.target != EntityId::none && !entity.npc &&
      aimed.target != entities.attack_order[entity].target) {
    give_up(entity, step);
    order_attack(entity, {aimed.target, id}, step);
  }
}

std::optional<Blocker> start(const Cast& cast, const Entity& entity, Step& step) {
  if (!entity.alive()) return {{Refusal::dead}};
  const Caster& caster = step.entities.casters[entity];
  const SkillSlot* known = find_skill(caster, cast.skill);
  if (known == nullptr || known->rank == 0) return {{Refusal::unknown_skill}};
  const Skill& skill = step.game[cast.skill];
  const Numbers numbers = cast_numbers(entity, skill, known->rank, step.entities);
  if (const auto blocker = find_blocker(entity, caster, *known, numbers, step)) return blocker;
  const std::int64_t lag = cast.rewind ? grant_lag(*cast.rewind, skill, step.now(), step.game) : 0;
  auto aimed = take_aim(cast.aim, entity, cast.skill, numbers, lag, step);
  if (!aimed) return {{aimed.error()}};
  if (skill.max_pitch > Angle{}) {
    const bool by_place = skill.aim == Aim::point || skill.aim == Aim::unit;
    aimed->pitch =
        std::clamp(by_place ? elevation(step.pose(entity).at, aimed->pose.at) : cast.pitch,
                   -skill.max_pitch, skill.max_pitch);
  }

  CastState& started = step.entities.casters.edit(entity).cast;
  started.owed = started ? started.timing.ends : Tick{};
  pay(entity, cast.skill, numbers, step.now(), step.entities);
  take_stance(entity, cast.skill, *aimed, step);
  begin(started, {id_of(cast), entity.team, numbers.rank}, *aimed, numbers, step, lag, cast.rewind);
  if (reacts_to(entity, Occasion::cast, step))
    react(entity, Occasion::cast, started.source, aimed->pose, aimed->target, step);
  return std::nullopt;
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
  const Skill& skill = step.game[cast.skill];
  const int rank = find_skill(step.entities.casters[entity], cast.skill)->rank;
  const double range = real(cast_numbers(entity, skill, rank, step.entities)(skill.range));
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

void start_or_queue(const Cast& cast, Tick expires, const Entity& entity, Step& step) {
  const auto blocker = start(cast, entity, step);
  if (!blocker) return;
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

bool could_cast(const Entity& entity, SkillId skill, const Step& step) {
  const Caster& caster = step.entities.casters[entity];
  const SkillSlot* known = find_skill(caster, skill);
  return known != nullptr && known->rank > 0 &&
         !find_blocker(entity, caster, *known,
                       cast_numbers(entity, step.game[skill], known->rank, step.entities), step);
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
  if (caster != nullptr && (aim == Aim::self || aim == Aim::direction)) {
    const Pose own = step.pose(*caster);
    at = {own.at, aim == Aim::self ? own.yaw : bearing_or(at.yaw, own.at, at.at)};
  }
  begin(step.state.triggered_casts.emplace_back(), source,
        {at, aim == Aim::unit ? unit : EntityId::none}, step.numbers(source, caster), step);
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
  const Numbers numbers = cast_numbers(entity, skill, cast.source.rank, step.entities);
  // A claimed hit can land a little before its strike is due.
  const bool struck = !cast.touches.empty() ||
                      std::ranges::any_of(cast.timing.windows, [&](const StrikeWindow& window) {
                        return window.first < step.now();
                      });
  cut_short(entity, cast, step);
  if (!struck) refund(entity, step.now(), step.entities);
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

void drop_queued(const Entity& entity, Refusal reason, Step& step) {
  if (const auto queued = take_queued(entity, step))
    step.events.emplace_back(CastRefused{id_of(queued->cast), reason});
}

}  // namespace riposte
