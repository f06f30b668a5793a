// What keeps a cast from starting, whatever its aim.
#pragma once

#include "systems/casts/kit.hpp"
#include "systems/step.hpp"

namespace riposte {

/// Why a cast cannot start now, and when that will pass, if it is known.
struct Blocker {
  Refusal reason;
  std::optional<Tick> until;
};

/// For a living entity that has the skill on its bar.
std::optional<Blocker> find_blocker(const Entity& entity, SkillId id, const Numbers& numbers,
                                    const Step& step);

}  // namespace riposte
