// Starts, queues, refuses, cancels and interrupts casts.
#pragma once

#include <span>

#include "systems/casts/aim.hpp"

namespace riposte {

/// Answers each cast with one event, started or refused, on this tick or within the queue window.
/// Then it starts what is queued, and the attacks of those who pursue a unit.
void start_casts(std::span<const Cast> casts, Step& step);

/// Starts the cast if it can start now, and otherwise says nothing.
bool try_cast(const Cast& cast, Entity& caster, Step& step);

/// Starts a skill for a source, with no check or cost. `at` and `unit` are what set it off.
void start_triggered_cast(SkillId skill, Source source, Pose at, EntityId unit, Step& step);

/// By its caster's own will. Returns false if the cast cannot be cancelled.
bool cancel(Entity& entity, Step& step);
/// Ends the entity's cast, if it has one.
void interrupt(Entity& entity, Step& step);
void drop_queued(Entity& entity, Refusal reason, Step& step);

}  // namespace riposte
