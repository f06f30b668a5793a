// Everything that a world reports.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "riposte/game.hpp"
#include "riposte/units.hpp"

namespace riposte {

enum class Refusal : std::uint8_t {
  unknown_entity = 1,
  dead,
  staggered,
  guarding,
  busy,           ///< Another cast is under way.
  unknown_skill,  ///< Not one of the caster's.
  cooldown,
  wrong_aim,     ///< Not the kind of aim that the skill takes.
  no_target,     ///< The aimed unit is gone, dead or hidden.
  wrong_target,  ///< The skill does not affect that unit.
  out_of_range,
  out_of_world,
  unknown_archetype,
  unknown_team,
  unknown_collider,
  cannot_guard,
  world_full,
  stunned,
  silenced,
  rooted,  ///< The skill dashes.
  global_cooldown,
  no_resource,
  too_close,
  not_facing,
  blocked,   ///< A wall is in the way.
  no_combo,  ///< It must follow another skill.
  replaced,  ///< It was queued, and a later cast or a cancel took its place.
  too_deep,  ///< Too many skills in a row have started each other.
  bad_value,
  too_fast,        ///< It has not earned that stride or that distance.
  wrong_movement,  ///< Its archetype is not moved in that way.
  no_strike,       ///< That cast has no strike whose hits can be claimed now.
  already_hit,
  alive,   ///< Only the dead can be revived.
  paused,  ///< Its room is.
  unknown_wall,
  too_many_hits,      ///< The tick passed `Game::max_hits`.
  too_many_contacts,  ///< The tick passed `Game::max_contacts`.
  disarmed,
  controlled,   ///< It takes no orders: it is feared, taunted or mind-controlled.
  not_allowed,  ///< The skill's condition does not hold.
};

/// The enumerator's own name.
[[nodiscard]] std::string_view name_of(Refusal refusal);

/// For an entity that a wave, a skill or a script has made.
inline constexpr std::size_t no_command = UINT32_MAX;

struct Spawned {
  EntityId entity{};
  std::size_t command = 0;  ///< Its index among the step's commands.
  EntityId owner{};
  bool operator==(const Spawned&) const = default;
};

struct Despawned {
  EntityId entity{};
  bool operator==(const Despawned&) const = default;
};

/// For any command but a cast.
struct CommandRefused {
  std::uint64_t command = 0;
  Refusal reason{};
  bool operator==(const CommandRefused&) const = default;
};

/// Names one cast in all of its events.
struct CastId {
  EntityId caster{};
  SkillId skill{};
  std::uint64_t sequence = 0;  ///< 0 for a cast that no command asked for.
  bool operator==(const CastId&) const = default;
};

struct CastStarted {
  CastId cast;
  Pose aim;           ///< Where its areas would stand now.
  EntityId target{};  ///< The aimed unit, if any.
  std::optional<Moment> claimed;
  Moment used;  ///< At which it sees its targets. Its later strikes lag by as much.
  Angle pitch;
  bool operator==(const CastStarted&) const = default;
};

struct CastRefused {
  CastId cast;
  Refusal reason{};
  bool operator==(const CastRefused&) const = default;
};

struct CastInterrupted {
  CastId cast;
  bool operator==(const CastInterrupted&) const = default;
};

enum class Outcome : std::uint8_t {
  landed = 1,
  guarded,
  already_dead,  ///< Another hit of the same tick killed the victim first.
  parried,
  immune,
  evaded,
};

[[nodiscard]] std::string_view name_of(Outcome outcome);

/// Any strike or pulse that reaches an entity, to harm it or to help it.
struct Hit {
  CastId cast;
  EntityId victim{};
  std::uint32_t hurtbox = 0;
  Outcome outcome = Outcome::landed;
  Health damage;    ///< The health that the victim lost.
  Health health;    ///< The health that it has left.
  Health absorbed;  ///< By its shields.
  Health healing;
  bool critical = false;
  std::optional<StatusId> status;  ///< The one whose pulse this is.
  std::optional<Position> impact;  ///< Where a ray met the hurtbox, as its caster saw it.
  bool operator==(const Hit&) const = default;
};

struct Died {
  EntityId entity{};
  EntityId killer{};
  SkillId skill{};
  std::vector<EntityId> assists;  ///< The other enemies that hit it within the assist window.
  bool operator==(const Died&) const = default;
};

struct StatusChanged {
  EntityId entity{};
  StatusId status{};
  int stacks = 0;  ///< 0 when it ends.
  bool operator==(const StatusChanged&) const = default;
};

/// A skill, an area, a projectile, a status or some of a strike's hits were left out, as too many.
/// For contacts that were left out, it names no cast.
struct LimitReached {
  CastId cast;
  Refusal reason{};
  bool operator==(const LimitReached&) const = default;
};

/// The answer to one target of a `ClaimHits`. A `Hit` follows unless it is refused.
struct HitJudged {
  CastId cast;
  EntityId target{};
  std::optional<Refusal> refusal;
  Length miss;  ///< From the strike to the target, as it was shown.
  bool operator==(const HitJudged&) const = default;
};

struct Violation {
  EntityId entity{};
  Offence offence{};
  std::int64_t excess = 0;  ///< Past the limit: in millimetres, or for a time in milliseconds.
  double score = 0;
  bool operator==(const Violation&) const = default;
};

/// An entity's score has risen past a threshold.
struct Flagged {
  EntityId entity{};
  Alarm alarm{};
  Offence offence{};  ///< The latest.
  double score = 0;
  bool operator==(const Flagged&) const = default;
};

struct Respawned {
  EntityId entity{};
  bool operator==(const Respawned&) const = default;
};

/// One of an entity's colliders or, with no entity, one of the map's triggers.
struct ColliderId {
  EntityId entity{};
  std::uint32_t index = 0;
  bool operator==(const ColliderId&) const = default;
};

/// Each enter and each exit is reported twice, once from each side.
struct Contact {
  ColliderId own;
  ColliderId other;
  bool entered = true;
  bool operator==(const Contact&) const = default;
};

/// Answers a `GoTo`, and comes again whenever the path changes.
struct PathPlanned {
  EntityId entity{};
  bool reaches = false;  ///< Or else the path ends as near to the goal as it can.
  bool partial = false;  ///< It is too long to plan at once. The rest follows at its end.
  std::vector<Position> waypoints;  ///< None if the entity has given up where it stands.

