// The skills that an entity can cast now: its own, as its statuses swap, grant and bar them.
#pragma once

#include <vector>

#include "state/entities.hpp"

namespace riposte {

struct BarSlot {
  SkillId skill{};
  int rank = 0;        ///< It cannot be cast at 0.
  SkillId original{};  ///< Whose place it has.
};

/// In the order of its own skills, and then of those that it is granted.
std::vector<BarSlot> swapped_bar(const Entity& entity, const Entities& entities);

/// Visits each slot until `found` holds, and says whether it has.
bool any_on_bar(const Entity& entity, const Entities& entities, const auto& found) {
  if (entities.rules().any_status.swaps)
    return std::ranges::any_of(swapped_bar(entity, entities), found);
  return std::ranges::any_of(entities.casters[entity].skills, [&](const SkillSlot& known) {
    return found(BarSlot{known.skill, known.rank, known.skill});
  });
}

/// The slot that has that skill, or else whose place was that skill's. Its rank is 0 if there is
/// none.
inline BarSlot find_on_bar(const Entity& entity, SkillId skill, const Entities& entities) {
  BarSlot best{skill, 0, skill};
  any_on_bar(entity, entities, [&](const BarSlot& slot) {
    if (slot.rank > 0 && (slot.skill == skill || slot.original == skill)) best = slot;
    return best.rank > 0 && best.skill == skill;
  });
  return best;
}

}  // namespace riposte
