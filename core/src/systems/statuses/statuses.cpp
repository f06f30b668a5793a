#include "systems/statuses/statuses.hpp"

#include <algorithm>

#include "systems/casts/casts.hpp"

namespace riposte {
namespace {

constexpr Traits hindering = bit_of(Trait::stun) | bit_of(Trait::root);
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
StatusInstance* find_rival(Entity& entity, StatusId id, const Status& status, EntityId caster,
                           int most) {
  StatusInstance* soonest = nullptr;
  int count = 0;
  for (StatusInstance& held : entity.statuses) {
    if (held.status != id || (status.per_caster && held.source.cast.caster != caster)) continue;
    ++count;
    if (soonest == nullptr || end_of(held) < end_of(*soonest)) soonest = &held;
  }
  return status.stacking == Stacking::separate && count < most ? nullptr : soonest;
}

void apply_modifiers(Entity& entity, const Game& game, bool multiplying) {
  for (const StatusInstance& held : entity.statuses) {
    const std::vector<Modifier>& modifiers = game[held.status].modifiers;
    for (std::size_t i = 0; i < modifiers.size(); ++i) {
      if (modifiers[i].multiplies != multiplying) continue;
      double& value = entity.attributes[index_of(modifiers[i].attribute)];
      for (int stack = 0; stack < held.stacks; ++stack) {
        value = std::clamp<double>(multiplying ? value * held.amounts[i] : value + held.amounts[i],
                                   -max_health.count, max_health.count);
      }
    }
  }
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

  StatusInstance* held = find_rival(entity, id, status, source.cast.caster, most);
  if (held == nullptr) {
    if (entity.statuses.size() >= max_statuses) {
      step.events.emplace_back(LimitReached{source.cast, Refusal::world_full});
      return;
    }
    held = &entity.statuses.emplace_back(fresh);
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
  entity.unsettled = true;
  step.events.emplace_back(StatusChanged{entity.id, id, held->stacks});
}

Health absorb(Entity& entity, Health damage, Step& step) {
  Health absorbed;
  while (absorbed < damage) {
    StatusInstance* soonest = nullptr;
    for (StatusInstance& held : entity.statuses) {
      if (held.shield > Health{} && (soonest == nullptr || end_of(held) < end_of(*soonest)))
        soonest = &held;
    }
    if (soonest == nullptr) break;
    const Health taken = std::min(soonest->shield, damage - absorbed);
    soonest->shield -= taken;
    absorbed += taken;
  }
  end_statuses(entity, step, [&](const StatusInstance& held) {
    return step.game[held.status].shield && held.shield == Health{};
  });
  return absorbed;
}

void react(Entity& entity, Occasion occasion, const Source& cause, Pose at, EntityId other,
           Step& step) {
  for (StatusInstance& held : entity.statuses) {
    for (std::size_t i = 0; i < held.reacts_from.size(); ++i) {
      const Reaction& reaction = step.game[held.status].reactions[i];
      const bool by_itself = cause.cast.caster == entity.id && cause.cast.skill == reaction.skill &&
                             occasion != Occasion::kill;
      if (reaction.on != occasion || by_itself || step.now() < held.reacts_from[i]) continue;
      const Source source{{entity.id}, entity.team, held.source.rank, cause.depth};
      const Numbers numbers = step.numbers(source);
      if (!step.state.random.chance(numbers(reaction.chance))) continue;
      held.reacts_from[i] = step.now() + numbers(step.game[reaction.skill].cooldown);
      start_triggered_cast(reaction.skill, source, at, other, step);
    }
  }
  end_statuses(entity, step, [&](const StatusInstance& held) {
    // The cast that adds a status does not also end it.
    return held.source != cause && std::ranges::count(step.game[held.status].ends_on, occasion) > 0;
  });
}

void settle_health(Entity& entity) {
  const Health full = entity.full_health();
  entity.health = std::min(entity.health, full);
  entity.attributes[index_of(AttributeId::health)] = static_cast<double>(entity.health.count);
  entity.attributes[index_of(AttributeId::missing_health)] =
      static_cast<double>((full - entity.health).count);
}

void apply_statuses(Entity& entity, const Game& game) {
  entity.unsettled = false;
  entity.traits = 0;
  entity.tags = game[entity.archetype].tags;
  double slow = 0;
  for (const StatusInstance& held : entity.statuses) {
    entity.traits |= game[held.status].traits;
    entity.tags |= game[held.status].tags;
    slow = std::max(slow, held.slow);
  }
  if (entity.has(Trait::unstoppable)) entity.traits &= ~hindering;

  entity.attributes = entity.base_attributes;
  apply_modifiers(entity, game, false);
  apply_modifiers(entity, game, true);
  if (!entity.has(Trait::unstoppable)) entity.attributes[index_of(AttributeId::speed)] *= 1 - slow;
  entity.speed = Speed(rounded(entity[AttributeId::speed] * 1000, max_speed.count));
  settle_health(entity);
}

void settle(Entity& entity, Step& step) {
  apply_statuses(entity, step.game);
  if ((entity.traits & hindering) != 0 && entity.forced_move.own) entity.forced_move = {};
  if (entity.casting && (entity.has(Trait::stun) || (entity.has(Trait::silence) &&
                                                     !step.game[entity.casting.skill()].attack))) {
    interrupt(entity, step);
  }
}

void gather_status_pulses(HitCollector& collector) {
  const Step& step = collector.step;
  for (Entity& entity : step.entities()) {
    for (StatusInstance& held : entity.statuses) {
      if (held.pulse == Tick{} || step.now() < held.next_pulse) continue;
      held.next_pulse += held.pulse;
      collector.memory.hits.push_back(
          {step.state.entities.slot_of(entity), 0, held.source, step.game[held.status].effects,
           HitKind::pulse, false, entity.pose.at, static_cast<double>(held.stacks), held.status});
    }
  }
}

}  // namespace riposte
