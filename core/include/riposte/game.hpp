// The rules of one game, as data: who can be spawned, what they can cast, and what is on the map.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "riposte/conduct.hpp"
#include "riposte/map.hpp"
#include "riposte/skill.hpp"
#include "riposte/variables.hpp"

namespace riposte {

class ScriptProgram;

/// Counts a game's teams from 1. An entity with no team is the enemy of all but its summons.
enum class TeamId : std::uint32_t { none = 0 };

/// How two entities stand to each other. Their teams decide it, unless a relation does.
enum class Stance : std::uint8_t { hostile, neutral, friendly };
/// Internal.
inline constexpr std::array<std::string_view, 3> stance_names{"hostile", "neutral", "friendly"};

enum class Role : std::uint8_t {
  hurtbox,  ///< Can be hit.
  hitbox,   ///< Hits during its owner's swing.
  trigger,  ///< Only reports contacts.
};

/// The first three layers are named after the roles.
constexpr Layers layer_of(Role role) { return Layers{1} << static_cast<unsigned>(role); }

/// A set of one archetype's colliders, one bit for each index.
using ColliderSet = std::uint64_t;

struct Collider {
  std::string name;
  Role role = Role::hurtbox;
  /// `at` is right, up and forward of the owner, and `yaw` adds to the owner's.
  Body body;
  Layers layers = layer_of(role);
  /// Two colliders make contact when either touches a layer that the other is in.
  Layers touches = role == Role::hurtbox ? 0 : layer_of(Role::hurtbox);
  bool on = true;         ///< At spawn.
  double multiplier = 1;  ///< Of the damage that comes through this hurtbox.
};

struct GuardRules {
  Angle arc = full_turn;
  Duration parry{};              ///< From raising the guard.
  Duration parry_stagger{};      ///< Of an attacker who is parried at close quarters.
  Duration parry_cooldown{500};  ///< From one parry window's start to the next's.
};

/// One archetype's store of a resource. Its formulas use the holder's attributes.
struct Pool {
  ResourceId resource{};
  Scaled<double> max;
  Scaled<double> regeneration;          ///< Each second. It can be negative.
  std::optional<Scaled<double>> start;  ///< Of each life. Full if empty.
};

/// An NPC with these attacks whoever has done most to it.
struct ThreatRules {
  double healing = 0.5;                   ///< For each point that heals one in its table.
  double margin = 1.1;                    ///< Times its target's threat, which another must pass.
  std::optional<AttributeId> multiplier;  ///< Of whoever makes the threat.
};

/// An NPC chases the nearest enemy that it sees, and casts the first of its skills that it can.
struct Behaviour {
  Length aggro;
  Length leash = 50_m;           ///< It gives up and walks home when it is this far from there.
  std::vector<Tags> priorities;  ///< It picks one with the first of these, or else the next.
  std::optional<ThreatRules> threat;
  Length assist;        ///< It joins the fights that allies begin within this range.
  bool resets = false;  ///< When it gives up, nothing can harm or turn it, and it recovers.
};

struct KnownSkill {
  SkillId skill{};
  int rank = 1;  ///< 0 until it is learnt.
};

/// Who says where an entity is.
enum class Movement : std::uint8_t {
  simulated,  ///< The server, from its inputs.
  claimed,    ///< Its client, which the server checks.
  backend,    ///< The program that runs the world, unchecked.
};

struct Archetype {
  std::string name;
  Health health;
  Speed speed;
  std::vector<Collider> colliders;  ///< The first is its body, which stands where it does.
  std::vector<KnownSkill> skills;
  std::vector<StatusId> passives;  ///< Held from the start of each life.
  std::vector<std::pair<AttributeId, double>> attributes;
  std::vector<Pool> pools;
  Tags tags = 0;
  std::optional<Duration> respawn;  ///< The dead stay dead if empty.
  std::optional<GuardRules> guard;
  std::optional<Behaviour> behaviour;
  bool solid = false;  ///< Solid entities cannot walk into each other.
  bool playable = true;
  Movement movement = Movement::simulated;
  Speed climb_speed{6000};  ///< For claimed moves, and for flying.
  Speed fall_speed{55'000};
  Length jump;              ///< How high.
  bool flies = false;       ///< Gravity does not pull it. It climbs and sinks at its `climb_speed`.
  bool any_attack = false;  ///< An attack order uses whichever of its attacks is ready.
  /// How long a dead one stays if it does not respawn. If empty, for ever; but one that a wave, a
  /// skill or a script made stays for a second.
  std::optional<Duration> corpse;
  bool stops_projectiles = false;  ///< An enemy's ends at it, and does not hit it.
};

/// How a resistance R, less the caster's penetration, reduces damage.
enum class Resisting : std::uint8_t {
  ratio,    ///< Times constant / (constant + R). Below 0, times 2 - constant / (constant - R).
  percent,  ///< Times 1 - R / constant.
  flat,     ///< Less R.
};

struct DamageType {
  std::string name;
  std::optional<AttributeId> resistance;
  std::optional<AttributeId> penetration;  ///< It takes a resistance no lower than 0.
  Resisting formula = Resisting::ratio;
  double constant = 100;
  double least = 0;  ///< The share that always gets through.
};

/// One hit's damage, before any shield.
struct DamageCase {
  EntityId caster{};
  EntityId victim{};
  SkillId skill{};
  std::optional<DamageTypeId> type;
  std::span<const double> caster_attributes;  ///< By id.
  std::span<const double> victim_attributes;
  bool critical = false;
  double raw = 0;  ///< With falloff and the hurtbox's multiplier, and nothing else.
  Health usual;    ///< What the game's own rules give.
};

struct SpawnPoint {
  TeamId team = TeamId::none;  ///< With none, it serves the teams that have no point of their own.
  Pose pose;
  Length radius;   ///< Entities appear anywhere within it.
  Length spacing;  ///< Widens the radius as the world fills, to keep about this much between them.
};

/// An entity walks to each in turn, and fights whom it meets on the way.
struct March {
  std::vector<Position> waypoints;
  bool patrols = false;  ///< After the last, it goes to the first again.
  bool operator==(const March&) const = default;
};

/// An entity that every world starts with.
struct Npc {
  ArchetypeId archetype{};
  TeamId team = TeamId::none;
  Pose pose;
  March march;
};

/// NPCs that appear on a timetable.
struct Wave {
  std::vector<ArchetypeId> archetypes;  ///< One of each, in turn.
  TeamId team = TeamId::none;
  Pose pose;
  March march;
  Duration first{};     ///< From the world's start.
  Duration every{};     ///< It comes once if this is 0.
  Duration interval{};  ///< Between one NPC and the next.
  std::optional<int> times;
  Predicate when;  ///< Internal.
};

struct GroundPoint {
  Length x;
  Length z;
  bool operator==(const GroundPoint&) const = default;
};

/// Runs through its points in order. Its ends and corners are round.
struct Wall {
  std::vector<GroundPoint> points;
  Length thickness;
  Length base = -max_coordinate;
  Length top = max_coordinate;
  std::string name;  ///< Only a wall with one can be changed.
  bool operator==(const Wall&) const = default;
};

inline constexpr std::size_t max_named_walls = 1024;
inline constexpr std::size_t max_named_wall_points = 256;

[[nodiscard]] std::vector<Flaw> check(const Wall& wall);

/// A leap that a path can take, from one of the map's floors to another.
struct Link {
  Position from;
  Position to;
  bool both_ways = false;

