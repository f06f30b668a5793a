// Internal: what stands between the core and the language that runs a game's scripts. A program
// keeps nothing between calls. It reads and asks through the host that each call is given.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <tl/expected.hpp>

#include "riposte/commands.hpp"
#include "riposte/events.hpp"

namespace riposte {

/// What a handler can belong to.
enum class HandlerOwner : std::uint8_t {
  skill,
  projectile,
  status,
  archetype,
  trigger,
  timer,
  room
};
inline constexpr std::size_t handler_owner_count = 7;

/// When a handler runs.
enum class Hook : std::uint8_t {
  on_cast,
  on_strike,
  on_interrupt,
  before_hit,
  on_hit,
  on_miss,
  on_help,
  before_struck,
  before_hurt,
  on_hurt,
  before_heal,
  before_death,
  on_death,
  on_kill,
  on_spawn,
  on_add,
  on_pulse,
  on_end,
  on_enter,
  on_exit,
  on_start,
  on_message,
  on_timer,
  on_think,
  choose_target,
  choose_skill,
  on_reset,
};
inline constexpr std::size_t hook_count = 27;

/// Where a handler or an expression is written.
struct ScriptPlace {
  std::string name;
  std::string file;
  int line = 0;
};

struct ScriptHandler {
  HandlerOwner owner{};
  std::uint32_t index = 0;  ///< In the game's list of such owners. A timer's is among the timers.
  Hook hook{};
  ScriptPlace place;
};

enum class StatusEnd : std::uint8_t { expired, removed, broken, died };

/// The part of an event that a handler can change.
struct Decision {
  double damage = 0;
  std::optional<bool> critical;  ///< Left to chance if empty.
  Outcome outcome = Outcome::landed;
  EntityId killer{};
  double health = 0;  ///< With which one that was about to die lives on.
  EntityId target{};
  SkillId skill = no_skill;  ///< That an NPC is about to cast.
  bool taken_over = false;   ///< An NPC does not think for itself until its next turn.
  double healing = 0;
};

/// What a handler is told. Each hook sets the members that make sense for it.
struct ScriptEvent {
  EntityId self{};
  EntityId caster{};
  EntityId target{};
  SkillId skill = no_skill;
  int rank = 1;
  std::optional<Pose> pose;
  double distance = 0;  ///< In millimetres.
  int index = 0;        ///< Of a strike or of a projectile's victim, from 1.
  std::optional<DamageTypeId> damage_type;
  std::optional<StatusId> pulse_of;
  bool strike = false;  ///< It is no pulse, and no script or command dealt it.
  Health absorbed;
  double raw_damage = 0;  ///< Before any critical hit or resistance.
  StatusEnd reason{};
  std::vector<EntityId> units;  ///< A kill's assists, or a projectile's victims.
  ScriptValue value;            ///< A message's text, a collider's name, or what a timer was given.
  Decision decision;
};

enum class UnitField : std::uint8_t {
  alive,
  archetype,
  team,
  position,
  yaw,
  shield,
  npc,
  owner,
  target,
  casting,
  moving,
  guarding,
  home,
};

enum class CastField : std::uint8_t {
  caster,
  skill,
  rank,
  origin,
  position,
  yaw,
  target,
  held,
  move_order
};
enum class StatusField : std::uint8_t { name, caster, rank, stacks, shield, remaining };

/// All of one status on a unit.
struct StatusTotal {
  int stacks = 0;
  std::optional<Tick> left;  ///< Empty if it lasts until it is removed.
};

// What a handler can ask for, beside commands and events. A `source` of none is the handler's own,
// and so is a `GiveStatus`'s rank of 0.

struct ApplyEffect {
  EntityId victim{};
  Effect effect;
  std::optional<Position> from;
  EntityId source{};
};

/// As an effect's `cast` does.
struct TriggerSkill {
  EntityId caster{};
  SkillId skill{};
  std::optional<Position> at;
  std::optional<Angle> yaw;
  EntityId target{};
  std::optional<int> rank;
};

struct DropStatus {
  EntityId entity{};
  StatusId status{};
  EntityId caster{};  ///< Only this one's, unless it is none.
};

/// Of the status that the handler belongs to. No stacks or no time left ends it.
struct EditStatus {
  std::optional<int> stacks;
  std::optional<Health> shield;
  std::optional<Duration> left;
};

struct SpawnUnit {
  Spawn spawn;
  EntityId copy_of{};
  bool commandable = false;
  std::vector<StatusId> statuses;
  ScriptValues variables;
  March march;
};

/// It replaces that entity's timer of the same name. The room has no entity.
struct SetTimer {
  EntityId entity{};
  std::string name;
  std::optional<Duration> delay;  ///< It is cancelled if empty.
  ScriptValue value;
};

/// Of a resource, or of a base attribute.
struct Adjust {
  EntityId entity{};
  std::variant<ResourceId, AttributeId> what;
  double amount = 0;
};

/// Brings its next charge nearer.
struct ReduceCooldown {
  EntityId entity{};
  SkillId skill{};
  Duration by{};
};

struct SetThreat {
  EntityId npc{};
  EntityId enemy{};
  double amount = 0;
};

using ScriptRequest =
    std::variant<Command, Event, ApplyEffect, TriggerSkill, DropStatus, EditStatus, SpawnUnit,
                 SetTimer, Adjust, ReduceCooldown, SetThreat>;

/// The world as one call sees it. An entity that has left has no value for anything but `alive` and
/// its attributes. Times are seconds, and angles are degrees.
class ScriptReader {
 public:
  virtual ~ScriptReader() = default;

