#include "systems/casts/casts.hpp"

#include <algorithm>

#include "base/prefetch.hpp"
#include "rules/rewind.hpp"
#include "systems/ai/attack_orders.hpp"
#include "systems/anticheat/score.hpp"
#include "systems/casts/kit.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte {
namespace {

/// Why a cast cannot start now, and when that will pass, if it is known.
struct Blocker {
  Refusal reason;
  std::optional<Tick> until;
};

CastId id_of(const Cast& cast) { return {cast.entity, cast.skill, cast.sequence}; }

bool follows_combo(const Entity& caster, const Skill& skill, const Numbers& numbers, Tick now) {
  const CastState& last = caster.casting;
  return skill.combo && last.source.cast.caster != EntityId::none &&
         std::ranges::find(skill.combo->after, last.skill()) != skill.combo->after.end() &&
         now <= last.timing.ends + numbers(skill.combo->window);
}

std::optional<Blocker> find_blocker(const Entity& caster, const SkillSlot& skill_slot,
                                    const Skill& skill, const Numbers& numbers, Tick now) {
  if (caster.has(Trait::stun)) return {{Refusal::stunned}};
  if (caster.has(Trait::silence) && !skill.attack) return {{Refusal::silenced}};
  const auto dashes = [](const Strike& strike) {
    return std::holds_alternative<Dash>(strike.delivery);
  };
  if (caster.has(Trait::root) && std::ranges::any_of(skill.strikes, dashes))
    return {{Refusal::rooted}};
  const bool combo = follows_combo(caster, skill, numbers, now);
  if (skill.combo && !combo) return {{Refusal::no_combo}};

  const Timing& last = caster.casting.timing;
  const Tick free = combo ? last.recovers : last.ends;
  const std::array<std::pair<Refusal, Tick>, 4> waits{
      {{Refusal::staggered, caster.staggered_until},
       {Refusal::busy, caster.casting ? free : Tick{}},
       {Refusal::cooldown, charged_at(skill_slot, numbers(skill.charges), now)},
       {Refusal::global_cooldown, uses_global_cooldown(skill) ? caster.global_ready : Tick{}}}};
  for (const auto& [reason, until] : waits) {
    if (now < until)
      return {{reason, std::ranges::max(waits, {}, [](auto wait) { return wait.second; }).second}};
  }
  if (caster.guard_held) return {{Refusal::guarding}};
  if (!can_afford(caster, skill, numbers)) return {{Refusal::no_resource}};
  return std::nullopt;
}

void begin(CastState& casting, const Source& source, const Aimed& aimed, const Numbers& numbers,
           Step& step, std::int64_t lag = 0, std::optional<Moment> claimed = {}) {
  casting.lag = lag;
  casting.under_way = true;
  casting.source = source;
  casting.source.began = step.now();
  casting.aim = aimed.pose;
  casting.target = aimed.target;
  casting.touches.clear();
  casting.timing.plan(step.game[casting.skill()], numbers, step.now());
  step.events.emplace_back(
      CastStarted{source.cast, aimed.pose, aimed.target, claimed, moment_before(step.now(), lag)});
}

std::optional<Blocker> start(const Cast& cast, Entity& caster, Step& step) {
  if (!caster.alive()) return {{Refusal::dead}};
  SkillSlot* skill_slot = find_skill(caster, cast.skill);
  if (skill_slot == nullptr || skill_slot->rank == 0) return {{Refusal::unknown_skill}};
  const Skill& skill = step.game[cast.skill];
  const Numbers numbers = cast_numbers(caster, skill, skill_slot->rank, step.game);
  if (const auto blocker = find_blocker(caster, *skill_slot, skill, numbers, step.now()))
    return blocker;
  const std::int64_t lag = cast.rewind ? grant_lag(*cast.rewind, skill, step.now(), step.game) : 0;
  const auto aimed = take_aim(cast.aim, caster, skill, numbers, lag, step);
  if (!aimed) return {{aimed.error()}};

  caster.casting.owed = caster.casting ? caster.casting.timing.ends : Tick{};
  pay(caster, *skill_slot, skill, numbers, step.now());
  if (!skill.facing) caster.pose.yaw = aimed->pose.yaw;
  if (skill.footing == Footing::still) caster.heading = {};
  if (skill.attack && aimed->target != EntityId::none && !caster.npc &&
      aimed->target != caster.attack_order.target) {
    caster.give_up();
    caster.attack_order = {aimed->target, cast.skill};
  }
  begin(caster.casting, {id_of(cast), caster.team, skill_slot->rank}, *aimed, numbers, step, lag,
        cast.rewind ? std::optional(cast.rewind->claimed) : std::nullopt);
  react(caster, Occasion::cast, caster.casting.source, aimed->pose, aimed->target, step);
  return std::nullopt;
}

/// Only a client's cast, which has a rewind, can be an offence.
void blame(const Cast& cast, const Blocker& blocker, Entity& caster, Step& step) {
  if (!cast.rewind) return;
  if (blocker.reason == Refusal::cooldown && blocker.until) {
    record_offence(
        caster, Offence::cooldown,
        static_cast<double>((*blocker.until - step.now()).count) * 1000 / step.game.tick_rate,
        step);
  }
  const auto* point = std::get_if<Position>(&cast.aim);
  if (blocker.reason != Refusal::out_of_range || point == nullptr) return;
  // One who was pushed or stopped unawares can be a little out, but not by half its range and more.
  const Skill& skill = step.game[cast.skill];
  const int rank = find_skill(caster, cast.skill)->rank;
  const double range = real(cast_numbers(caster, skill, rank, step.game)(skill.range));
  const double excess = range_to({.at = *point}, caster) - range;
  if (excess > (range / 2) + real(5_m) && caster.displaced + Tick(step.game.tick_rate) < step.now())
    record_offence(caster, Offence::reach, excess, step);
}

/// A client's numbers must be in range before they wait in the world's state.
void queue(Cast cast, Tick expires, Entity& caster, Step& step) {
  if (const auto* point = std::get_if<Position>(&cast.aim); point != nullptr && !in_world(*point)) {
    step.events.emplace_back(CastRefused{id_of(cast), Refusal::out_of_world});
    return;
  }
  if (auto* yaw = std::get_if<Angle>(&cast.aim)) *yaw = normalized(*yaw);
  if (cast.rewind)
    cast.rewind->claimed.tick = std::clamp(cast.rewind->claimed.tick, Tick{}, expires);
  drop_queued(caster, Refusal::replaced, step);
  caster.queued = {cast, expires, step.now()};
}

void start_or_queue(const Cast& cast, Tick expires, Entity& caster, Step& step) {
  const auto blocker = start(cast, caster, step);
  if (!blocker) return;
  // A stagger that its client had not yet shown would have interrupted it, but for the lag.
  const bool overtaken = blocker->reason == Refusal::staggered && cast.rewind &&
                         cast.rewind->claimed.tick < caster.staggered_at;
  if (blocker->until && *blocker->until <= expires && !overtaken) {
    queue(cast, expires, caster, step);
  } else {
    step.events.emplace_back(CastRefused{id_of(cast), blocker->reason});
    blame(cast, *blocker, caster, step);
  }
}

void start_queued(Entity& caster, Step& step) {
  std::optional<QueuedCast> queued = std::exchange(caster.queued, std::nullopt);
  if (!queued) return;
  // Its client's view has moved on while it waited.
  if (auto& rewind = queued->cast.rewind)
    rewind->claimed.tick =
        std::min(rewind->claimed.tick, step.now()) + (step.now() - queued->tried);
  start_or_queue(queued->cast, queued->expires, caster, step);
}

void prefetch_caster(const Entity& caster) {
  prefetch(caster.skills);
  prefetch(caster.attributes);
  prefetch(caster.casting.timing.windows);
}

/// A cast that is cut short opens no combo.
void cut_short(Entity& entity, Step& step) {
  step.events.emplace_back(CastInterrupted{entity.casting.source.cast});
  entity.casting.source.cast.caster = EntityId::none;
  entity.casting.under_way = false;
  if (entity.forced_move.own) entity.forced_move = {};
}

}  // namespace

