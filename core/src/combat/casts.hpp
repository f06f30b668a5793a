// Starts, refuses and interrupts casts.
#pragma once

#include <span>

#include "riposte/commands.hpp"
#include "world/step.hpp"

namespace riposte {

/// Answers each cast with one event: started or refused.
void start_casts(std::span<const Cast> casts, Step& step);

/// Ends the entity's cast, if it has one.
void interrupt(Entity& entity, Step& step);

inline bool affects(const Targets& targets, const Entity& caster, const Entity& other) {
  if (caster.id == other.id) return targets.self;
  return caster.team != TeamId::none && caster.team == other.team ? targets.allies
                                                                  : targets.enemies;
}

}  // namespace riposte
