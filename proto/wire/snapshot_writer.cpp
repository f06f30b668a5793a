#include "wire/snapshot_writer.hpp"

#include "riposte/v1/session.pb.h"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"

namespace riposte::wire {
namespace {

constexpr std::uint32_t zigzag(std::int32_t value) {
  return (static_cast<std::uint32_t>(value) << 1U) ^ static_cast<std::uint32_t>(value >> 31U);
}

/// In the order of the columns.
std::array<std::uint32_t, 4> deltas_of(Pose from, Pose to) {
  return {zigzag((to.at.x - from.at.x).count), zigzag((to.at.y - from.at.y).count),
          zigzag((to.at.z - from.at.z).count),
          zigzag((normalized(to.yaw - from.yaw + half_turn) - half_turn).count)};
}

}  // namespace

std::size_t SnapshotWriter::size_of_entry(std::string_view name, std::string_view condition) {
  constexpr std::size_t archetype_and_pose = 29;
  return field_size(archetype_and_pose + field_size(name.size()) + field_size(condition.size()));
}

std::size_t SnapshotWriter::size_of_move(Pose from, Pose to, bool climbs) {
  const auto [x, y, z, yaw] = deltas_of(from, to);
  return varint_size(x) + (climbs ? varint_size(y) : 0) + varint_size(z) + varint_size(yaw);
}

void SnapshotWriter::leave(EntityId id) { append_varint(left_, number(id)); }

void SnapshotWriter::enter(ArchetypeId archetype, std::string_view name, Pose pose,
                           std::string_view condition) {
  static thread_local v1::Pose message;
  encode(pose, message);
  entry_.clear();
  append_number(entry_, v1::Entity::kArchetypeFieldNumber, number(archetype));
  if (!name.empty()) append_bytes(entry_, v1::Entity::kNameFieldNumber, name);
  append_message(entry_, v1::Entity::kPoseFieldNumber, message);
  append_bytes(entry_, v1::Entity::kConditionFieldNumber, condition);
  append_bytes(fields_, v1::Snapshot::kEnteredFieldNumber, entry_);
}

void SnapshotWriter::move(EntityId id, Pose from, Pose to) {
  append_varint(moved_, number(id) - number(std::exchange(last_moved_, id)));
  const auto deltas = deltas_of(from, to);
  for (std::size_t i = 0; i < deltas.size(); ++i) append_varint(columns_[i], deltas[i]);
}

void SnapshotWriter::change(std::string_view condition) {
  append_bytes(fields_, v1::Snapshot::kChangedFieldNumber, condition);
}

void SnapshotWriter::defer(std::size_t place) {
  deferred_.resize((place / 8) + 1);
  deferred_.back() = static_cast<char>(deferred_.back() | (1 << (place % 8)));
}

void SnapshotWriter::finish(std::uint64_t baseline, std::string& out) {
  const auto take = [&](int field, std::string& list) {
    if (list.find_first_not_of('\0') != std::string::npos) append_bytes(fields_, field, list);
    list.clear();
  };
  append_number(fields_, v1::Snapshot::kBaselineFieldNumber, baseline);
  take(v1::Snapshot::kLeftFieldNumber, left_);
  take(v1::Snapshot::kMovedFieldNumber, moved_);
  for (int field = v1::Snapshot::kDxFieldNumber; std::string & column : columns_)
    take(field++, column);
  take(v1::Snapshot::kDeferredFieldNumber, deferred_);
  append_bytes(out, v1::Update::kSnapshotFieldNumber, fields_);
  fields_.clear();
  last_moved_ = {};
}

}  // namespace riposte::wire
