// What an NPC decides: whom to fight, when to give up, and where to go meanwhile. A player's
// attack-move borrows the same thinking.
#pragma once

#include "systems/ai/enemy_search.hpp"

namespace riposte {

/// Null if it does not think for itself.
const Behaviour* behaviour_of(const Entity& entity, const Step& step);

/// It may change no more than orders and memories. It lists those who must then be `reset`.
void think(Entity& npc, const Behaviour& behaviour, EnemySearch& enemies,
           std::vector<Slot>& resetting, const Step& step);
/// It goes back to where it belongs, by way of that place if there is one.
void withdraw(const Entity& npc, const Behaviour& behaviour, std::optional<Position> by,
              std::vector<Slot>& resetting, const Step& step);
/// For one that has given up a fight, or has got back from one.
void reset(Entity& npc, Step& step);

/// An idle NPC turns on whoever hits it.
void provoke(const Entity& npc, const Entity& attacker, Health damage, const Step& step);
/// The target that its scripts would have in place of that one.
EntityId let_scripts_choose(const Entity& npc, EntityId target, const Step& step);

void set_march(const Entity& entity, March march, const Step& step);
/// It has been given an order, which ends its march.
void heed_order(const Entity& entity, const Step& step);
/// At its death.
void forget_fight(const Entity& entity, const Step& step);

}  // namespace riposte
