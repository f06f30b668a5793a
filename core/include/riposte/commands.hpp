// Everything that can influence a world from outside.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "riposte/game.hpp"
#include "riposte/units.hpp"

namespace riposte {

struct Spawn {
  ArchetypeId archetype{};
  TeamId team = TeamId::none;
  /// Where it appears, now and after each death. If empty, at a spawn point.
  std::optional<Pose> pose;
};

struct Despawn {
  EntityId entity{};
};

/// Holds until the next one, like a key that is held down.
struct Walk {
  EntityId entity{};
  std::optional<Angle> direction;  ///< Stops if empty.
};

struct Face {
  EntityId entity{};
  Angle yaw;
};

struct Guard {
  EntityId entity{};
  bool raised = true;
};

struct Teleport {
  EntityId entity{};
  Pose pose;
};

struct Switch {
  EntityId entity{};
  std::uint32_t collider = 0;
  bool on = true;
};

/// A direction, a point or a unit, as the skill's `Aim` asks. With nothing, a skill that is aimed
/// by direction goes where its caster faces.
using AimedAt = std::variant<std::monostate, Angle, Position, EntityId>;

struct Cast {
  EntityId entity{};
  SkillId skill{};
  AimedAt aim;
  std::uint64_t sequence = 0;  ///< The caller's own number, repeated in the cast's events.
};

using Command = std::variant<Spawn, Despawn, Walk, Face, Guard, Teleport, Switch, Cast>;

}  // namespace riposte
