// The parts of an entity's state that are large or seldom used, as plain data.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "base/copy_on_write.hpp"
#include "geometry/stride.hpp"
#include "riposte/commands.hpp"
#include "riposte/prediction.hpp"
#include "state/cast_state.hpp"
#include "state/relations.hpp"
#include "terrain/paths/path_search.hpp"

namespace riposte {

/// A dash, a push, a leap or a blink under way.
struct ForcedMove {
  Position to;
  Tick left;
  bool own = false;       ///< A dash, which ends with its cast.
  std::int64_t pull = 0;  ///< A leap has some, as `Leap` says.
  bool blink = false;
  bool rebounds = false;  ///< It ends at a wall, and goes on as its entity's `Rebound` says.

  [[nodiscard]] Leap leap() const { return pull > 0 ? Leap{to, left, pull} : Leap{}; }
  bool operator==(const ForcedMove&) const = default;
};

/// Why an entity is on its way.
enum class Purpose : std::uint8_t {
  none,
  order,
  chase,   ///< It has no goal while it can go straight at its target.
  search,  ///< To where an NPC lost its target, from where it goes home.
  home,
  march,  ///< Along its `March`, or back to its owner.
};

/// A path that an entity follows, or waits for.
struct Journey {
  std::vector<Waypoint> waypoints;  ///< Next first.
  std::optional<Tick> asked;        ///< It has waited for a search since then.
  Purpose purpose{};
  std::optional<Position> goal;
  bool reaches = false;
  bool unfinished = false;  ///< It needs another search at its last waypoint.
  Length nearest;           ///< The nearest that it has been to its next waypoint. 0 at first.
  int stalled = 0;          ///< The ticks that it has walked since then.
  int retries = 0;
  int in_vain = 0;    ///< About how many ticks a chaser has had no way to its target.
  Tick jammed_until;  ///< It has lately been stuck, and squeezes past those who come the other way.

  [[nodiscard]] bool under_way() const { return asked || !waypoints.empty(); }
  bool operator==(const Journey&) const = default;
};

struct Fall {
  Speed rise;
  /// A client that strides falls with each stride. It can hang this many more ticks for late ones.
  int patience = 0;
  bool loose =
      false;  ///< It is in the air, or may be. Otherwise it is known to stand on the ground.

  bool operator==(const Fall&) const = default;
};

/// A walker keeps to one side of those in its way, or it would dither between two of them.
struct Sidestep {
  int side = 0;  ///< 1 for its right, and -1 for its left.
  Tick until;

  bool operator==(const Sidestep&) const = default;
};

/// What bounds the claims of a client that is in the air.
struct Airtime {
  Length peak;     ///< The highest that it can get.
  Tick since;      ///< When it last touched anything.
  Speed momentum;  ///< The greatest speed that it has lately had.
  Tick momentum_ends;

  bool operator==(const Airtime&) const = default;
};

/// One `Stride`.
struct QueuedStride {
  Heading heading;
  bool jump = false;
  bool dive = false;
};

/// A unit that an entity attacks again and again.
struct AttackOrder {
  EntityId target{};
  SkillId skill = no_skill;  ///< An NPC has none, and tries all that it knows.
  bool chases = false;
  bool distant = false;  ///< Its NPC thinks only on its turns, as any target is far off.
  bool operator==(const AttackOrder&) const = default;
};

/// The rank of a slot that only keeps the cooldown of a skill that a status lends.
inline constexpr int lent_rank = -1;

/// One of an entity's skills.
struct SkillSlot {
  SkillId skill{};
  int rank = 0;
  int spent = 0;          ///< Charges, as of the last cast.
  std::int32_t owed = 0;  ///< What rounding its last cooldown left over, as in `Period`.
  Tick recharges;         ///< When the first of those comes back.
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

/// What rounding the pulses on an entity has left over, in 60,000ths of a point of health.
struct Fractions {
  std::int16_t damage = 0;
  std::int16_t healing = 0;
  bool operator==(const Fractions&) const = default;
};

/// The rest of a push that comes back off a wall.
struct Rebound {
  Position to;
  Tick left;
  bool operator==(const Rebound&) const = default;
};

/// Who made an entity, and when it leaves by itself.
struct Tenure {
  bool by_game = false;  ///< A wave, a skill or a script made it, and not a command.
  EntityId owner{};
  SkillId skill = no_skill;  ///< That summoned it.
  bool commandable = false;
  bool copy = false;
  std::optional<Tick> leaves;
  std::optional<Tick> decays;  ///< When its corpse does.
  bool operator==(const Tenure&) const = default;
};

struct Threat {
  EntityId enemy{};
  double amount = 0;
  bool operator==(const Threat&) const = default;
};

/// What an entity remembers if it does more than chase the nearest enemy.
struct NpcMemory {
  March march;
  std::uint32_t next = 0;          ///< Of its waypoints.
  std::optional<Position> anchor;  ///< Where it left its march, from which its leash counts.
  std::vector<Threat> threat;      ///< In order of id.
  bool heading_on = false;  ///< It has set off for that waypoint, and nothing has stopped it.
  bool engaged = false;
  bool withdrawing = false;     ///< It has given up a fight, and is on its way back.
  bool taken_over = false;      ///< By a script.
  std::optional<Tick> ordered;  ///< When it was last told where to go.
  bool operator==(const NpcMemory&) const = default;
};

struct EntityExtras {
  ScriptValues variables;
  std::optional<TeamId> own_team;  ///< While it is mind-controlled.
  Rebound rebound;
  Affiliation affiliation;
  bool operator==(const EntityExtras&) const = default;
};

/// What a cast reads and changes.
struct Caster {
  std::vector<SkillSlot> skills;  ///< The archetype's, and then those that it was given.
  Tick global_ready;
  CastState cast;  ///< Its latest.
};

/// What an entity can go for many ticks without needing.
struct Details {
  /// Of its first members, which are all that walking on a flat map reads.
  static constexpr std::size_t walking_bytes = sizeof(ForcedMove) + sizeof(Fall) +
                                               (2 * sizeof(std::vector<GroundPoint>)) +
                                               sizeof(std::optional<Tick>);
  /// The same for following a path, and for an NPC's thinking.
  static constexpr std::size_t chasing_bytes = walking_bytes + sizeof(Journey);

  ForcedMove forced_move;
  Fall fall;
  std::vector<GroundPoint> route;  ///< Next first.
  Journey journey;
  std::optional<Pose> home;  ///< Where it respawns, if not at a spawn point.
  std::optional<Tick> respawns;
  Tick displaced;  ///< When the server last moved it other than by walking.
  Tick staggered_at;
  std::optional<Tick> parry_began;
  AttributeValues base_attributes;       ///< Where they are not its archetype's.
  std::vector<ColliderPose> held_poses;  ///< By commands.
  Sidestep sidestep;
  // Few have these, so they take no room until they are set.
  CopyOnWrite<std::optional<QueuedCast>> queued;
  CopyOnWrite<ViolationScore> violations;
  CopyOnWrite<MoveBudget> move_budget;
  CopyOnWrite<Airtime> airtime;
  CopyOnWrite<Tenure> tenure;
  CopyOnWrite<NpcMemory> memory;
  CopyOnWrite<EntityExtras> extras;
};

}  // namespace riposte