void start_casts(std::span<const Cast> casts, Step& step) {
  const Tick expires = step.now() + step.game.ticks(step.game.queue_window);
  for (const Cast& cast : casts) {
    if (const Entity* caster = step.state.entities.find(cast.entity)) prefetch_caster(*caster);
  }
  for (const Cast& cast : casts) {
    if (Entity* caster = step.state.entities.find(cast.entity)) {
      start_queued(*caster, step);  // It came first.
      const double backtrack = cast.rewind ? backtrack_of(*cast.rewind, step.now(), step.game) : 0;
      if (backtrack > 0) record_offence(*caster, Offence::backtrack, backtrack, step);
      start_or_queue(cast, expires, *caster, step);
    } else {
      step.events.emplace_back(CastRefused{id_of(cast), Refusal::unknown_entity});
    }
  }
  for (Entity& entity : step.entities()) {
    if (entity.queued) start_queued(entity, step);
    if (entity.attack_order.target != EntityId::none && !entity.queued) attack_target(entity, step);
  }
  // Only now, so that no cast can see whether another came before it.
  for (Entity& entity : step.entities()) settle_if_changed(entity, step);
}

bool try_cast(const Cast& cast, Entity& caster, Step& step) { return !start(cast, caster, step); }

void start_triggered_cast(SkillId skill, Source source, Pose at, EntityId unit, Step& step) {
  source.cast = {source.cast.caster, skill};
  if (source.depth >= step.game.max_depth || step.state.triggered_casts.size() >= max_in_play) {
    step.events.emplace_back(LimitReached{source.cast, source.depth >= step.game.max_depth
                                                           ? Refusal::too_deep
                                                           : Refusal::world_full});
    return;
  }
  ++source.depth;
  const Aim aim = step.game[skill].aim;
  const Entity* caster = step.state.entities.find(source.cast.caster);
  if (caster != nullptr && (aim == Aim::self || aim == Aim::direction)) {
    at = {caster->pose.at,
          aim == Aim::self ? caster->pose.yaw : bearing_or(at.yaw, caster->pose.at, at.at)};
  }
  begin(step.state.triggered_casts.emplace_back(), source,
        {at, aim == Aim::unit ? unit : EntityId::none}, step.numbers(source), step);
}

