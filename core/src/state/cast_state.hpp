// Casts under way, and what they leave behind them, as plain data.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "riposte/views.hpp"
#include "rules/timing.hpp"

namespace riposte {

/// Who gets the credit for something, even after dying or leaving.
struct Source {
  CastId cast;
  TeamId team{};
  int rank = 1;
  int depth = 0;  ///< How many skills in a row have started each other.
  Tick began;
  bool operator==(const Source&) const = default;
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

  [[nodiscard]] Tick last_pulse() const {
    return window.first + Tick(window.interval.count * (window.times - 1));
  }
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
  bool operator==(const ProjectileState&) const = default;
};

/// A status on an entity.
struct StatusInstance {
  StatusId status{};
  Source source;
  int stacks = 1;
  std::optional<Tick> ends;  ///< Its last tick.
  Tick next_pulse;
  Tick pulse;
  std::vector<Tick> reacts_from;  ///< For each reaction.
  // Worked out when it is added.
  double slow = 0;
  Health shield;
  std::vector<double> amounts;  ///< For each modifier.
  bool operator==(const StatusInstance&) const = default;
};

}  // namespace riposte
