// One entity's state, as plain data.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "movement/stride.hpp"
#include "riposte/events.hpp"

namespace riposte {

/// A cast under way.
struct Casting {
  CastId id;
  Tick started;
  Tick ends;  ///< The first tick on which the caster is free.
  Pose aim;
  EntityId target{};
  bool operator==(const Casting&) const = default;
};

/// A victim that a swing of the present cast has hit.
struct Touch {
  EntityId victim{};
  std::uint32_t strike = 0;
  std::uint32_t hitbox = 0;
  Tick last_held;  ///< The last tick at whose end the hitbox was still on the victim.
  bool operator==(const Touch&) const = default;
};

struct Entity {
  EntityId id = EntityId::none;  ///< None in a vacant slot, which has no health either.
  ArchetypeId archetype{};
  TeamId team{};

  Pose pose;
  Pose pose_before;  ///< At the start of this tick, or where it has been placed since.
  Tick placed;       ///< The last spawn, respawn or teleport, which no sweep or query crosses.
  Heading heading;
  Remainder remainder;
  std::optional<Angle> turning_to;
  ColliderSet colliders_on = 0;

  Health health;
  Tick staggered_until;
  bool guard_held = false;
  std::optional<Tick> respawns;
  std::optional<Pose> home;  ///< Where it respawns, if not at a spawn point.

  std::optional<Casting> casting;
  std::vector<Touch> touches;
  std::vector<Tick> ready;  ///< When each of the archetype's skills is off cooldown.

  [[nodiscard]] bool alive() const { return health > Health{}; }
  [[nodiscard]] bool staggered(Tick now) const { return now < staggered_until; }
  [[nodiscard]] bool able(Tick now) const { return alive() && !staggered(now); }
  [[nodiscard]] bool guarding(Tick now) const { return guard_held && able(now) && !casting; }

  void place(Pose where, Tick now) {
    pose = pose_before = {where.at, normalized(where.yaw)};
    placed = now;
    remainder = {};
    turning_to.reset();
  }

  bool operator==(const Entity&) const = default;
};

}  // namespace riposte