  bool operator==(const PathPlanned&) const = default;
};

/// Internal: a script's call that ended in an error, and so did nothing, or one of whose requests
/// was refused.
struct ScriptFailed {
  std::string handler;  ///< Such as "skill.rend.on_hit", or the key that holds an expression.
  std::string file;
  int line = 0;
  std::string message;
  EntityId entity{};  ///< Whom it ran for.
  bool operator==(const ScriptFailed&) const = default;
};

/// Internal: from a script, for the backend.
struct ScriptReported {
  std::string name;
  ScriptValues values;
  bool operator==(const ScriptReported&) const = default;
};

/// Internal: who sees a property. Each includes those before it.
enum class ShownTo : std::uint8_t { owner, team, everyone };

/// Internal: from a script, for the clients who see that entity.
struct PropertyChanged {
  EntityId entity{};
  std::string name;
  std::optional<std::string> value;  ///< Empty if it is removed.
  ShownTo shown_to{};
  bool operator==(const PropertyChanged&) const = default;
};

/// A script has ended the match. It comes once, and the world can still be stepped.
struct MatchEnded {
  TeamId winner{};
  bool operator==(const MatchEnded&) const = default;
};

using Event =
    std::variant<Spawned, Despawned, CommandRefused, CastStarted, CastRefused, CastInterrupted, Hit,
                 Died, Respawned, Contact, StatusChanged, LimitReached, HitJudged, Violation,
                 Flagged, PathPlanned, ScriptFailed, ScriptReported, PropertyChanged, MatchEnded>;
using Events = std::vector<Event>;

}  // namespace riposte
