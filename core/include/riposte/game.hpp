// The rules of one game, as data: who can be spawned, what they can cast, and what is on the map.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "riposte/geometry.hpp"
#include "riposte/units.hpp"

namespace riposte {

/// Indexes into a game's lists.
enum class ArchetypeId : std::uint32_t {};
enum class SkillId : std::uint32_t {};
/// Counts a game's teams from 1. An entity with no team is everyone's enemy.
enum class TeamId : std::uint32_t { none = 0 };

enum class Role : std::uint8_t {
  hurtbox,  ///< Can be hit.
  hitbox,   ///< Hits during its owner's swing.
  trigger,  ///< Only reports contacts.
};

/// A set of up to 32 layers, one bit each. The first three are named after the roles.
using Layers = std::uint32_t;
inline constexpr Layers all_layers = ~Layers{0};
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
  bool on = true;  ///< At spawn.
};

/// What a cast must name, and where its areas then stand.
enum class Aim : std::uint8_t {
  direction,  ///< A yaw. Areas stand at the caster.
  point,      ///< A position in range, where areas stand.
  unit,       ///< An entity in range, where areas stand.
  self,       ///< Nothing. Areas stand at the caster.
};

/// Reaches the aimed unit, or else the caster.
struct Direct {};

/// Reaches whatever the caster's hitboxes touch while it is active.
struct Swing {
  std::vector<std::string> hitboxes;
  Duration active{};
  bool rehit = false;  ///< Hit on each new contact, instead of once for each victim.
};

/// An area's `at` and `yaw` are relative to the aim.
using Delivery = std::variant<Direct, Area, Swing>;

struct Targets {
  bool enemies = true;
  bool allies = false;
  bool self = false;
  Layers layers = all_layers;  ///< Of the hurtboxes that can be hit.
};

struct Damage {
  Health amount;
};

/// Interrupts the victim's cast, and keeps it from acting.
struct Stagger {
  Duration duration{};
};

using Effect = std::variant<Damage, Stagger>;

struct Strike {
  Duration windup{};  ///< From the start of the cast.
  Delivery delivery;
  Targets targets;
  std::vector<Effect> effects;
};

struct Skill {
  std::string name;
  Aim aim = Aim::direction;
  Length range;         ///< For a point or a unit.
  Duration cooldown{};  ///< From the start of the cast.
  Duration recovery{};  ///< From the end of the last strike until the caster is free.
  std::vector<Strike> strikes;
};

struct Archetype {
  std::string name;
  Health health;
  Speed speed;
  std::vector<Collider> colliders;  ///< The first is its body, which stands where it does.
  std::vector<SkillId> skills;
  std::optional<Duration> respawn;  ///< The dead stay dead if empty.
  bool can_guard = false;
  bool playable = true;
};

struct SpawnPoint {
  TeamId team = TeamId::none;  ///< With none, it serves the teams that have no point of their own.
  Pose pose;
  Length radius;   ///< Entities appear anywhere within it.
  Length spacing;  ///< Widens the radius as the world fills, to keep about this much between them.
};

struct Game {
  std::string name;
  int tick_rate = 30;
  Duration history{300};  ///< How far back a query can look.
  Length view_range = 80_m;
  Length view_hysteresis = 5_m;
  std::vector<std::string> teams;
  std::vector<Archetype> archetypes;
  std::vector<Skill> skills;
  std::vector<SpawnPoint> spawn_points;
  std::vector<Collider> triggers;  ///< Fixed on the map, with `at` and `yaw` in the world.

  const Archetype& operator[](ArchetypeId id) const {
    return archetypes[static_cast<std::size_t>(id)];
  }
  const Skill& operator[](SkillId id) const { return skills[static_cast<std::size_t>(id)]; }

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

/// The ticks from the start of a cast until its caster can cast again.
[[nodiscard]] Tick cast_length(const Game& game, const Skill& skill);

/// About how far ahead of its caster a skill can hit, for bots and cursors. It decides nothing.
[[nodiscard]] Length reach_of(const Game& game, const Skill& skill);

}  // namespace riposte
