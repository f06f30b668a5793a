// The tags of the core's commands and events, and of their parts.
#pragma once

#include "riposte/commands.hpp"
#include "riposte/events.hpp"
#include "storage/schema.hpp"
#include "terrain/wall_history.hpp"

namespace riposte {

RIPOSTE_FIELDS(Position, (1, x), (2, y), (3, z))
RIPOSTE_FIELDS(GroundPoint, (1, x), (2, z))
RIPOSTE_FIELDS(Pose, (1, at), (2, yaw))
RIPOSTE_FIELDS(Moment, (1, tick), (2, fraction))
RIPOSTE_FIELDS(Wall, (1, points), (2, thickness), (3, base), (4, top), (5, name))

RIPOSTE_FIELDS(WallChange, (1, time), (2, before))
RIPOSTE_FIELDS(Rewind, (1, claimed), (2, round_trip), (3, queueing), (4, behind))

template <class Kind, class Variant>
inline constexpr bool is_alternative = false;
template <class Kind, class... Kinds>
inline constexpr bool is_alternative<Kind, std::variant<Kinds...>> =
    (std::is_same_v<Kind, Kinds> || ...);

/// A command needs no list. Its members can only be added to at the end, so their places are their
/// tags.
template <class Kind>
  requires is_alternative<Kind, Command>
auto fields_of(const Kind* /*command*/) {
  return storage::fields_in_order(std::make_index_sequence<member_count<Kind>>());
}

RIPOSTE_FIELDS(Spawned, (1, entity), (2, command), (3, owner))
RIPOSTE_FIELDS(Despawned, (1, entity))
RIPOSTE_FIELDS(CommandRefused, (1, command), (2, reason))
RIPOSTE_FIELDS(CastId, (1, caster), (2, skill), (3, sequence))
RIPOSTE_FIELDS(CastStarted, (1, cast), (2, aim), (3, target), (4, claimed), (5, used), (6, pitch))
RIPOSTE_FIELDS(CastRefused, (1, cast), (2, reason))
RIPOSTE_FIELDS(CastInterrupted, (1, cast))
RIPOSTE_FIELDS(Hit, (1, cast), (2, victim), (3, hurtbox), (4, outcome), (5, damage), (6, health),
               (7, absorbed), (8, healing), (9, critical), (10, status), (11, impact))
RIPOSTE_FIELDS(Died, (1, entity), (2, killer), (3, skill), (4, assists))
RIPOSTE_FIELDS(StatusChanged, (1, entity), (2, status), (3, stacks))
RIPOSTE_FIELDS(LimitReached, (1, cast), (2, reason))
RIPOSTE_FIELDS(HitJudged, (1, cast), (2, target), (3, refusal), (4, miss))
RIPOSTE_FIELDS(Violation, (1, entity), (2, offence), (3, excess), (4, score))
RIPOSTE_FIELDS(Flagged, (1, entity), (2, alarm), (3, offence), (4, score))
RIPOSTE_FIELDS(PathPlanned, (1, entity), (2, reaches), (3, partial), (4, waypoints))
RIPOSTE_FIELDS(Respawned, (1, entity))
RIPOSTE_FIELDS(ColliderId, (1, entity), (2, index))
RIPOSTE_FIELDS(Contact, (1, own), (2, other), (3, entered))
RIPOSTE_FIELDS(ScriptFailed, (1, handler), (2, file), (3, line), (4, message), (5, entity))
RIPOSTE_FIELDS(ScriptReported, (1, name), (2, values))
RIPOSTE_FIELDS(PropertyChanged, (1, entity), (2, name), (3, value), (4, shown_to))
RIPOSTE_FIELDS(MatchEnded, (1, winner))

}  // namespace riposte
