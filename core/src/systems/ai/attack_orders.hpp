// Attacks that repeat, and orders to chase a unit.
#pragma once

#include "systems/step.hpp"

namespace riposte {

/// Before anyone moves, so that all of them see the same positions.
void steer_attackers(Step& step, SimdBuffer<std::uint32_t>& scratch, std::vector<Slot>& slots);

/// Casts at its target, if a skill is ready and in reach.
void attack_target(Entity& entity, Step& step);

/// The first of its attacks that can affect that unit, as an order names it. `no_skill` if none
/// can.
SkillId attack_for(const Entity& entity, const Entity& target, const Step& step);

}  // namespace riposte
