#include "systems/statuses/statuses.hpp"

#include <algorithm>

#include "systems/casts/casts.hpp"
#include "systems/scripts/scripts.hpp"

namespace riposte {
namespace {

constexpr Tick never{INT64_MAX};

Tick end_of(const StatusInstance& held) { return held.ends.value_or(never); }

Tick latest_end(const Step& step) {
  return step.corrections.has(Correction::status_end_is_bounded) ? last_tick : last_unbounded_tick;
}

double strength_of(const Status& status, const Numbers& numbers) {
  return status.strength ? numbers(*status.strength) : numbers.rank;
}

void work_out_extras(StatusInstance& held, const Entity& holder, const Numbers& numbers,
                     const Step& step) {
  const Status& status = step.game[held.status];
  StatusExtras extras = *held.extras;
  if (extras.serial == 0 &&
      step.rules.handlers.hooks_of(HandlerOwner::status, index_of(held.status)) != 0)
    extras.serial = step.state.take_serial();
  if (status.tether) extras.tether = numbers(status.tether->range);
  if (status.tether && status.tether->to_place) {
    extras.anchor = step.pose(holder).at;
  } else if ((status.traits & bit_of(Trait::fear)) != 0) {
    const Entity* caster = step.entities.find(held.source.cast.caster);
    extras.anchor = step.pose(caster != nullptr ? *caster : holder).at;
  }
  extras.fade = held.ends ? std::min(numbers(status.fade), *held.ends - step.now()) : Tick{};
  extras.share = 1;
  if ((status.traits & bit_of(Trait::evasion)) != 0)
    extras.evasion = std::clamp(numbers(status.evasion), 0.0, 1.0);
  if (status.stacking == Stacking::strongest) extras.strength = strength_of(status, numbers);
  held.extras.assign(extras);
}

void work_out(StatusInstance& held, const Entity& holder, const Source& source,
              const Numbers& numbers, const Step& step) {
  const Status& status = step.game[held.status];
  held.source = source;
  held.slow = std::clamp(numbers(status.slow), 0.0, 1.0);
  if (status.shield)
    held.shield = Health(rounded(numbers.exactly(*status.shield) * held.stacks, max_health.count));
  held.amounts.clear();
  for (const Modifier& modifier : status.modifiers)
    held.amounts.push_back(numbers(modifier.amount));
  if (step.rules[held.status].has_extras) work_out_extras(held, holder, numbers, step);
}

/// The one that a new application would stack with or replace. Null if it takes a new place.
StatusInstance* find_rival(std::span<StatusInstance> statuses, StatusId id, const Status& status,
                           EntityId caster, int most) {
  StatusInstance* soonest = nullptr;
  int count = 0;
  for (StatusInstance& held : statuses) {
    if (held.status != id || (status.per_caster && held.source.cast.caster != caster)) continue;
    ++count;
    if (soonest == nullptr || end_of(held) < end_of(*soonest)) soonest = &held;
  }
  return status.stacking == Stacking::separate && count < most ? nullptr : soonest;
}

/// The next tick on which it pulses, ends or must be looked at.
Tick due_of(const StatusInstance& held, const Rules& rules) {
  if (rules[held.status].watched) return {};
  return std::min(end_of(held), held.pulse == Tick{} ? never : held.next_pulse);
}

void note_change(const Entity& holder, const StatusInstance& held, const Step& step) {
  step.lists().unsettled.insert(holder);
  step.lists().with_statuses.insert(holder);
  if (step.game[held.status].keeps_health_share) step.lists().rescaling.insert(holder);
  Tick& due = step.entities.statuses_due[holder];
  due = std::min(due, due_of(held, step.rules));
  step.events.emplace_back(StatusChanged{holder.id, held.status, held.stacks});
}

/// A new one takes its place, and goes on with its pulses.
void replace(StatusInstance& held, StatusInstance fresh, const Entity& holder, const Step& step) {
  if (step.scripts != nullptr) step.scripts->note_end(holder, held, StatusEnd::removed, step);
  if (step.corrections.has(Correction::stacks_keep_their_pulse) && held.pulse > Tick{} &&
      held.next_pulse < fresh.next_pulse) {
    fresh.next_pulse = held.next_pulse;
    fresh.owed = held.owed;
  }
  held = std::move(fresh);
}

bool has_broken(const StatusInstance& held, const Entity& holder, const Step& step) {
  const std::optional<Tether>& tether = step.game[held.status].tether;
  if (!tether) return false;
  const Entity* caster = step.living(held.source.cast.caster);
  if (!tether->to_place && caster == nullptr) return true;
  const Position end = tether->to_place ? held.extras->anchor : step.pose(*caster).at;
  return step.distance(end, step.pose(holder).at) > real(held.extras->tether);
}

void fade(const Entity& holder, const Step& step) {
  const auto share_of = [&](const StatusInstance& held) {
    const Tick time = held.extras->fade;
    return time == Tick{} || !held.ends
               ? 1
               : std::min(static_cast<double>((*held.ends - step.now()).count) /
                              static_cast<double>(time.count),
                          1.0);
  };
  const auto fades = [&](const StatusInstance& held) {
    return share_of(held) != held.extras->share;
  };
  if (std::ranges::none_of(step.entities.statuses[holder], fades)) return;
  for (StatusInstance& held : step.entities.statuses.edit(holder)) {
    if (!fades(held)) continue;
    const double share = share_of(held);
    if (held.shield > Health{})
      held.shield = Health(std::max<std::int64_t>(
          rounded(static_cast<double>(held.shield.count) * share / held.extras->share,
                  held.shield.count),
          1));
    held.extras.edit().share = share;
    if (step.game[held.status].keeps_health_share) step.lists().rescaling.insert(holder);
  }
  step.lists().unsettled.insert(holder);
}

}  // namespace

void add_status(Entity& entity, StatusId id, const Source& source, std::optional<Tick> duration,
                const Numbers& numbers, Step& step) {
  const Status& status = step.game[id];
  if (duration == Tick{}) return;
  const int most = std::max(numbers(status.max_stacks), 1);
  const Period pulse = numbers.period(status.pulse);
  StatusInstance fresh{.status = id,
                       .ends = duration ? std::optional(step.now() + *duration) : std::nullopt,
                       .pulse = pulse.ticks,
                       .excess = step.rounding() == Rounding::carried ? pulse.excess : 0,
                       .reacts_from = std::vector<Tick>(status.reactions.size())};
  fresh.next_pulse = step.now() + take_period({fresh.pulse, fresh.excess}, fresh.owed);

  std::vector<StatusInstance>& statuses = step.entities.statuses.edit(entity);
  StatusInstance* held = find_rival(statuses, id, status, source.cast.caster, most);
  const double gain = held != nullptr && status.stacking == Stacking::strongest
                          ? strength_of(status, numbers) - held->extras->strength
                          : 0;
  if (held == nullptr) {
    if (statuses.size() >= max_statuses) {
      step.events.emplace_back(LimitReached{source.cast, Refusal::world_full});
      return;
    }
    held = &statuses.emplace_back(std::move(fresh));
  } else if (status.stacking == Stacking::ignore || gain < 0) {
    return;
  } else if (status.stacking == Stacking::separate || gain > 0) {
    replace(*held, std::move(fresh), entity, step);
  } else {
    held->stacks = std::min(held->stacks + 1, most);
    if (!duration || !held->ends) {
      held->ends.reset();
    } else {
      held->ends = std::max(*held->ends, status.stacking == Stacking::extend
                                             ? std::min(*held->ends + *duration, latest_end(step))
                                             : step.now() + *duration);
    }
  }
  work_out(*held, entity, source, numbers, step);
  note_change(entity, *held, step);
  if (step.wants(Hook::on_add)) step.scripts->notify(Hook::on_add, entity, *held, step);
}

void give_status(Entity& entity, StatusId id, const Source& source,
                 std::optional<Duration> duration, Step& step) {
  const Numbers numbers = step.numbers(source, entity);
  std::optional<Tick> ticks;
  if (const auto& own = step.game[id].duration; duration || own)
    ticks = duration ? step.game.ticks(*duration) : numbers(*own);
  add_status(entity, id, source, ticks, numbers, step);
  settle_if_changed(entity, step);
}

void rework_status(const Entity& holder, StatusInstance& held, const Step& step) {
  const Status& status = step.game[held.status];
  const Numbers numbers = step.numbers(held.source, holder);
  const StatusInstance before = held;
  held.stacks = std::min(held.stacks, std::max(numbers(status.max_stacks), 1));
  held.shield = {};
  held.extras.assign({.serial = before.extras->serial, .variables = before.extras->variables});
  work_out(held, holder, before.source, numbers, step);
  if (before.shield > Health{}) held.shield = std::min(held.shield, before.shield);
  if (before.extras->anchor != Position{}) held.extras.edit().anchor = before.extras->anchor;

  const Period pulse = numbers.period(status.pulse);
  held.pulse = pulse.ticks;
  held.excess = step.rounding() == Rounding::carried ? pulse.excess : 0;
  if (const Tick latest = step.now() + held.pulse;
      before.pulse == Tick{} || held.next_pulse > latest)
    held.next_pulse = latest;
}

StatusInstance* find_status(EntityId holder, std::uint32_t serial, const Step& step) {
  const Entity* entity = step.entities.find(holder);
  if (entity == nullptr || serial == 0) return nullptr;
  std::vector<StatusInstance>& statuses = step.entities.statuses.edit(*entity);
  const auto found = std::ranges::find(
      statuses, serial, [](const StatusInstance& held) { return held.extras->serial; });
  return found != statuses.end() ? &*found : nullptr;
}

void edit_status(const Entity& holder, StatusInstance& held, const EditStatus& edit, Step& step) {
  const bool shields = step.game[held.status].shield.has_value();
  if (edit.stacks == 0 || edit.left == Duration{} || (shields && edit.shield == Health{})) {
    end_statuses(holder, step, [serial = held.extras->serial](const StatusInstance& one) {
      return one.extras->serial == serial;
    });
    return;
  }
  held.stacks = edit.stacks.value_or(held.stacks);
  if (shields) held.shield = edit.shield.value_or(held.shield);
  if (edit.left) held.ends = step.now() + step.game.ticks(*edit.left);
  note_change(holder, held, step);
}

void note_status_end(const Entity& holder, const StatusInstance& held, StatusEnd reason,
                     const Step& step) {
  step.events.emplace_back(StatusChanged{holder.id, held.status, 0});
  if (step.game[held.status].keeps_health_share) step.lists().rescaling.insert(holder);
  if (step.scripts != nullptr) step.scripts->note_end(holder, held, reason, step);
}

void dispel(const Entity& entity, const Dispel& kinds, const Numbers& numbers, const Step& step) {
  const auto matches = [&](const StatusInstance& held) {
    const Status& status = step.game[held.status];
    return (status.tags & kinds.tags) != 0 || (status.traits & kinds.traits) != 0 ||
           (kinds.slows && held.slow > 0);
  };
  const std::vector<StatusInstance>& statuses = step.entities.statuses[entity];
  // The oldest are spared. Each is tried where it stood, before any has been moved.
  auto spared =
      std::ranges::count_if(statuses, matches) - (kinds.most ? numbers(*kinds.most) : max_count);
  const StatusInstance* first = statuses.data();
  for (; spared > 0; ++first) spared -= matches(*first) ? 1 : 0;
  end_statuses(entity, step,
               [&](const StatusInstance& held) { return &held >= first && matches(held); });
}

double evasion_of(const Entity& entity, const Step& step) {
  double lands = 1;
  for (const StatusInstance& held : step.entities.statuses[entity])
    lands *= 1 - held.extras->evasion;
  return 1 - lands;
}

Health absorb(const Entity& entity, Health damage, Step& step) {
  const auto is_shield = [&](const StatusInstance& held) {
    return step.game[held.status].shield.has_value();
  };
  if (std::ranges::none_of(step.entities.statuses[entity], is_shield)) return {};
  Health absorbed;
  while (absorbed < damage) {
    StatusInstance* soonest = nullptr;
    for (StatusInstance& held : step.entities.statuses.edit(entity)) {
      if (held.shield > Health{} && (soonest == nullptr || end_of(held) < end_of(*soonest)))
        soonest = &held;
    }
    if (soonest == nullptr) break;
    const Health taken = std::min(soonest->shield, damage - absorbed);
    soonest->shield -= taken;
    absorbed += taken;
  }
  end_statuses(
      entity, step,
      [&](const StatusInstance& held) { return is_shield(held) && held.shield == Health{}; },
      StatusEnd::broken);
  return absorbed;
}

void react(const Entity& entity, Occasion occasion, const Source& cause, Pose at, EntityId other,
           Step& step, bool by_pulse) {
  for (StatusInstance& held : step.entities.statuses.edit(entity)) {
    for (std::size_t i = 0; i < held.reacts_from.size(); ++i) {
      const Reaction& reaction = step.game[held.status].reactions[i];
      const bool by_itself = cause.cast.caster == entity.id && cause.cast.skill == reaction.skill &&
                             occasion != Occasion::kill;
      if (reaction.on != occasion || by_itself || step.now() < held.reacts_from[i]) continue;
      const Source source{{entity.id}, entity.team, held.source.rank, cause.depth};
      const Numbers numbers = step.numbers(source, &entity).aimed_at(other);
      if (!step.state.random.chance(numbers(reaction.chance))) continue;
      held.reacts_from[i] =
          step.now() + step.rules[reaction.skill].recharge(numbers).cooldown.ticks;
      start_triggered_cast(reaction.skill, source, at, other, step);
    }
  }
  end_statuses(entity, step, [&](const StatusInstance& held) {
    // The cast that adds a status does not also end it, except by a pulse.
    return (held.source != cause || by_pulse) &&
           std::ranges::count(step.game[held.status].ends_on, occasion) > 0;
  });
}

void gather_status_pulses(PendingHits& hits, const Step& step) {
  for (const Slot slot : step.lists().with_statuses) {
    if (step.now() < step.entities.statuses_due[slot] || !has_statuses(slot, step)) continue;
    for (StatusInstance& held : step.entities.statuses.edit(slot)) {
      if (held.pulse == Tick{} || step.now() < held.next_pulse) continue;
      held.next_pulse += take_period({held.pulse, held.excess}, held.owed);
      if (step.wants(Hook::on_pulse))
        step.scripts->notify(Hook::on_pulse, step.entities[slot], held, step);
      if (step.game[held.status].effects.empty() &&
          step.corrections.has(Correction::idle_pulses_are_silent))
        continue;
      hits.add({.source = held.source,
                .effects = step.game[held.status].effects,
                .kind = HitKind::pulse,
                .periodic = true,
                .from = step.pose(slot).at,
                .status = held.status},
               {slot, 0}, held.stacks);
    }
  }
}

void expire_statuses(Step& step) {
  for (const Slot slot : step.lists().with_statuses) {
    Tick& due = step.entities.statuses_due[slot];
    if (step.now() < due) continue;
    Entity& entity = step.entities[slot];
    const bool watches = step.rules.any_status.watched;
    if (watches)
      end_statuses(
          entity, step, [&](const StatusInstance& held) { return has_broken(held, entity, step); },
          StatusEnd::broken);
    end_statuses(
        entity, step, [&](const StatusInstance& held) { return end_of(held) <= step.now(); },
        StatusEnd::expired);
    if (watches) fade(entity, step);
    settle_if_changed(entity, step);
    due = never;
    for (const StatusInstance& held : step.entities.statuses[slot])
      due = std::min(due, due_of(held, step.rules));
    if (step.entities.statuses[slot].empty()) step.lists().with_statuses.erase(slot);
  }
}

}  // namespace riposte
