// What a hit does to its victim, and the statuses that it can leave there.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "riposte/formula.hpp"

namespace riposte {

/// Indexes into a game's lists.
enum class ArchetypeId : std::uint32_t {};
enum class SkillId : std::uint32_t {};
enum class StatusId : std::uint32_t {};
enum class ResourceId : std::uint32_t {};
enum class DamageTypeId : std::uint32_t {};
/// Stands for the skill of a passive, which has none.
inline constexpr SkillId no_skill{UINT32_MAX};

/// A set of up to 64 tags, one bit each.
using Tags = std::uint64_t;

enum class Trait : std::uint8_t {
  stun,          ///< Cannot move, cast or guard.
  root,          ///< Cannot walk or dash.
  silence,       ///< Can cast only attacks.
  invulnerable,  ///< Enemies' hits do nothing, and nothing does damage.
  stealth,       ///< Enemies cannot see it or aim at it.
  reveal,        ///< Stealth does not hide it.
  unstoppable,   ///< Ignores stuns, roots, slows, staggers, interrupts, pushes and the next three.
  fear,          ///< Runs from whoever added it, and cannot cast.
  taunt,         ///< Chases and attacks whoever added it.
  mind_control,  ///< Fights by itself for the team of whoever added it.
  disarm,        ///< Cannot cast attacks.
  untargetable,  ///< Nobody else can aim at it or strike it.
  evasion,       ///< Enemies' attacks miss it.
  block_stun,    ///< Cannot move or cast, but its guard stays up.
  hit_stop,      ///< Its cast, its stagger and its movement wait.
};

/// Internal: in the order of their enumerators.
inline constexpr std::array<std::string_view, 15> trait_names{
    "stun",   "root",         "silence", "invulnerable", "stealth",
    "reveal", "unstoppable",  "fear",    "taunt",        "mind_control",
    "disarm", "untargetable", "evasion", "block_stun",   "hit_stop"};

/// A set of traits, one bit each.
using Traits = std::uint32_t;
constexpr Traits bit_of(Trait trait) { return Traits{1} << static_cast<unsigned>(trait); }

struct Damage {
  Scaled<Health> amount;
  std::optional<DamageTypeId> type;  ///< Nothing resists it if empty.
  bool can_be_critical = true;
  Scaled<double> drain;  ///< The share of the health taken that heals the caster.
  std::optional<Scaled<double>> critical_chance;  ///< In place of the caster's.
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
  Scaled<Length> height;             ///< Throws it that high, over whatever is lower.
  std::optional<Scaled<Angle>> yaw;  ///< The way that it goes, wherever the hit came from.
  Scaled<double> bounce;  ///< The share of the distance left that it comes back off a wall.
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

/// Ends the statuses that have any of those tags or traits.
struct Dispel {
  Tags tags = 0;
  Traits traits = 0;
  bool slows = false;               ///< And those that slow.
  bool staggers = false;            ///< And a stagger, with its push.
  std::optional<Scaled<int>> most;  ///< The newest first.

  /// Internal: says whether the word is a trait, "slow" or "stagger".
  bool add_kind(std::string_view word) {
    const auto trait =
        static_cast<std::size_t>(std::ranges::find(trait_names, word) - trait_names.begin());
    if (trait < trait_names.size()) traits |= bit_of(static_cast<Trait>(trait));
    slows |= word == "slow";
    staggers |= word == "stagger";
    return trait < trait_names.size() || word == "slow" || word == "stagger";
  }
};

/// Adds to the caster's place in an NPC's threat table. It can be negative.
struct AddThreat {
  Scaled<double> amount;
};

using Action = std::variant<Damage, Heal, Stagger, Interrupt, Push, AddStatus, RemoveStatus, Gain,
                            StartSkill, Dispel, AddThreat>;

/// Actions that happen together or not at all.
struct Effect {
  std::vector<Action> actions;
  Scaled<double> chance = 1.0;
  bool on_caster = false;  ///< Once for each victim.
  bool if_landed = true;
  bool if_guarded = false;
  Predicate when;
};

/// What a status does when it is added to one who has it.
enum class Stacking : std::uint8_t {
  refresh,    ///< Starts again, with one more stack up to `max_stacks`. It never ends sooner.
  extend,     ///< Adds its duration to what is left.
  ignore,     ///< Nothing.
  separate,   ///< Runs beside the others. Past `max_stacks`, it replaces the one that ends first.
  strongest,  ///< As `refresh`, but a weaker one does nothing, and a stronger one starts afresh.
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
  damage,  ///< Anything does damage to it, a pulse included.
};

/// Starts a skill at the other party, no more often than that skill's cooldown allows.
struct Reaction {
  Occasion on{};
  SkillId skill{};
  Scaled<double> chance = 1.0;
};

/// Changes its holder's skills. With no `from` it grants one, and with no `to` it bars one.
struct SkillSwap {
  SkillId from = no_skill;
  SkillId to = no_skill;  ///< It has the rank of `from`, or else of the status.
};

/// Ends a status once its holder is further than that from whoever added it.
struct Tether {
  Scaled<Length> range;
  bool to_place = false;  ///< Or from where its holder then stood.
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

  std::vector<SkillSwap> swaps;
  std::optional<Tether> tether;
  Scaled<Duration> fade;  ///< Over this last part, its slow, shield and modifiers fall to nothing.
  Scaled<double> evasion = 1.0;            ///< The chance, if it has that trait.
  std::optional<Scaled<double>> strength;  ///< For `Stacking::strongest`. Its rank if empty.
  bool keeps_health_share = false;         ///< As it changes its holder's greatest health.
};

}  // namespace riposte
