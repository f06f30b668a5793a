// Attacks that repeat, orders to chase a unit, and the NPCs' choice of whom to chase.
#pragma once

#include "systems/step.hpp"

namespace riposte {

/// Before anyone moves, so that all of them see the same positions.
void steer_attackers(const Step& step, Column<std::uint32_t>& scratch, std::vector<Slot>& slots);

/// Casts at its target, if a skill is ready and in reach.
void attack_target(Entity& entity, Step& step);

/// An idle NPC turns on whoever hits it.
void provoke(const Entity& npc, const Entity& attacker, const Step& step);

}  // namespace riposte
