#include "wire/snapshot_writer.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "riposte/v1/snapshot.pb.h"
#include "wire/geometry.hpp"

namespace riposte::wire {

std::string encode_identity(ArchetypeId archetype, std::string_view name) {
  v1::Entity entity;
  entity.set_archetype(number(archetype));
  entity.set_name(std::string(name));
  return entity.SerializeAsString();
}

void put_rows(Writer& out, int field, RowSet rows) {
  static_assert(std::endian::native == std::endian::little);
  while (!rows.empty() && rows.back() == 0) rows = rows.first(rows.size() - 1);
  if (rows.empty()) return;
  const auto zeros = static_cast<std::size_t>(std::countl_zero(rows.back())) / 8;
  out.put_bytes(field, {reinterpret_cast<const char*>(rows.data()), rows.size_bytes() - zeros});
}

void put_moves(Writer& out, const Moves& moves) {
  using v1::Snapshot;
  const auto put_column = [&](int field, std::span<const std::int32_t> column) {
    if (std::ranges::any_of(column, std::identity())) out.put_packed(field, column);
  };
  put_rows(out, Snapshot::kMovedFieldNumber, moves.moved);
  put_column(Snapshot::kDxFieldNumber, moves.dx);
  put_column(Snapshot::kDyFieldNumber, moves.dy);
  put_column(Snapshot::kDzFieldNumber, moves.dz);
  put_rows(out, Snapshot::kTurnedFieldNumber, moves.turned);
  out.put_packed(Snapshot::kDyawFieldNumber, moves.dyaw);
}

void put_entry(Writer& out, std::string_view identity, Pose pose, std::string_view condition) {
  out.put_nested(v1::Snapshot::kEnteredFieldNumber, [&] {
    out.append(identity);
    out.put_nested(v1::Entity::kPoseFieldNumber, [&] {
      append_position(out, v1::Pose::kAtFieldNumber, pose.at);
      out.put(v1::Pose::kYawFieldNumber, zigzag(pose.yaw.count));
    });
    out.put_bytes(v1::Entity::kConditionFieldNumber, condition);
  });
}

}  // namespace riposte::wire
