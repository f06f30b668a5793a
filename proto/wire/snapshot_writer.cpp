#include "wire/snapshot_writer.hpp"

#include <algorithm>
#include <utility>

#include "riposte/v1/session.pb.h"
#include "wire/geometry.hpp"

namespace riposte::wire {

std::size_t SnapshotWriter::size_of_entry(std::string_view name, std::string_view condition) {
  constexpr std::size_t archetype_and_pose = 29;
  return field_size(archetype_and_pose + field_size(name.size()) + field_size(condition.size()));
}

std::size_t SnapshotWriter::size_of_move(Pose from, Pose to, bool climbs) {
  const auto size_of = [](Length change) { return varint_size(zigzag(change.count)); };
  const std::size_t turn = from.yaw == to.yaw ? 0 : varint_size(turn_of(from.yaw, to.yaw));
  if (from.at == to.at) return turn;
  return turn + size_of(to.at.x - from.at.x) + (climbs ? size_of(to.at.y - from.at.y) : 0) +
         size_of(to.at.z - from.at.z);
}

std::size_t SnapshotWriter::size_of_health(EntityId id, Health health) {
  return varint_size(number(id)) + varint_size(static_cast<std::uint64_t>(health.count));
}

void SnapshotWriter::expect(std::size_t most_rows) {
  if (most_rows * max_varint_size <= dx_.bytes.size()) return;
  for (Field* column : {&dx_, &dy_, &dz_, &dyaw_})
    column->bytes.resize(most_rows * max_varint_size);
  for (RowSet* set : {&moved_, &turned_, &deferred_}) set->bytes.resize((most_rows / 8) + 1);
}

void SnapshotWriter::leave(EntityId id) { append_varint(left_, number(id)); }

void SnapshotWriter::enter(ArchetypeId archetype, std::string_view name, Pose pose,
                           std::string_view condition) {
  ShortWriter writer;
  writer.put(v1::Entity::kArchetypeFieldNumber, number(archetype));
  writer.put_message(v1::Entity::kPoseFieldNumber, [&] {
    writer.put_message(v1::Pose::kAtFieldNumber, [&] {
      writer.put(v1::Position::kXFieldNumber, zigzag(pose.at.x.count));
      writer.put(v1::Position::kYFieldNumber, zigzag(pose.at.y.count));
      writer.put(v1::Position::kZFieldNumber, zigzag(pose.at.z.count));
    });
    writer.put(v1::Pose::kYawFieldNumber, zigzag(pose.yaw.count));
  });
  append_field_header(fields_, v1::Snapshot::kEnteredFieldNumber,
                      writer.bytes().size() + (name.empty() ? 0 : field_size(name.size())) +
                          field_size(condition.size()));
  fields_ += writer.bytes();
  if (!name.empty()) append_bytes(fields_, v1::Entity::kNameFieldNumber, name);
  append_bytes(fields_, v1::Entity::kConditionFieldNumber, condition);
}

void SnapshotWriter::change(std::string_view condition) {
  append_bytes(fields_, v1::Snapshot::kChangedFieldNumber, condition);
}

void SnapshotWriter::change_health(EntityId id, Health health) {
  append_varint(health_changed_, number(id));
  append_varint(health_, static_cast<std::uint64_t>(health.count));
}

void SnapshotWriter::close_lists() {
  using v1::Snapshot;
  const auto add = [&](int field, std::string_view bytes) {
    if (!bytes.empty()) append_bytes(fields_, field, bytes);
  };
  const auto add_column = [&](int field, const Field& column) {
    if (column.any != 0) add(field, {column.bytes.data(), column.size});
  };
  add(Snapshot::kLeftFieldNumber, left_);
  add(Snapshot::kMovedFieldNumber, {moved_.bytes.data(), moved_.size});
  add_column(Snapshot::kDxFieldNumber, dx_);
  add_column(Snapshot::kDyFieldNumber, dy_);
  add_column(Snapshot::kDzFieldNumber, dz_);
  add(Snapshot::kTurnedFieldNumber, {turned_.bytes.data(), turned_.size});
  add_column(Snapshot::kDyawFieldNumber, dyaw_);
  add(Snapshot::kHealthChangedFieldNumber, health_changed_);
  add(Snapshot::kHealthFieldNumber, health_);
  add(Snapshot::kDeferredFieldNumber, {deferred_.bytes.data(), deferred_.size});
  take_back(fields_.size());
}

std::size_t SnapshotWriter::size() {
  close_lists();
  return fields_.size();
}

void SnapshotWriter::take_back(std::size_t fields_size) {
  fields_.resize(fields_size);
  for (std::string* list : {&left_, &health_changed_, &health_}) list->clear();
  for (Field* column : {&dx_, &dy_, &dz_, &dyaw_}) column->size = column->any = 0;
  for (RowSet* set : {&moved_, &turned_, &deferred_})
    std::fill_n(set->bytes.begin(), std::exchange(set->size, 0), 0);
}

void SnapshotWriter::finish(std::uint64_t baseline, std::string& out) {
  close_lists();
  append_number(fields_, v1::Snapshot::kBaselineFieldNumber, baseline);
  append_bytes(out, v1::Update::kSnapshotFieldNumber, fields_);
  fields_.clear();
}

}  // namespace riposte::wire
