// Casts under way, and what they leave behind them, as plain data.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/copy_on_write.hpp"
#include "riposte/views.hpp"
#include "rules/timing.hpp"

namespace riposte {

/// Who gets the credit for something, even after dying or leaving.
struct Source {
  CastId cast;
  TeamId team{};
  int rank = 1;
  int depth = 0;             ///< How many skills in a row have started each other.
  std::uint32_t record = 0;  ///< The serial number of its `CastRecord`, or 0.
  Tick began;
  bool operator==(const Source&) const = default;
};

/// What a cast shares with all that it sets off. Only one that is held, or a game with scripts,
/// needs it.
struct CastRecord {
  CastId cast;
  int rank = 1;
  Position origin;  ///< Where its caster stood.
  Pose aim;
  EntityId target{};
  Tick began;
  Tick released;                    ///< Its windups count from then.
  std::optional<Angle> move_order;  ///< The last way that its caster was told to walk during it.
  ScriptValues variables;
  bool operator==(const CastRecord&) const = default;
};

/// A victim that a swing or a dash has hit.
struct Touch {
  EntityId victim{};
  std::uint32_t strike = 0;
  std::uint32_t hitbox = 0;
  Tick last_held;  ///< The last tick at whose end the hitbox was still on the victim.
  bool operator==(const Touch&) const = default;
};

/// An entity keeps its last one, for combos and for its memory.
struct CastState {
  bool under_way = false;
  Source source;
  Pose aim;
  EntityId target{};
  Timing timing;
  std::vector<Touch> touches;
  std::vector<double> paid;  ///< For each cost.
  Tick owed;                 ///< The end of the recovery that it cut short, as a combo.
  std::int64_t lag = 0;      ///< By which it sees its targets, in 256ths of a tick.
  Angle pitch;

  explicit operator bool() const { return under_way; }
  [[nodiscard]] SkillId skill() const { return source.cast.skill; }
  /// Before that tick. A claimed hit can land a little before its strike is due.
  [[nodiscard]] bool has_struck(Tick now) const {
    return !touches.empty() || std::ranges::any_of(timing.windows, [&](const StrikeWindow& window) {
      return window.first < now;
    });
  }
  bool operator==(const CastState&) const = default;
};

/// An area that is still to strike.
struct ZoneState {
  HazardId id{};
  Source source;
  std::uint32_t strike = 0;
  Pose aim;
  EntityId follows{};
  Sizes sizes{};
  StrikeWindow window;
  Angle pitch;

  [[nodiscard]] Tick last_pulse() const { return window.last(); }
  bool operator==(const ZoneState&) const = default;
};

/// A projectile in flight. Distances are millimetres.
struct ProjectileState {
  HazardId id{};
  Source source;
  std::uint32_t strike = 0;
  Position at;
  Position from;  ///< The ends of the line that it is on.
  Position to;
  double along = 0;
  double flown = 0;
  double range = 0;
  Speed speed;
  Length radius;
  int pierce = 0;
  EntityId homing{};
  std::vector<EntityId> victims;
  std::int64_t lag = 0;  ///< Its cast's, until it has caught up.
  EntityId spared{};     ///< The one at whom it was set off.
  bool operator==(const ProjectileState&) const = default;
};

/// What few statuses need.
struct StatusExtras {
  std::uint32_t serial = 0;  ///< By which a script's call finds it again.
  ScriptValues variables;
  Length tether;
  Position anchor;  ///< Of a tether to a place, or what its holder flees from.
  Tick fade;
  double share = 1;  ///< Of its slow and modifiers that has not yet faded.
  double evasion = 0;
  double strength = 0;
  bool operator==(const StatusExtras&) const = default;
};

/// A status on an entity.
struct StatusInstance {
  StatusId status{};
  Source source;
  int stacks = 1;
  std::optional<Tick> ends;  ///< Its last tick.
  Tick next_pulse;
  Tick pulse;
  std::int32_t excess = 0;  ///< Of that, as in `Period`.
  std::int32_t owed = 0;
  std::vector<Tick> reacts_from;  ///< For each reaction.
  // Worked out when it is added.
  double slow = 0;
  Health shield;
  std::vector<double> amounts;  ///< For each modifier.
  CopyOnWrite<StatusExtras> extras;
  bool operator==(const StatusInstance&) const = default;
};

}  // namespace riposte
