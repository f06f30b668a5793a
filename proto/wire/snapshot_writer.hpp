// Writes the fields of a snapshot straight to bytes, from parts that are encoded once for all
// clients.
#pragma once

#include "riposte/game.hpp"
#include "wire/writer.hpp"

namespace riposte::wire {

/// A bit for each row of the client's table, from the lowest of the first word.
using RowSet = std::span<const std::uint64_t>;

/// What to add to the rows of two sets.
struct Moves {
  RowSet moved;
  std::span<const std::int32_t> dx;
  std::span<const std::int32_t> dy;
  std::span<const std::int32_t> dz;
  RowSet turned;
  std::span<const std::int32_t> dyaw;
};

/// The part of an `Entity` that never changes.
std::string encode_identity(ArchetypeId archetype, std::string_view name);

/// The shorter way round, given the difference between two normalized yaws.
constexpr std::int32_t turn_of(std::int32_t change) {
  return change + (change < -half_turn.count ? full_turn.count : 0) -
         (change >= half_turn.count ? full_turn.count : 0);
}

/// An empty set is left out.
void put_rows(Writer& out, int field, RowSet rows);
void put_moves(Writer& out, const Moves& moves);
/// `condition` is an encoded `Condition`.
void put_entry(Writer& out, std::string_view identity, Pose pose, std::string_view condition);

/// No less than `put_entry` takes.
constexpr std::size_t size_of_entry(std::string_view identity, std::string_view condition) {
  constexpr std::size_t longest_pose = 26;
  return field_size(identity.size() + longest_pose + field_size(condition.size()));
}

}  // namespace riposte::wire
