#include "systems/casts/skill_bar.hpp"

#include "systems/casts/kit.hpp"

namespace riposte {

std::vector<BarSlot> swapped_bar(const Entity& entity, const Entities& entities) {
  const Game& game = entities.game();
  std::vector<BarSlot> bar;
  for (const SkillSlot& known : entities.casters[entity].skills) {
    if (known.rank != lent_rank) bar.push_back({known.skill, known.rank, known.skill});
  }
  for (const StatusInstance& held : entities.statuses[entity]) {
    const std::vector<SkillSwap>& swaps = game[held.status].swaps;
    const auto is_usable = [&](SkillId skill) {
      return skill != no_skill && can_learn(game[entity.archetype], game[skill]);
    };
    // One status's swaps happen together, so that two skills can trade places.
    for (BarSlot& slot : bar) {
      const auto swap = std::ranges::find(swaps, slot.skill, &SkillSwap::from);
      if (swap == swaps.end()) continue;
      slot = is_usable(swap->to) ? BarSlot{swap->to, slot.rank, slot.original}
                                 : BarSlot{slot.skill, 0, slot.original};
    }
    for (const SkillSwap& grant : swaps) {
      if (grant.from != no_skill || !is_usable(grant.to)) continue;
      const auto had = std::ranges::find(bar, grant.to, &BarSlot::skill);
      BarSlot& slot = had != bar.end() ? *had : bar.emplace_back(BarSlot{grant.to, 0, grant.to});
      slot.rank = std::max(slot.rank, held.source.rank);
    }
  }
  return bar;
}

}  // namespace riposte
