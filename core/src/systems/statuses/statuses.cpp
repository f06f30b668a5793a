#include "systems/statuses/statuses.hpp"

#include <algorithm>

#include "systems/casts/casts.hpp"

namespace riposte {
namespace {

constexpr Tick never{INT64_MAX};

Tick end_of(const StatusInstance& held) { return held.ends.value_or(never); }

Tick latest_end(const Step& step) {
  return step.corrections.has(Correction::status_end_is_bounded) ? last_tick : last_unbounded_tick;
}

void work_out(StatusInstance& held, const Status& status, const Source& source,
              const Numbers& numbers) {
  held.source = source;
  held.slow = std::clamp(numbers(status.slow), 0.0, 1.0);
  if (status.shield)
    held.shield = Health(rounded(numbers.exactly(*status.shield) * held.stacks, max_health.count));
  held.amounts.clear();
  for (const Modifier& modifier : status.modifiers)
    held.amounts.push_back(numbers(modifier.amount));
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

/// The next tick on which it pulses or ends.
Tick due_of(const StatusInstance& held) {
  return std::min(end_of(held), held.pulse == Tick{} ? never : held.next_pulse);
}

}  // namespace

void add_status(Entity& entity, StatusId id, const Source& source, std::optional<Tick> duration,
                const Numbers& numbers, Step& step) {
  const Status& status = step.game[id];
  if (duration == Tick{}) return;
  const int most = std::max(numbers(status.max_stacks), 1);
  const Tick pulse = numbers(status.pulse);
  const StatusInstance fresh{
      .status = id,
      .ends = duration ? std::optional(step.now() + *duration) : std::nullopt,
      .next_pulse = step.now() + pulse,
      .pulse = pulse,
      .reacts_from = std::vector<Tick>(status.reactions.size())};

  std::vector<StatusInstance>& statuses = step.entities.statuses.edit(entity);
  StatusInstance* held = find_rival(statuses, id, status, source.cast.caster, most);
  if (held == nullptr) {
    if (statuses.size() >= max_statuses) {
      step.events.emplace_back(LimitReached{source.cast, Refusal::world_full});
      return;
    }
    held = &statuses.emplace_back(fresh);
  } else if (status.stacking == Stacking::ignore) {
    return;
  } else if (status.stacking == Stacking::separate) {
    *held = fresh;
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
  work_out(*held, status, source, numbers);
  step.lists().unsettled.insert(entity);
  step.lists().with_statuses.insert(entity);
  step.entities.statuses_due[entity] = std::min(step.entities.statuses_due[entity], due_of(*held));
  step.events.emplace_back(StatusChanged{entity.id, id, held->stacks});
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
  end_statuses(entity, step, [&](const StatusInstance& held) {
    return is_shield(held) && held.shield == Health{};
  });
  return absorbed;
}

void react(const Entity& entity, Occasion occasion, const Source& cause, Pose at, EntityId other,
           Step& step) {
  for (StatusInstance& held : step.entities.statuses.edit(entity)) {
    for (std::size_t i = 0; i < held.reacts_from.size(); ++i) {
      const Reaction& reaction = step.game[held.status].reactions[i];
      const bool by_itself = cause.cast.caster == entity.id && cause.cast.skill == reaction.skill &&
                             occasion != Occasion::kill;
      if (reaction.on != occasion || by_itself || step.now() < held.reacts_from[i]) continue;
      const Source source{{entity.id}, entity.team, held.source.rank, cause.depth};
      const Numbers numbers = step.numbers(source, &entity);
      if (!step.state.random.chance(numbers(reaction.chance))) continue;
      held.reacts_from[i] = step.now() + step.rules[reaction.skill].recharge(numbers).cooldown;
      start_triggered_cast(reaction.skill, source, at, other, step);
    }
  }
  end_statuses(entity, step, [&](const StatusInstance& held) {
    // The cast that adds a status does not also end it.
    return held.source != cause && std::ranges::count(step.game[held.status].ends_on, occasion) > 0;
  });
}

void gather_status_pulses(PendingHits& hits, const Step& step) {
  for (const Slot slot : step.lists().with_statuses) {
    if (step.now() < step.entities.statuses_due[slot] || !has_statuses(slot, step)) continue;
    for (StatusInstance& held : step.entities.statuses.edit(slot)) {
      if (held.pulse == Tick{} || step.now() < held.next_pulse) continue;
      held.next_pulse += held.pulse;
      hits.add({.source = held.source,
                .effects = step.game[held.status].effects,
                .kind = HitKind::pulse,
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
    end_statuses(entity, step,
                 [&](const StatusInstance& held) { return end_of(held) <= step.now(); });
    settle_if_changed(entity, step);
    due = never;
    for (const StatusInstance& held : step.entities.statuses[slot])
      due = std::min(due, due_of(held));
    if (step.entities.statuses[slot].empty()) step.lists().with_statuses.erase(slot);
  }
}

}  // namespace riposte
