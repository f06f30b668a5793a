// A skill is an aim and timed strikes. Each strike has a delivery, targets and effects.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "riposte/effects.hpp"
#include "riposte/geometry.hpp"

namespace riposte {

/// A set of up to 32 layers, one bit each.
using Layers = std::uint32_t;
inline constexpr Layers all_layers = ~Layers{0};

/// What a cast must name, and where its areas then stand.
enum class Aim : std::uint8_t {
  direction,  ///< A yaw. Areas stand at the caster.
  point,      ///< A position in range, where areas stand.
  unit,       ///< An entity in range, where areas stand.
  self,       ///< Nothing. Areas stand at the caster.
};

enum class Dimension : std::uint8_t { radius, inner_radius, angle, side, length, width };

struct ScaledArea {
  Area area;  ///< Its `at` and `yaw` are relative to the aim.
  std::vector<std::pair<Dimension, Formula>> sizes;  ///< These replace the area's own.
};

/// Reaches the aimed unit, or else the caster.
struct Direct {};

/// An area that strikes at once, after a delay, or again and again. It outlives its caster.
struct Zone {
  ScaledArea area;
  Scaled<Duration> delay;
  Scaled<Duration> lasts;  ///< From the first pulse.
  Scaled<Duration> pulse;
  bool follows = false;  ///< The aimed unit or else the caster, for as long as that lives.
};

/// How far a swing's hitboxes have moved and turned about their owner, from where they rest.
struct Keyframe {
  Duration time{};  ///< Within the active window, with which it stretches.
  Pose pose;        ///< Its yaw can pass a full turn.
};

/// Reaches whatever the caster's hitboxes touch while it is active.
struct Swing {
  std::vector<std::string> hitboxes;
  Scaled<Duration> active;
  bool rehit = false;  ///< Hit on each new contact, instead of once for each victim.
  std::vector<Keyframe> keyframes;
};

/// Flies along the aimed yaw, to the aimed point, or towards the aimed unit.
struct Projectile {
  Scaled<Speed> speed;
  Scaled<Length> range;
  Scaled<Length> radius;
  Pose start{{{}, 1_m, {}}};  ///< Relative to the caster, as it faces its aim.
  bool homing = false;  ///< It follows the aimed unit, and passes those that it cannot pierce.
  Scaled<int> pierce;   ///< The victims that it hits and flies on from.
  std::optional<SkillId> then;  ///< Starts wherever it ends.
  bool through_point = false;   ///< Or else it passes as high above an aimed point as it started.
  /// It starts where the cast is aimed, or where it was set off, and not at its caster.
  bool from_aim = false;
  Tags stops_at = 0;  ///< It pierces nobody who has one of these.
};

/// Reaches the aimed unit, and then jumps to the nearest target that it has not yet hit.
struct Chain {
  Scaled<int> jumps;
  Scaled<Length> range;
  Scaled<double> factor = 1.0;  ///< Multiplies damage and healing at each jump.
};

/// Carries the caster along its aim, and reaches whatever it passes.
struct Dash {
  Scaled<Length> distance;  ///< At most, if it is aimed at a point or a unit.
  Scaled<Duration> duration;
  Angle yaw;              ///< Added to the aim's.
  Scaled<Length> reach;   ///< Beyond the caster's body.
  bool stops = false;     ///< At its first victim.
  Scaled<Length> height;  ///< Makes it a leap, over whatever is lower.
  bool blink = false;     ///< It passes nothing, and arrives at the nearest place that has room.
  bool homing = false;    ///< It follows the aimed unit.
};

/// Puts entities at the aim on the next tick. The caster owns them, and gets their kills.
struct Summon {
  std::optional<ArchetypeId> archetype;  ///< If empty, they copy the aimed unit or else the caster.
  Scaled<int> count = 1;
  std::optional<Scaled<Duration>> lasts;
  std::optional<Scaled<int>> most;  ///< Of this skill's at a time. The oldest leave.
  std::vector<StatusId> statuses;   ///< The caster adds these to each.
  bool commandable = false;         ///< By its owner's player.
};

using Delivery = std::variant<Direct, Zone, Swing, Projectile, Chain, Dash, Summon>;

struct Targets {
  bool enemies = true;
  bool allies = false;
  bool self = false;
  Layers layers = all_layers;  ///< Of the hurtboxes that can be hit.
  Tags with_tags = 0;          ///< A target must have one of these, if there are any.
  Tags without_tags = 0;
  std::optional<Scaled<int>> max_targets;  ///< Nearest first.
  bool through_walls = false;
  Predicate only;
};

/// Damage and healing are whole up to `from`, and fall evenly to `factor` of that at `to`.
struct Falloff {
  Scaled<Length> from;
  Scaled<Length> to;
  Scaled<double> factor;
};

struct Strike {
  Scaled<Duration> windup;  ///< From the start of the cast.
  Scaled<int> times = 1;    ///< More than once makes a channel.
  Scaled<Duration> interval;
  bool at_caster = false;  ///< Its area or its direct hit is on the caster, whatever the aim.
  Delivery delivery;
  Targets targets;
  std::optional<Falloff> falloff;
  bool guardable = true;
  /// It hits only those whom its caster names in a `ClaimHits`. For a swing or an instant area.
  bool claimed = false;
  std::vector<Effect> effects;
  Predicate when;
};

/// What the caster can do with its feet.
enum class Footing : std::uint8_t {
  free,
  rooted,  ///< It neither walks nor turns until the cast ends.
  still,   ///< It stops, and walking again cancels the cast.
};

struct Cost {
  ResourceId resource{};
  Scaled<double> amount;
};

/// The skill can only follow one of these, whose recovery it can cut short.
struct Combo {
  std::vector<SkillId> after;
  Scaled<Duration> window;  ///< From the end of that cast.
};

struct Skill {  // NOLINT(*.Padding): new fields come last
  std::string name;
  Aim aim = Aim::direction;
  Scaled<Length> range;  ///< For a point or a unit.
  Scaled<Length> min_range;
  /// The arc before the caster in which the aim must lie. If empty, the caster turns to its aim.
  std::optional<Scaled<Angle>> facing;

  Scaled<Duration> cooldown;  ///< From the start of the cast. Charges come back one at a time.
  Scaled<int> charges = 1;
  bool global_cooldown = true;
  std::vector<Cost> costs;
  std::optional<Combo> combo;
  /// It repeats at its unit, goes with attack speed, and ignores silence and the global cooldown.
  bool attack = false;

  std::optional<Duration> max_rewind;  ///< In place of the game's.

  Scaled<Duration> recovery;  ///< From the end of the last strike until the caster is free.
  Footing footing = Footing::free;
  bool cancellable = true;
  bool interruptible = true;  ///< If not, its caster shrugs off staggers, interrupts and pushes.
  std::vector<Strike> strikes;
  Angle max_pitch;  ///< How far up or down its areas and projectiles can be aimed.

  Predicate when;
  Traits usable_while = 0;  ///< `stun` also covers a stagger.
  bool two_point = false;   ///< It is aimed at a point, and from there along the cast's `yaw`.
  /// Its aim turns with its caster, and casting it again while it is under way aims it again.
  bool steered = false;
  /// Its strikes wait until it is cast again, or for this long.
  std::optional<Scaled<Duration>> hold;
  /// It ends once its unit is dead, out of sight, or further off than this.
  std::optional<Scaled<Length>> tether;
};

}  // namespace riposte
