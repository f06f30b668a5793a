#include "systems/casts/kit.hpp"

namespace riposte {
namespace {

/// In these steps, a second's regeneration divides evenly between its ticks.
std::int64_t in_steps(double amount, const Game& game) {
  return nearest_whole(amount * 1000) * game.tick_rate;
}

/// One entity's stores of resources.
class Pools {
 public:
  Pools(const Entity& entity, const Entities& entities)
      : pools_(entities.game()[entity.archetype].pools),
        numbers_{entities.game(), 1, entities.attributes[entity]} {}

  [[nodiscard]] std::size_t size() const { return pools_.size(); }
  /// `size()` if it has none of that resource.
  [[nodiscard]] std::size_t find(ResourceId resource) const {
    return index_of(std::ranges::find(pools_, resource, &Pool::resource) - pools_.begin());
  }

  // These are in steps.
  [[nodiscard]] std::int64_t capacity(std::size_t pool) const {
    return in_steps(std::max(numbers_(pools_[pool].max), 0.0), numbers_.game);
  }
  [[nodiscard]] std::int64_t start(std::size_t pool) const {
    const Pool& rules = pools_[pool];
    return in_steps(numbers_(rules.start ? *rules.start : rules.max), numbers_.game);
  }
  [[nodiscard]] std::int64_t regeneration(std::size_t pool) const {
    return nearest_whole(numbers_(pools_[pool].regeneration) * 1000);
  }
  [[nodiscard]] std::int64_t clamped(std::size_t pool, std::int64_t steps) const {
    return std::clamp<std::int64_t>(steps, 0, capacity(pool));
  }

 private:
  std::span<const Pool> pools_;
  Numbers numbers_;
};

SkillSlot recharged(SkillSlot known, Tick now) {
  if (known.spent == 0 || now < known.recharges) return known;
  const std::int64_t back =
      std::min<std::int64_t>(((now - known.recharges).count / known.period.count) + 1, known.spent);
  known.spent -= static_cast<int>(back);
  known.recharges += Tick(back * known.period.count);
  return known;
}

}  // namespace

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

Tick charged_at(const SkillSlot& known, int charges, Tick now) {
  const SkillSlot present = recharged(known, now);
  const int lacking = present.spent - charges;
  return lacking < 0 ? Tick{} : present.recharges + Tick(lacking * present.period.count);
}

bool can_afford(const Entity& entity, const Skill& skill, const Numbers& numbers,
                const Entities& entities) {
  return std::ranges::all_of(skill.costs, [&](const Cost& cost) {
    return entities.resources[entity][Pools(entity, entities).find(cost.resource)] >=
           in_steps(numbers(cost.amount), numbers.game);
  });
}

void pay(const Entity& entity, SkillId id, const Numbers& numbers, Tick now, Entities& entities) {
  const Game& game = entities.game();
  Caster& caster = entities.casters.edit(entity);
  caster.cast.paid.clear();
  for (const Cost& cost : game[id].costs) {
    caster.cast.paid.push_back(std::max(numbers(cost.amount), 0.0));
    gain(entity, cost.resource, -caster.cast.paid.back(), entities);
  }
  if (uses_global_cooldown(game[id])) caster.global_ready = now + game.ticks(game.global_cooldown);

  const Tick cooldown = entities.rules()[id].recharge(numbers).cooldown;
  if (cooldown == Tick{}) return;
  SkillSlot& known = *find_skill(caster, id);
  known = recharged(known, now);
  known.period = cooldown;
  if (++known.spent == 1) known.recharges = now + cooldown;
}

void refund(const Entity& entity, Tick now, Entities& entities) {
  Caster& caster = entities.casters.edit(entity);
  const std::vector<Cost>& costs = entities.game()[caster.cast.skill()].costs;
  for (std::size_t i = 0; i < costs.size(); ++i)
    gain(entity, costs[i].resource, caster.cast.paid[i], entities);
  SkillSlot& known = *find_skill(caster, caster.cast.skill());
  known = recharged(known, now);
  known.spent = std::max(known.spent - 1, 0);
}

void fill_pools(const Entity& entity, Entities& entities) {
  const Pools pools(entity, entities);
  for (std::size_t i = 0; i < pools.size(); ++i)
    entities.resources[entity][i] = pools.clamped(i, pools.start(i));
}

void regenerate(const Entity& entity, Entities& entities) {
  const Pools pools(entity, entities);
  const std::span<std::int64_t> held = entities.resources[entity];
  for (std::size_t i = 0; i < pools.size(); ++i)
    held[i] = pools.clamped(i, held[i] + pools.regeneration(i));
}

bool gain(const Entity& entity, ResourceId resource, double amount, Entities& entities) {
  const Pools pools(entity, entities);
  const std::size_t pool = pools.find(resource);
  if (pool == pools.size()) return false;
  std::int64_t& held = entities.resources[entity][pool];
  held = pools.clamped(pool, held + in_steps(amount, entities.game()));
  return true;
}

bool set_resource(const Entity& entity, ResourceId resource, double amount, Entities& entities) {
  return gain(entity, resource, -max_number, entities) && gain(entity, resource, amount, entities);
}

bool is_recharging(const Entity& entity, Tick now, const Entities& entities) {
  const Caster& caster = entities.casters[entity];
  return now < caster.global_ready ||
         std::ranges::any_of(
             caster.skills,
             [&](const SkillSlot& known) { return recharged(known, now).spent > 0; });
}

void fill_kit(const Entity& entity, Tick now, const Entities& entities, Kit& kit) {
  const Game& game = entities.game();
  const Caster& caster = entities.casters[entity];
  for (const SkillSlot& last_cast : caster.skills) {
    const SkillSlot known = recharged(last_cast, now);
    const Skill& skill = game[known.skill];
    const Numbers numbers = cast_numbers(entity, skill, known.rank, entities);
    const int charges = entities.rules()[known.skill].recharge(numbers).charges;
    const Tick ready = std::max(charged_at(known, charges, now),
                                uses_global_cooldown(skill) ? caster.global_ready : Tick{});
    kit.skills.push_back({known.skill, known.rank, std::max(charges - known.spent, 0),
                          ready > now ? ready : Tick{},
                          can_afford(entity, skill, numbers, entities)});
  }
  const Pools pools(entity, entities);
  const std::int64_t unit = in_steps(1, game);
  for (std::size_t i = 0; i < pools.size(); ++i) {
    kit.pools.push_back({game[entity.archetype].pools[i].resource,
                         entities.resources[entity][i] / unit, pools.capacity(i) / unit});
  }
}

}  // namespace riposte
