// Starts, queues, refuses, cancels and interrupts casts.
#pragma once

#include <span>

#include "systems/casts/aim.hpp"
#include "systems/casts/skill_bar.hpp"

namespace riposte {

/// Answers each cast with one event, started or refused, on this tick or within the queue window.
/// Then it starts what is queued, and the attacks of those who have an attack order.
void start_casts(std::span<const Cast* const> casts, Step& step);
/// Whether nothing but its aim could keep a living entity from casting that slot's skill now.
bool could_cast(const Entity& entity, const BarSlot& slot, EntityId target, const Step& step);
/// Starts the cast if it can start now, and otherwise says nothing.
bool try_cast(const Cast& cast, Entity& entity, Step& step);
/// Starts a skill for a source, with no check or cost. `at` and `unit` are what set it off.
void start_triggered_cast(SkillId skill, Source source, Pose at, EntityId unit, Step& step);

/// Frees the casters whose recovery is over.
void end_finished_casts(Step& step);
/// By its caster's own will. Returns false if the cast cannot be cancelled.
bool cancel(const Entity& entity, Step& step);
/// Ends the entity's cast, if it has one.
void interrupt(const Entity& entity, Step& step);
/// The same, before this tick's strikes. It must have one.
void break_off(const Entity& entity, Step& step);
void drop_queued(const Entity& entity, Refusal reason, Step& step);

}  // namespace riposte
