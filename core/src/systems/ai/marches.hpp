// Where an NPC goes when it has nobody to fight: along its march, or after its owner.
#pragma once

#include "systems/step.hpp"

namespace riposte {

inline bool is_marching(const NpcMemory& memory) {
  return memory.next < memory.march.waypoints.size();
}
/// Whether it has a march or an owner, and so no fixed home.
bool is_roamer(const Entity& npc, const Step& step);
/// Whether the way that it is on is only its march, or after its owner.
bool is_roaming(const Entity& npc, const Step& step);

/// From which its leash counts.
Position home_of(const Entity& npc, const Step& step);

void march_to(const Entity& npc, Position goal, const Step& step);
/// For one that has nobody to fight.
void roam(const Entity& npc, const Behaviour& behaviour, const Step& step);
void end_fight(const Entity& npc, const Step& step);

}  // namespace riposte