bool cancel(Entity& entity, Step& step) {
  Timing& timing = entity.casting.timing;
  if (!entity.casting || timing.recovers <= step.now()) return true;
  const Skill& skill = step.game[entity.casting.skill()];
  if (!skill.cancellable) return false;
  const Numbers numbers = cast_numbers(entity, skill, entity.casting.source.rank, step.game);
  // A claimed hit can land a little before its strike is due.
  const bool struck = !entity.casting.touches.empty() ||
                      std::ranges::any_of(timing.windows, [&](const StrikeWindow& window) {
                        return window.first < step.now();
                      });
  cut_short(entity, step);
  if (!struck)
    refund(entity, *find_skill(entity, entity.casting.skill()), skill, step.now(), step.game);
  // Cancelling is no way round a recovery: its own, or the one that it cut short.
  timing = {{}, step.now(), struck ? step.now() + numbers(skill.recovery) : entity.casting.owed};
  entity.casting.under_way = step.now() < timing.ends;
  return true;
}

void interrupt(Entity& entity, Step& step) {
  // A cast on its last tick has already done all that it will.
  const bool cancelled = entity.casting.source.cast.caster == EntityId::none;
  if (entity.busy(step.now() + Tick{1}) && !cancelled) cut_short(entity, step);
  entity.casting.under_way = false;
}

void drop_queued(Entity& entity, Refusal reason, Step& step) {
  if (const auto queued = std::exchange(entity.queued, std::nullopt))
    step.events.emplace_back(CastRefused{id_of(queued->cast), reason});
}

}  // namespace riposte
