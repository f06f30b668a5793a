// Threat tables: whom an NPC has most reason to attack.
#pragma once

#include "systems/step.hpp"

namespace riposte {

/// Past this, the least leaves the table.
inline constexpr std::size_t max_threats = 128;

// These do nothing to one that keeps no table. No amount goes below 0.

void set_threat(const Entity& npc, EntityId enemy, double amount, const Step& step);
/// Times the enemy's multiplier.
void add_threat(const Entity& npc, const Entity& enemy, double amount, const Step& step);
/// It then has as much as any other.
void raise_to_top(const Entity& npc, const Entity& enemy, const Step& step);

/// Of those in its table that it can fight. It keeps its present target unless another has passed
/// that one by the margin. The dead leave the table.
EntityId greatest_threat(const Entity& npc, EntityId present, const Step& step);

/// Gives each of this tick's healers threat with the NPCs that fight whom it healed.
void spread_healing_threat(const Step& step);

}  // namespace riposte
