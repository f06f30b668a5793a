// One entity's state, as plain data.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "geometry/plane.hpp"
#include "geometry/stride.hpp"
#include "riposte/commands.hpp"
#include "state/attackers.hpp"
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

/// What the phases read of every entity comes first, so that they load fewer cache lines.
struct Entity {
  EntityId id = EntityId::none;  ///< None in a vacant slot, which has no health either.
  ArchetypeId archetype{};
  TeamId team{};
  Health health;
  Tick placed;  ///< The last spawn, respawn or teleport, which no sweep or query crosses.
  Pose pose;
  Pose pose_before;  ///< At the start of this tick, or where it has been placed since.
  ColliderSet colliders_on = 0;
  Tick staggered_until;
  bool guard_held = false;
  bool npc = false;

  // These follow from its base attributes and statuses, and change only when it is settled.
  bool unsettled = false;
  Speed speed;
  Traits traits = 0;
  Tags tags = 0;

  int saved_strides = 0;
  Heading heading;
  Remainder remainder;
  std::optional<Angle> turning_to;
  ForcedMove forced_move;
  std::vector<Heading> strides;    ///< This tick's.
  std::vector<GroundPoint> route;  ///< Last first.

  AttackOrder attack_order;
  std::optional<Tick> respawns;
  std::vector<ColliderPose> held_poses;  ///< By commands.
  std::vector<ColliderPose> posed;       ///< By those, and then by this tick's swings.
  std::vector<StatusInstance> statuses;
  std::vector<std::int64_t> pools;  ///< In 1/1000ths of a unit times the tick rate.

  std::vector<double> attributes;  ///< As of its last settling.
  Attackers attackers;
  std::vector<SkillSlot> skills;  ///< The archetype's, and then those that it was given.
  Tick global_ready;
  std::optional<QueuedCast> queued;
  CastState casting;

  std::vector<double> base_attributes;
  MoveBudget move_budget;
  Tick displaced;
  Tick staggered_at;
  std::optional<Tick> parry_began;
  Tick born;
  std::optional<Pose> home;  ///< Where it respawns, if not at a spawn point.
  ViolationScore violations;

  [[nodiscard]] bool alive() const { return health > Health{}; }
  [[nodiscard]] bool has(Trait trait) const { return (traits & bit_of(trait)) != 0; }
  [[nodiscard]] double operator[](AttributeId attribute) const {
    return attributes[index_of(attribute)];
  }
  [[nodiscard]] Health full_health() const {
    return Health(
        std::max<std::int64_t>(rounded((*this)[AttributeId::max_health], max_health.count), 1));
  }
  [[nodiscard]] bool staggered(Tick now) const { return now < staggered_until; }
  [[nodiscard]] bool able(Tick now) const {
    return alive() && !staggered(now) && !has(Trait::stun);
  }
  [[nodiscard]] bool busy(Tick now) const { return casting && now < casting.timing.ends; }
  [[nodiscard]] bool guarding(Tick now) const { return guard_held && able(now) && !busy(now); }

  void place(Pose where, Tick now) {
    pose = pose_before = {where.at, normalized(where.yaw)};
    placed = displaced = now;
    move_budget = {};
    remainder = {};
    turning_to.reset();
    forced_move = {};
  }

  /// Further than a sweep can cover, it is a teleport.
  void move_to(Position where, Tick now) {
    if (length(offset(pose_before.at, where)) > real(max_reach)) place({where, pose.yaw}, now);
    pose.at = where;
  }

  /// Drops its route and whomever it chases.
  void halt() {
    heading = {};
    route.clear();
    if (attack_order.chases) attack_order = {};
  }

  /// Stops attacking its target, and chasing it.
  void give_up() {
    if (attack_order.chases) halt();
    attack_order = {};
  }
};

inline bool allied(EntityId id, TeamId team, const Entity& other) {
  return id == other.id || (team != TeamId::none && team == other.team);
}

}  // namespace riposte
