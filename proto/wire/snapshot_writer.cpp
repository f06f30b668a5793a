#include "wire/snapshot_writer.hpp"

#include "riposte/v1/session.pb.h"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"

namespace riposte::wire {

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

void SnapshotWriter::change(std::string_view condition) {
  append_bytes(fields_, v1::Snapshot::kChangedFieldNumber, condition);
}

void SnapshotWriter::defer(std::size_t place) {
  deferred_.resize((place / 8) + 1);
  deferred_.back() = static_cast<char>(deferred_.back() | (1 << (place % 8)));
}

void SnapshotWriter::close_lists() {
  column_.resize(std::max(column_.size(), moves_.size() * max_varint_size));
  // A column of nothing but zeros is left out.
  const auto add_column = [&](int field, const auto& value_of) {
    char* end = column_.data();
    std::uint64_t any = 0;
    for (const Move& move : moves_) {
      const std::uint64_t value = value_of(move);
      any |= value;
      end = write_varint(end, value);
    }
    if (any != 0) append_bytes(fields_, field, {column_.data(), end});
  };
  if (!left_.empty()) append_bytes(fields_, v1::Snapshot::kLeftFieldNumber, left_);
  std::uint64_t last = 0;
  add_column(v1::Snapshot::kMovedFieldNumber, [&](const Move& move) {
    const std::uint64_t before = std::exchange(last, number(move.id));
    return last - before;
  });
  for (std::size_t i = 0; i < 4; ++i)
    add_column(v1::Snapshot::kDxFieldNumber + static_cast<int>(i),
               [i](const Move& move) { return move.deltas[i]; });
  if (!deferred_.empty()) append_bytes(fields_, v1::Snapshot::kDeferredFieldNumber, deferred_);
  rewind(fields_.size());
}

std::size_t SnapshotWriter::size() {
  close_lists();
  return fields_.size();
}

void SnapshotWriter::rewind(std::size_t fields_size) {
  fields_.resize(fields_size);
  left_.clear();
  moves_.clear();
  deferred_.clear();
}

void SnapshotWriter::finish(std::uint64_t baseline, std::string& out) {
  close_lists();
  append_number(fields_, v1::Snapshot::kBaselineFieldNumber, baseline);
  append_bytes(out, v1::Update::kSnapshotFieldNumber, fields_);
  fields_.clear();
}

}  // namespace riposte::wire