  bool operator==(const Link&) const = default;
};

/// Holds the position of every entity.
struct MapBounds {
  GroundPoint min{-max_coordinate, -max_coordinate};
  GroundPoint max{max_coordinate, max_coordinate};
};

struct Game {
  std::string name;
  int tick_rate = 30;
  Duration history{300};  ///< How far back a query can look, at least.
  Duration global_cooldown{};
  Duration queue_window{200};  ///< A cast that comes this much too soon waits for its turn.
  Duration assist_window{10'000};
  int max_depth = 4;  ///< Of skills that are started by other skills.

  Duration max_rewind{250};  ///< The longest round trip that is made up for. 0 turns rewind off.
  Duration interpolation_delay{100};  ///< How far in the past clients show others.
  bool late_defence =
      true;  ///< A guard or invulnerability protects even if the attacker could not see it yet.

  Conduct conduct;

  Length view_range = 80_m;
  Length view_hysteresis = 5_m;
  bool shared_vision = false;  ///< Within a team.
  bool walls_block_vision = true;

  std::vector<std::string> teams;
  std::vector<std::string> resources;
  std::vector<Attribute> attributes = built_in_attributes();
  std::vector<DamageType> damage_types;
  std::vector<Archetype> archetypes;
  std::vector<Skill> skills;
  std::vector<Status> statuses;
  /// Replaces the game's own rules for damage. It must depend on nothing but its argument.
  std::function<Health(const DamageCase&)> damage_function;

  MapBounds bounds;
  std::vector<Wall> walls;
  std::vector<SpawnPoint> spawn_points;
  std::vector<Npc> npcs;
  std::vector<Collider> triggers;  ///< Fixed on the map, with `at` and `yaw` in the world.

  /// Holds off the corrections of later rules versions, but for those of leaks and limits.
  std::optional<int> rules;
  /// Whether a player is told of a hit on one that it cannot see, or of that one's death.
  bool show_unseen_hits = true;
  /// Of one tick's strikes. Past it, those with the most victims keep only their nearest.
  int max_hits = 1'000'000;
  /// Pairs of colliders that are near enough to touch. Past it, few contacts begin in a crowd.
  int max_contacts = 1'000'000;

  /// The speed that a fall gains each second. With none, nothing falls or follows the ground.
  Speed gravity;
  /// It needs gravity. With no map, the ground is the plane y = 0.
  std::shared_ptr<const Map> map;
  std::vector<Link> links;
  /// For one tick's path searches, and for any one of them. A unit takes about 30 ns.
  int max_path_work = 200'000;

  std::vector<Wave> waves;
  /// Those in one of these are hidden from enemies who are not in it.
  std::vector<Area> brush;
  /// A death that is no enemy's doing goes to the last enemy who hit within the assist window.
  bool credit_last_enemy = false;
  /// Of the entities that waves, skills and scripts have made, at one time.
  int max_spawned = 10'000;
  /// How many of the last teams no player joins, unless its backend says so.
  std::size_t npc_teams = 0;

  /// For a server: how long the entity of a player who leaves stays in the world.
  Duration linger{};
  std::shared_ptr<const ScriptProgram> scripts;  ///< Internal, as are the next three.
  std::vector<Variable> variables;
  int max_script_steps = 100'000;   ///< Of one call of a handler.
  int max_script_work = 2'000'000;  ///< The steps of all of a tick's calls.

  const Archetype& operator[](ArchetypeId id) const {
    return archetypes[static_cast<std::size_t>(id)];
  }
  const Skill& operator[](SkillId id) const { return skills[static_cast<std::size_t>(id)]; }
  const Status& operator[](StatusId id) const { return statuses[static_cast<std::size_t>(id)]; }

  /// To the nearest tick, but never 0 for a duration that is not.
  [[nodiscard]] Tick ticks(Duration duration) const {
    const std::int64_t nearest = ((duration.count() * tick_rate) + 500) / 1000;
    return Tick(nearest == 0 && duration.count() > 0 ? 1 : nearest);
  }
};

inline constexpr int max_tick_rate = 128;
inline constexpr std::size_t max_colliders = 64;

/// Each flaw's field is a path such as "skill.cleave.strike.0.area.radius".
[[nodiscard]] std::vector<Flaw> check(const Game& game);
/// Internal: what a sound game says that has no effect.
[[nodiscard]] std::vector<Flaw> warnings_of(const Game& game);

/// A strike whose victims a client can tell: it hits enemies at once, where the cast was aimed,
/// with no filter and no formula.
struct Foreseen {
  Tick windup;
  std::size_t area = 0;  ///< In its outline's `areas`.
};

/// Internal.
struct SwingOutline {
  std::vector<std::string> hitboxes;
  std::vector<std::pair<double, Pose>> keyframes;  ///< Each at its share of the active ticks.
};

/// Internal.
struct ProjectileOutline {
  Pose start;  ///< Relative to its caster, as that faces its aim.
  Speed speed;
  Length range;
  Length radius;
};

/// Internal: an area, a swing or a projectile.
struct StrikeOutline {
  Tick windup;
  Tick active;  ///< For a projectile, until it has flown its range.
  /// The first is an area's place in its skill's outline.
  std::variant<std::size_t, SwingOutline, ProjectileOutline> delivery;
  int max_targets = 0;  ///< 0 for any number.
  bool claimed = false;
  /// It hits the enemies that it touches, as outlined here, with no filter or formula.
  bool foreseeable = false;
};

/// A skill in brief, at rank 1 with the usual attributes. It is for bots and cursors.
struct SkillOutline {
  Length range;
  Length min_range;
  Length reach;  ///< About how far ahead of its caster it can hit.
  Tick cooldown;
  Tick cast_length;         ///< From the start of a cast until its caster is free.
  std::vector<Area> areas;  ///< Relative to the aim.
  std::vector<Foreseen> foreseen;
  bool hostile = false;                ///< It can affect enemies.
  Tick hold;                           ///< The longest that it can be held.
  std::vector<StrikeOutline> strikes;  ///< Internal.
};

[[nodiscard]] SkillOutline outline_of(const Skill& skill, const Game& game);

}  // namespace riposte
