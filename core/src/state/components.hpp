// The parts of an entity's state that are large or seldom used, as plain data.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "riposte/commands.hpp"
#include "state/cast_state.hpp"

namespace riposte {

/// A dash or a push under way.
struct ForcedMove {
  Position to;
  Tick left;
  bool own = false;  ///< A dash, which ends with its cast.
  bool operator==(const ForcedMove&) const = default;
};

/// A unit that an entity attacks again and again.
struct AttackOrder {
  EntityId target{};
  SkillId skill = no_skill;  ///< An NPC has none, and tries all that it knows.
  bool chases = false;
  bool operator==(const AttackOrder&) const = default;
};

/// One of an entity's skills.
struct SkillSlot {
  SkillId skill{};
  int rank = 0;
  int spent = 0;   ///< Charges, as of the last cast.
  Tick recharges;  ///< When the first of those comes back.
  Tick period;
  bool operator==(const SkillSlot&) const = default;
};

struct QueuedCast {
  Cast cast;
  Tick expires;
  Tick tried;
  bool operator==(const QueuedCast&) const = default;
};

/// How far one collider is from where it rests.
struct ColliderPose {
  std::uint32_t collider = 0;
  Pose pose;
  bool operator==(const ColliderPose&) const = default;
};

/// The millimetres that an entity's client can still claim to have moved.
struct MoveBudget {
  double ground = 0;
  double up = 0;
  double down = 0;
  bool operator==(const MoveBudget&) const = default;
};

struct ViolationScore {
  double score = 0;
  Tick as_of;
  std::array<bool, 3> sounded{};  ///< By alarm.
  bool operator==(const ViolationScore&) const = default;
};

/// Only those that differ from what they would otherwise be, in order of name.
using AttributeValues = std::vector<std::pair<AttributeId, double>>;

/// What a cast reads and changes.
struct Caster {
  std::vector<SkillSlot> skills;  ///< The archetype's, and then those that it was given.
  Tick global_ready;
  CastState cast;  ///< Its latest.
};

/// What an entity can go for many ticks without needing.
struct Details {
  /// Of its first two members, which are all that walking reads.
  static constexpr std::size_t walking_bytes =
      sizeof(ForcedMove) + sizeof(std::vector<GroundPoint>);

  ForcedMove forced_move;
  std::vector<GroundPoint> route;  ///< Next first.
  std::optional<Pose> home;        ///< Where it respawns, if not at a spawn point.
  std::optional<Tick> respawns;
  Tick displaced;  ///< When the server last moved it other than by walking.
  Tick staggered_at;
  std::optional<Tick> parry_began;
  MoveBudget move_budget;
  ViolationScore violations;
  AttributeValues base_attributes;       ///< Where they are not its archetype's.
  std::vector<ColliderPose> held_poses;  ///< By commands.
  std::optional<QueuedCast> queued;
};

}  // namespace riposte