  [[nodiscard]] virtual const Game& game() const = 0;
  [[nodiscard]] virtual Tick now() const = 0;

  [[nodiscard]] virtual ScriptValue read(EntityId unit, UnitField field) const = 0;
  [[nodiscard]] virtual std::optional<double> attribute(EntityId unit, AttributeId id) const = 0;
  [[nodiscard]] virtual std::optional<double> resource(EntityId unit, ResourceId id) const = 0;
  [[nodiscard]] virtual Tags tags(EntityId unit) const = 0;
  [[nodiscard]] virtual Traits traits(EntityId unit) const = 0;
  /// Neutral if either has left.
  [[nodiscard]] virtual Stance stance(EntityId unit, EntityId other) const = 0;
  [[nodiscard]] virtual bool is_in_group(EntityId unit, std::string_view group) const = 0;
  /// Only that caster's, unless it is none.
  [[nodiscard]] virtual StatusTotal status(EntityId unit, StatusId id, EntityId caster) const = 0;
  [[nodiscard]] virtual int rank(EntityId unit, SkillId skill) const = 0;
  /// Those that it can cast, as its statuses swap them.
  [[nodiscard]] virtual std::vector<SkillId> skills(EntityId unit) const = 0;
  /// Each once, oldest first.
  [[nodiscard]] virtual std::vector<StatusId> statuses(EntityId unit) const = 0;
  /// Until its next charge comes back.
  [[nodiscard]] virtual Tick cooldown(EntityId unit, SkillId skill) const = 0;
  [[nodiscard]] virtual double threat(EntityId npc, EntityId enemy) const = 0;

  /// Whether the call has a cast or a status, and so can use their variables and fields.
  [[nodiscard]] virtual bool has(VariableScope scope) const = 0;
  [[nodiscard]] virtual ScriptValue read(CastField field) const = 0;
  [[nodiscard]] virtual ScriptValue read(StatusField field) const = 0;
  /// Only an entity's variable needs a unit.
  [[nodiscard]] virtual const ScriptValue& get(const Variable& variable, EntityId unit) const = 0;
};

/// What a handler can do that an expression cannot. Nothing takes effect unless the call returns.
class ScriptHost {
 public:
  virtual ~ScriptHost() = default;

  /// The living with a hurtbox in the area, nearest first. With none, all entities in order of id.
  /// They last until the next search.
  virtual std::span<const EntityId> find(const Area* area) = 0;
  [[nodiscard]] virtual bool sees(EntityId observer, EntityId other) const = 0;
  [[nodiscard]] virtual bool is_clear(Position from, Position to) const = 0;
  virtual std::uint64_t draw() = 0;

  /// The call itself then reads the new value.
  virtual void set(const Variable& variable, EntityId unit, ScriptValue value) = 0;
  virtual void ask(ScriptRequest request) = 0;
  /// Where to word what it does. Null unless somebody wants to know.
  virtual std::vector<std::string>* trace() = 0;
};

struct ScriptError {
  std::string file;
  int line = 0;
  std::string message;
};

/// Any number of threads can use it at once.
class ScriptProgram {
 public:
  virtual ~ScriptProgram() = default;

  /// It takes the steps that it has used from `steps`, and fails if they run out.
  virtual tl::expected<void, ScriptError> call(std::size_t handler, ScriptEvent& event,
                                               const ScriptReader& reader, ScriptHost& host,
                                               int& steps) const = 0;
  /// A condition gives 1 or 0.
  [[nodiscard]] virtual tl::expected<double, ScriptError> evaluate(
      ExpressionId expression, const ScriptEvent& event, const ScriptReader& reader) const = 0;

  std::vector<ScriptHandler> handlers;
  std::vector<std::string> timers;
  std::vector<ScriptPlace> expressions;
  std::string language;  ///< With its version, on which the count of steps depends.
};

}  // namespace riposte
