#include "systems/casts/kit.hpp"

#include <algorithm>

namespace riposte {
namespace {

/// In these steps, a second's regeneration divides evenly between its ticks.
std::int64_t in_steps(double amount, const Game& game) {
  return std::llround(amount * 1000) * game.tick_rate;
}

Numbers own_numbers(const Entity& entity, const Game& game) { return {game, 1, entity.attributes}; }

/// The size of its pools if it has none of that resource.
std::size_t pool_of(const Entity& entity, ResourceId resource, const Game& game) {
  const std::vector<Pool>& pools = game[entity.archetype].pools;
  return index_of(std::ranges::find(pools, resource, &Pool::resource) - pools.begin());
}

std::int64_t capacity(const Entity& entity, std::size_t pool, const Game& game) {
  return in_steps(std::max(own_numbers(entity, game)(game[entity.archetype].pools[pool].max), 0.0),
                  game);
}

void fill_to(Entity& entity, std::size_t pool, std::int64_t steps, const Game& game) {
  entity.pools[pool] = std::clamp<std::int64_t>(steps, 0, capacity(entity, pool, game));
}

SkillSlot recharged(SkillSlot skill_slot, Tick now) {
  if (skill_slot.spent == 0 || now < skill_slot.recharges) return skill_slot;
  const std::int64_t back = std::min<std::int64_t>(
      ((now - skill_slot.recharges).count / skill_slot.period.count) + 1, skill_slot.spent);
  skill_slot.spent -= static_cast<int>(back);
  skill_slot.recharges += Tick(back * skill_slot.period.count);
  return skill_slot;
}

}  // namespace

SkillSlot* find_skill(Entity& entity, SkillId skill) {
  const auto found = std::ranges::find(entity.skills, skill, &SkillSlot::skill);
  return found == entity.skills.end() ? nullptr : &*found;
}

bool can_learn(const Archetype& archetype, const Skill& skill) {
  const auto has_hitbox = [&](const std::string& name) {
    const auto found = std::ranges::find(archetype.colliders, name, &Collider::name);
    return found != archetype.colliders.end() && found->role == Role::hitbox;
  };
  const auto can_strike = [&](const Strike& strike) {
    const auto* swing = std::get_if<Swing>(&strike.delivery);
    return swing == nullptr || std::ranges::all_of(swing->hitboxes, has_hitbox);
  };
  const auto can_pay = [&](const Cost& cost) {
    return std::ranges::count(archetype.pools, cost.resource, &Pool::resource) > 0;
  };
  return std::ranges::all_of(skill.strikes, can_strike) &&
         std::ranges::all_of(skill.costs, can_pay);
}

Numbers cast_numbers(const Entity& entity, const Skill& skill, int rank, const Game& game) {
  constexpr double slowest = 0.01;
  return {game,
          rank,
          entity.attributes,
          {},
          skill.attack ? std::max(entity[AttributeId::attack_speed], slowest) : 1};
}

Tick charged_at(const SkillSlot& skill_slot, int charges, Tick now) {
  const SkillSlot present = recharged(skill_slot, now);
  const int lacking = present.spent - std::max(charges, 1);
  return lacking < 0 ? Tick{} : present.recharges + Tick(lacking * present.period.count);
}

bool can_afford(const Entity& entity, const Skill& skill, const Numbers& numbers) {
  return std::ranges::all_of(skill.costs, [&](const Cost& cost) {
    return entity.pools[pool_of(entity, cost.resource, numbers.game)] >=
           in_steps(numbers(cost.amount), numbers.game);
  });
}

void pay(Entity& entity, SkillSlot& skill_slot, const Skill& skill, const Numbers& numbers,
         Tick now) {
  entity.casting.paid.clear();
  for (const Cost& cost : skill.costs)
    gain(entity, cost.resource,
         -entity.casting.paid.emplace_back(std::max(numbers(cost.amount), 0.0)), numbers.game);
  if (uses_global_cooldown(skill))
    entity.global_ready = now + numbers.game.ticks(numbers.game.global_cooldown);
  const Tick cooldown = numbers(skill.cooldown);
  if (cooldown == Tick{}) return;
  skill_slot = recharged(skill_slot, now);
  skill_slot.period = cooldown;
  if (++skill_slot.spent == 1) skill_slot.recharges = now + cooldown;
}

void refund(Entity& entity, SkillSlot& skill_slot, const Skill& skill, Tick now, const Game& game) {
  for (std::size_t i = 0; i < skill.costs.size(); ++i)
    gain(entity, skill.costs[i].resource, entity.casting.paid[i], game);
  skill_slot = recharged(skill_slot, now);
  skill_slot.spent = std::max(skill_slot.spent - 1, 0);
}

void fill_pools(Entity& entity, const Game& game) {
  const std::vector<Pool>& pools = game[entity.archetype].pools;
  entity.pools.resize(pools.size());
  for (std::size_t i = 0; i < pools.size(); ++i) {
    fill_to(entity, i,
            in_steps(own_numbers(entity, game)(pools[i].start.value_or(pools[i].max)), game), game);
  }
}

void regenerate(Entity& entity, const Game& game) {
  for (std::size_t i = 0; i < entity.pools.size(); ++i) {
    const double rate = own_numbers(entity, game)(game[entity.archetype].pools[i].regeneration);
    fill_to(entity, i, entity.pools[i] + (in_steps(rate, game) / game.tick_rate), game);
  }
}

bool gain(Entity& entity, ResourceId resource, double amount, const Game& game) {
  const std::size_t pool = pool_of(entity, resource, game);
  if (pool == entity.pools.size()) return false;
  fill_to(entity, pool, entity.pools[pool] + in_steps(amount, game), game);
  return true;
}

bool set_resource(Entity& entity, ResourceId resource, double amount, const Game& game) {
  return gain(entity, resource, -max_number, game) && gain(entity, resource, amount, game);
}

void fill_kit(const Entity& entity, Tick now, const Game& game, Kit& kit) {
  const Archetype& archetype = game[entity.archetype];
  for (const SkillSlot& last_cast : entity.skills) {
    const SkillSlot skill_slot = recharged(last_cast, now);
    const Skill& skill = game[skill_slot.skill];
    const Numbers numbers = cast_numbers(entity, skill, skill_slot.rank, game);
    const int charges = std::max(numbers(skill.charges), 1);
    const Tick ready = std::max(charged_at(skill_slot, charges, now),
                                uses_global_cooldown(skill) ? entity.global_ready : Tick{});
    kit.skills.push_back({skill_slot.skill, skill_slot.rank,
                          std::max(charges - skill_slot.spent, 0), ready > now ? ready : Tick{},
                          can_afford(entity, skill, numbers)});
  }
  const std::int64_t unit = in_steps(1, game);
  for (std::size_t i = 0; i < entity.pools.size(); ++i) {
    kit.pools.push_back(
        {archetype.pools[i].resource, entity.pools[i] / unit, capacity(entity, i, game) / unit});
  }
}

}  // namespace riposte
