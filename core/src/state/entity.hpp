// The part of an entity's state that nearly every rule reads. The rest is in `Entities`, by slot.
#pragma once

#include <cstdint>

#include "riposte/publication.hpp"

namespace riposte {

static_assert(trait_names.size() <= 16, "`Entity::traits` must hold them all");

/// One that has any of these takes no orders.
inline constexpr Traits compelling =
    bit_of(Trait::fear) | bit_of(Trait::taunt) | bit_of(Trait::mind_control);
/// One that has either can neither move nor cast, but can guard.
inline constexpr Traits stalling = bit_of(Trait::block_stun) | bit_of(Trait::hit_stop);

/// It fills one cache line.
struct alignas(64) Entity {
  EntityId id = EntityId::none;  ///< None in a vacant slot, which has no health either.
  Health health;
  Tick placed;  ///< The last spawn, respawn or teleport, which no sweep or query crosses.
  Tick born;
  Tick staggered_until;
  Tags tags = 0;  ///< With its statuses', as of its last settling.
  ArchetypeId archetype{};
  TeamId team{};
  Slot slot = 0;
  std::uint16_t traits = 0;  ///< As of its last settling.
  bool guard_held = false;
  bool npc = false;

  [[nodiscard]] bool alive() const { return health > Health{}; }
  [[nodiscard]] bool has(Trait trait) const { return (traits & bit_of(trait)) != 0; }
  [[nodiscard]] bool staggered(Tick now) const { return now < staggered_until; }
  [[nodiscard]] bool able(Tick now) const {
    return alive() && !staggered(now) && !has(Trait::stun);
  }
  [[nodiscard]] bool compelled() const { return (traits & compelling) != 0; }
  bool operator==(const Entity&) const = default;
};
static_assert(sizeof(Entity) == 64);

/// Lets a column be indexed by an entity as well as by its slot.
struct SlotRef {
  SlotRef(Slot index) : slot(index) {}
  SlotRef(const Entity& entity) : slot(entity.slot) {}

  Slot slot;
};

/// By team alone. `State::stance` also knows of relations, and of summons that have no team.
inline bool allied(EntityId id, TeamId team, const Entity& other) {
  return id == other.id || (team != TeamId::none && team == other.team);
}

}  // namespace riposte
