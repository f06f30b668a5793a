#include "systems/casts/kit.hpp"

#include "systems/casts/skill_bar.hpp"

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
      : pools_(entities.game()[entity.archetype].pools), numbers_(entities.numbers(entity)) {}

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

/// That many ticks, with what rounding owes, times the factor.
Tick stretched(Tick time, std::int32_t& owed, double factor) {
  const double exact =
      (static_cast<double>(time.count) + (owed / static_cast<double>(millionths))) * factor;
  const Tick ticks(std::max<std::int64_t>(rounded(exact, last_tick.count / 4), 1));
  owed = static_cast<std::int32_t>(
      nearest_whole(std::clamp(exact - static_cast<double>(ticks.count), -0.5, 0.5) * millionths));
  return ticks;
}

}  // namespace

SkillSlot& slot_for(Caster& caster, SkillId skill) {
  const auto known = std::ranges::find(caster.skills, skill, &SkillSlot::skill);
  return known != caster.skills.end() ? *known
                                      : caster.skills.emplace_back(SkillSlot{skill, lent_rank});
}

SkillSlot recharged(SkillSlot known, Tick now) {
  if (known.spent == 0 || now < known.recharges) return known;
  const std::int64_t back =
      std::min<std::int64_t>(((now - known.recharges).count / known.period.count) + 1, known.spent);
  known.spent -= static_cast<int>(back);
  known.recharges += Tick(back * known.period.count);
  return known;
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

void pay(const Entity& entity, SkillId id, const Numbers& numbers, Tick now, Rounding rounding,
         Entities& entities) {
  const Game& game = entities.game();
  Caster& caster = entities.casters.edit(entity);
  caster.cast.paid.clear();
  for (const Cost& cost : game[id].costs) {
    caster.cast.paid.push_back(std::max(numbers(cost.amount), 0.0));
    gain(entity, cost.resource, -caster.cast.paid.back(), entities);
  }
  if (uses_global_cooldown(game[id])) caster.global_ready = now + game.ticks(game.global_cooldown);

  SkillSlot& known = slot_for(caster, id);
  const Period cooldown = entities.rules()[id].recharge(numbers).cooldown;
  if (cooldown.ticks == Tick{}) return;
  // Rounding is carried only from one cast to the next that follows it as soon as it can.
  if (known.recharges != now) known.owed = 0;
  known = recharged(known, now);
  known.period = cooldown.ticks;
  if (++known.spent == 1)
    known.recharges =
        now + (rounding == Rounding::carried ? take_period(cooldown, known.owed) : cooldown.ticks);
}

void refund(const Entity& entity, Tick now, const Entities& entities, Caster& caster,
            std::span<std::int64_t> resources) {
  const Pools pools(entity, entities);
  const std::vector<Cost>& costs = entities.game()[caster.cast.skill()].costs;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const std::size_t pool = pools.find(costs[i].resource);
    resources[pool] =
        pools.clamped(pool, resources[pool] + in_steps(caster.cast.paid[i], entities.game()));
  }
  SkillSlot& known = *find_skill(caster, caster.cast.skill());
  known = recharged(known, now);
  known.spent = std::max(known.spent - 1, 0);
}

void stretch_attacks(const Entity& entity, double factor, Tick now, Entities& entities) {
  const Game& game = entities.game();
  const auto stretch = [&](Tick& time, std::int32_t owed = 0) {
    if (time > now) time = now + stretched(time - now, owed, factor);
    return owed;
  };
  Caster& caster = entities.casters.edit(entity);
  for (SkillSlot& known : caster.skills) {
    if (!game[known.skill].attack || recharged(known, now).spent == 0) continue;
    known = recharged(known, now);
    known.owed = stretch(known.recharges, known.owed);
  }
  if (!caster.cast || !game[caster.cast.skill()].attack) return;
  Timing& timing = caster.cast.timing;
  Tick recovery = now + (timing.ends - std::max(timing.recovers, now));
  stretch(recovery);
  for (StrikeWindow& window : timing.windows) {
    if (&window == timing.windows.data()) timing.recovers = {};
    stretch(window.first);
    timing.recovers = std::max(timing.recovers, window.last() + window.active);
  }
  timing.ends = std::max(timing.recovers, now) + (recovery - now);
}

std::optional<double> amount_of(const Entity& entity, ResourceId resource,
                                const Entities& entities) {
  const Pools pools(entity, entities);
  const std::size_t pool = pools.find(resource);
  if (pool == pools.size()) return std::nullopt;
  return static_cast<double>(entities.resources[entity][pool]) /
         static_cast<double>(in_steps(1, entities.game()));
}

void fill_pools(const Entity& entity, Entities& entities) {
  const Pools pools(entity, entities);
  for (std::size_t i = 0; i < pools.size(); ++i)
    entities.resources[entity][i] = pools.clamped(i, pools.start(i));
}

void fill_pool(const Entity& entity, std::size_t pool, Entities& entities) {
  const Pools pools(entity, entities);
  entities.resources[entity][pool] = pools.clamped(pool, pools.start(pool));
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
  any_on_bar(entity, entities, [&](const BarSlot& slot) {
    if (slot.rank == lent_rank) return false;  // A patch has taken away the status that lent it.
    const SkillSlot* last_cast = find_skill(caster, slot.skill);
    const SkillSlot known =
        last_cast != nullptr ? recharged(*last_cast, now) : SkillSlot{slot.skill};
    const Skill& skill = game[known.skill];
    const Numbers numbers = cast_numbers(entity, skill, slot.rank, entities);
    const int charges = entities.rules()[known.skill].recharge(numbers).charges;
    const Tick ready = std::max(charged_at(known, charges, now),
                                uses_global_cooldown(skill) ? caster.global_ready : Tick{});
    kit.skills.push_back(
        {known.skill, slot.rank, std::max(charges - known.spent, 0), ready > now ? ready : Tick{},
         can_afford(entity, skill, numbers, entities),
         slot.original != slot.skill ? std::optional(slot.original) : std::nullopt});
    return false;
  });
  const Pools pools(entity, entities);
  const std::int64_t unit = in_steps(1, game);
  for (std::size_t i = 0; i < pools.size(); ++i) {
    kit.pools.push_back({game[entity.archetype].pools[i].resource,
                         entities.resources[entity][i] / unit, pools.capacity(i) / unit});
  }
}

}  // namespace riposte
