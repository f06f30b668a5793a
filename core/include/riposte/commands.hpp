// Everything that can influence a world from outside.
//
// A command's `action` is internal. It names the message in batch.proto whose fields are, in order,
// the command's members after `entity`. Backends and scenarios can then give it with no more code.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "riposte/game.hpp"
#include "riposte/units.hpp"

namespace riposte {

struct Spawn {
  ArchetypeId archetype{};
  TeamId team = TeamId::none;
  /// Where it appears, now and after each death. If empty, at a spawn point.
  std::optional<Pose> pose;
  bool npc = false;  ///< It acts by its archetype's behaviour, if that has one.
  std::vector<std::pair<AttributeId, double>> attributes;  ///< In place of its archetype's.
  /// Who gets its kills, and whose player can command it. It leaves with that one.
  EntityId owner{};
  std::optional<Duration> lasts;
};

struct Despawn {
  static constexpr std::string_view action = "despawn";
  EntityId entity{};
};

/// Holds until the next one, like a key that is held down.
struct Walk {
  EntityId entity{};
  std::optional<Angle> direction;  ///< Stops if empty.
};

/// One tick's walk and no more, for a client that predicts. An entity earns one for each tick in
/// which it does not walk otherwise, and can save half a second's worth, to catch up after a stall.
struct Stride {
  EntityId entity{};
  std::optional<Angle> direction;  ///< It stands if empty.
  bool jump = false;               ///< One that flies climbs.
  bool dive = false;               ///< One that flies sinks.
};

/// Where a client says that its entity now is. A refusal leaves it where it was.
struct ClaimMove {
  EntityId entity{};
  Pose pose;
  std::optional<Tick> heard;  ///< The latest tick that the client had received.
};

/// For an entity that the backend moves. Unlike a teleport, it passes through the space between.
struct Move {
  EntityId entity{};
  Pose pose;
};

/// Says that the server has lost time, so that moves which no longer fit are corrected unblamed.
struct Pardon {
  EntityId entity{};
};

/// Adds to an entity's score for something that happened outside the world.
struct Accuse {
  EntityId entity{};
  Offence offence{};
};

inline constexpr std::size_t max_waypoints = 256;

/// Walks to each in turn, in straight lines, until it arrives or a wall leaves it no way forward.
struct Route {
  static constexpr std::string_view action = "route";
  EntityId entity{};
  std::vector<GroundPoint> waypoints;
};

/// Finds a path, reports it in a `PathPlanned`, and walks it. One whose movement is claimed only
/// gets the report.
struct GoTo {
  static constexpr std::string_view action = "go_to";
  EntityId entity{};
  Position at;
};

/// It does nothing unless the entity stands on the ground and is free to walk.
struct Jump {
  static constexpr std::string_view action = "jump";
  EntityId entity{};
};

/// Chases a unit, and attacks it with the first attack that can affect it.
struct Attack {
  static constexpr std::string_view action = "attack";
  EntityId entity{};
  EntityId target{};
};

/// Ends a cast, a queued cast, a repeating attack and a chase. A cast that has not yet struck
/// gives back its cost and its charge.
struct Cancel {
  static constexpr std::string_view action = "cancel";
  EntityId entity{};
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

struct SwitchCollider {
  static constexpr std::string_view action = "switch_collider";
  EntityId entity{};
  std::uint32_t collider = 0;
  bool on = true;
};

/// It gains a skill that it lacks, if it has the hitboxes and resources for it. Rank 0 bars one.
struct SetSkill {
  static constexpr std::string_view action = "set_skill";
  EntityId entity{};
  SkillId skill{};
  int rank = 1;
};

/// Its base, to which statuses add.
struct SetAttribute {
  EntityId entity{};
  AttributeId attribute{};
  double value = 0;
};

/// Of the living, from 1 to its greatest.
struct SetHealth {
  EntityId entity{};
  Health health;
};

struct SetResource {
  static constexpr std::string_view action = "set_resource";
  EntityId entity{};
  ResourceId resource{};
  double amount = 0;
};

/// A direction, a point or a unit, as the skill's `Aim` asks. With nothing, a skill that is aimed
/// by direction goes where its caster faces.
using AimedAt = std::variant<std::monostate, Angle, Position, EntityId>;

/// What a client says that it was showing, and what the server has measured of its link.
struct Rewind {
  Moment claimed;
  Duration round_trip{};  ///< With its jitter.
  Duration queueing{};    ///< From the cast's arrival until this step.
  /// How old its client's news was on arrival. A stall excuses an old claim, but buys no rewind.
  Duration behind{};
  bool operator==(const Rewind&) const = default;
};

struct Cast {
  EntityId entity{};
  SkillId skill{};
  AimedAt aim;
  std::uint64_t sequence = 0;    ///< The caller's own number, repeated in the cast's events.
  std::optional<Rewind> rewind;  ///< It is judged in the present if empty.
  Angle pitch;                   ///< With a direction. It is held within the skill's `max_pitch`.
  std::optional<Angle> yaw;      ///< For a skill of two points. If empty, away from the caster.
  bool operator==(const Cast&) const = default;
};

inline constexpr std::size_t max_claimed_targets = 64;

struct ClaimHits {
  EntityId entity{};
  std::uint64_t cast = 0;  ///< The sequence of its latest.
  std::vector<EntityId> targets;
  std::optional<Rewind> rewind;
};

/// A hit that belongs to no skill, and lands before the next command. Resistances, shields and
/// invulnerability count; a guard does not.
struct DealDamage {
  static constexpr std::string_view action = "damage";
  EntityId entity{};
  Health amount;
  std::optional<DamageTypeId> type;
  EntityId source{};  ///< Who gets the credit, if anyone.
};

struct GiveHealing {
  static constexpr std::string_view action = "heal";
  EntityId entity{};
  Health amount;
  EntityId source{};
};

struct Revive {
  EntityId entity{};
  std::optional<Pose> pose;      ///< Where it lies, if empty.
  std::optional<Health> health;  ///< Full if empty.
};

struct SetTeam {
  static constexpr std::string_view action = "set_team";
  EntityId entity{};
  TeamId team{};
};

/// It has no charge for that long. 0 gives every charge back.
struct SetCooldown {
  static constexpr std::string_view action = "set_cooldown";
  EntityId entity{};
  SkillId skill{};
  Duration left{};
};

struct GiveStatus {
  static constexpr std::string_view action = "add_status";
  EntityId entity{};
  StatusId status{};
  std::optional<Duration> duration;  ///< The status's own if empty.
  int rank = 1;
  EntityId source{};
};

struct EndStatus {
  static constexpr std::string_view action = "remove_status";
  EntityId entity{};
  StatusId status{};
};

/// Holds any collider but the body away from where it rests, as a keyframe does.
struct PoseCollider {
  EntityId entity{};
  std::uint32_t collider = 0;
  Pose pose;
};

/// Shows an entity whatever the range, the walls and its stealth.
struct Reveal {
  static constexpr std::string_view action = "reveal";
  EntityId entity{};
  TeamId team{};        ///< To everyone if none.
  Duration duration{};  ///< 0 ends it.
};

/// Adds a named wall, or replaces the one of that name. With no points, it removes it. Walls change
/// before any other command of their step.
struct SetWall {
  Wall wall;
};

/// For a world that has lost its last ticks: no id that those gave out is given again.
struct NewEpoch {
  std::uint32_t epoch = 0;  ///< Greater than any before.
};

/// Walks to each in turn by a path, and fights the enemies that it meets on the way.
struct AttackMove {
  static constexpr std::string_view action = "attack_move";
  EntityId entity{};
  std::vector<Position> waypoints;
  bool patrol = false;  ///< After the last, it goes to the first again.
};

/// Internal.
inline constexpr std::size_t max_signal = 4096;

/// Internal: for the game's scripts, as a message from that entity.
struct Signal {
  static constexpr std::string_view action = "signal";
  EntityId entity{};
  std::string text;
};

inline constexpr std::size_t max_group_name = 64;
inline constexpr std::size_t max_groups = 16;         ///< Of one entity.
inline constexpr std::size_t max_own_relations = 64;  ///< The same.
inline constexpr std::size_t max_group_relations = 4096;

/// A group, such as a party or a faction, exists as soon as anything names it.
struct JoinGroup {
  EntityId entity{};
  std::string group;
};

struct LeaveGroup {
  EntityId entity{};
  std::string group;
};

/// An entity, or the name of a group or a team.
using RelationSide = std::variant<EntityId, std::string>;

/// It holds both ways.
struct SetRelation {
  RelationSide first;
  RelationSide second;
  std::optional<Stance> stance;  ///< The relation ends if this is empty.
};

/// Internal: takes an entity and its summons out before the tick begins, so that nothing happens to
/// them after `World::export_character`.
struct Withdraw {
  EntityId entity{};
};

/// Internal: brings in an exported character, which plays from the next tick. Its parts take ids in
/// a row, from the one that its `Spawned` gives.
struct Import {
  std::string character;
  std::optional<Pose> pose;  ///< Its own if empty. If there is no room there, a spawn point.
  std::optional<TeamId> team;
  /// For each of the export's `others`: who that is in this world, or none.
  std::vector<EntityId> others;
};

/// Internal: gives an entity the violation score that its player had that long ago, unless its own
/// is higher.
struct RaiseScore {
  EntityId entity{};
  double score = 0;
  Tick ago;
};

using Command =
    std::variant<Spawn, Despawn, Walk, Stride, Route, Attack, Cancel, Face, Guard, Teleport,
                 SwitchCollider, SetSkill, SetAttribute, SetHealth, SetResource, ClaimMove, Move,
                 Pardon, Accuse, Cast, ClaimHits, DealDamage, GiveHealing, Revive, SetTeam,
                 SetCooldown, GiveStatus, EndStatus, PoseCollider, Reveal, SetWall, NewEpoch, GoTo,
                 Jump, AttackMove, Signal, JoinGroup, LeaveGroup, SetRelation, Withdraw, Import,
                 RaiseScore>;

}  // namespace riposte
