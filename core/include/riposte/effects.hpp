// What a hit does to its victim, and the statuses that it can leave there.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "riposte/formula.hpp"

namespace riposte {

/// Indexes into a game's lists.
enum class SkillId : std::uint32_t {};
enum class StatusId : std::uint32_t {};
enum class ResourceId : std::uint32_t {};
enum class DamageTypeId : std::uint32_t {};
/// Stands for the skill of a passive, which has none.
inline constexpr SkillId no_skill{UINT32_MAX};

/// A set of up to 64 tags, one bit each.
using Tags = std::uint64_t;

struct Damage {
  Scaled<Health> amount;
  std::optional<DamageTypeId> type;  ///< Nothing resists it if empty.
  bool can_be_critical = true;
  Scaled<double> drain;  ///< The share of the health taken that heals the caster.
};

struct Heal {
  Scaled<Health> amount;
};

/// Interrupts the victim's cast, and keeps it from acting.
struct Stagger {
  Scaled<Duration> duration;
};

struct Interrupt {};

/// Moves the victim away from the hit's origin or towards it, staggered on the way.
struct Push {
  Scaled<Length> distance;
  Scaled<Duration> duration = Duration(200);
  bool pull = false;
  Scaled<Length> height;  ///< Throws it that high, over whatever is lower.
};

struct AddStatus {
  StatusId status{};
  std::optional<Scaled<Duration>> duration;  ///< The status's own if empty.
};

struct RemoveStatus {
  StatusId status{};
};

/// Takes some away if the amount is negative.
struct Gain {
  ResourceId resource{};
  Scaled<double> amount;
};

/// Starts a skill at the victim. It costs nothing, and leaves the caster free.
struct StartSkill {
  SkillId skill{};
};

using Action =
    std::variant<Damage, Heal, Stagger, Interrupt, Push, AddStatus, RemoveStatus, Gain, StartSkill>;

/// Actions that happen together or not at all.
struct Effect {
  std::vector<Action> actions;
  Scaled<double> chance = 1.0;
  bool on_caster = false;  ///< Once for each victim.
};

enum class Trait : std::uint8_t {
  stun,          ///< Cannot move, cast or guard.
  root,          ///< Cannot walk or dash.
  silence,       ///< Can cast only attacks.
  invulnerable,  ///< Enemies' hits do nothing, and nothing does damage.
  stealth,       ///< Enemies cannot see it or aim at it.
  reveal,        ///< Stealth does not hide it.
  unstoppable,   ///< Ignores stuns, roots, slows, staggers, interrupts and pushes.
};

/// A set of traits, one bit each.
using Traits = std::uint32_t;
constexpr Traits bit_of(Trait trait) { return Traits{1} << static_cast<unsigned>(trait); }

/// What a status does when it is added to one who has it.
enum class Stacking : std::uint8_t {
  refresh,   ///< Starts again, with one more stack up to `max_stacks`. It never ends sooner.
  extend,    ///< Adds its duration to what is left.
  ignore,    ///< Nothing.
  separate,  ///< Runs beside the others. Past `max_stacks`, it replaces the one that ends first.
};

/// An attribute is its base plus every `add`, times every `multiply`. Each stack counts.
struct Modifier {
  AttributeId attribute{};
  Scaled<double> amount;
  bool multiplies = false;
};

/// Something that happens to a status's holder.
enum class Occasion : std::uint8_t {
  cast,  ///< It starts a cast of its own.
  hit,   ///< Its strike does damage.
  hurt,  ///< A strike does damage to it.
  kill,
};

/// Starts a skill at the other party, no more often than that skill's cooldown allows.
struct Reaction {
  Occasion on{};
  SkillId skill{};
  Scaled<double> chance = 1.0;
};

/// Its numbers use the rank and attributes of whoever added it.
struct Status {
  std::string name;
  std::optional<Scaled<Duration>> duration;  ///< It lasts until it is removed if empty.
  Stacking stacking = Stacking::refresh;
  Scaled<int> max_stacks = 1;
  bool per_caster = false;  ///< Each caster's is a status of its own.
  std::vector<Occasion> ends_on;

  Traits traits = 0;
  Tags tags = 0;
  Scaled<double> slow;                   ///< The share of speed lost. Only the strongest counts.
  std::optional<Scaled<Health>> shield;  ///< The damage that it absorbs before it ends.
  std::vector<Modifier> modifiers;
  Scaled<Duration> pulse;  ///< The time between its effects.
  std::vector<Effect> effects;
  std::vector<Reaction> reactions;
};

}  // namespace riposte
