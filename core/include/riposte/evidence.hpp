// Why each strike hit or missed. A world gathers it only when asked, so replay the tick to get it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "riposte/events.hpp"

namespace riposte {

enum class Finding : std::uint8_t {
  hit,
  missed,
  shielded,     ///< By a wall.
  exempt,       ///< The strike does not affect its side, its tags or its layers.
  gone,         ///< It has died, appeared or teleported since the moment seen.
  passed_over,  ///< It was touched, but hit already, unclaimed, or past the cap on targets.
  in_range,     ///< Of the unit or the point that a cast was aimed at.
};

/// The enumerator's own name.
[[nodiscard]] std::string_view name_of(Finding finding);

/// An entity in or near a strike, by its hurtbox that was hit or came nearest.
struct Nearby {
  EntityId entity{};  ///< None for the point that a cast was aimed at.
  Finding finding{};
  Body seen;
  Body now;
  double margin = 0;  ///< As `margin` gives it. 0 for a strike with no area.
};

/// One strike on one tick, or the range and facing that a cast was held to.
struct Evidence {
  CastId cast;
  Tick began;  ///< The cast's first tick.
  Tick tick;
  Moment seen;                          ///< At which it saw others.
  std::optional<std::uint32_t> strike;  ///< Empty for the range and facing.
  Position origin;                      ///< From which a wall shields.
  /// In the world. A swing or a dash has one for each of several times in the tick.
  std::vector<Area> areas;
  std::vector<Nearby> nearby;
};

/// Internal: one call of a script's handler.
struct ScriptTrace {
  Tick tick;
  std::size_t event = 0;  ///< How many of its step's events came before it.
  std::string handler;
  std::string file;
  int line = 0;
  EntityId entity{};  ///< Whom it ran for.
  EntityId caster{};  ///< Who has the credit for what it did.
  CastId cast;        ///< That it was about, if any.
  Tick began;         ///< That cast's first tick.
  /// What it asked for, changed and printed, in order. An entity is "#" and its id.
  std::vector<std::string> steps;
  bool failed = false;  ///< So none of that took effect.
};

struct Inquiry {
  EntityId caster{};
  std::vector<Evidence> evidence;    ///< Each step adds to it.
  std::vector<ScriptTrace> scripts;  ///< Internal: the calls that did or printed anything.
};

}  // namespace riposte
