#include "wire/snapshot.hpp"

#include <algorithm>
#include <bit>

#include "wire/condition_fields.hpp"
#include "wire/geometry.hpp"

namespace riposte::wire {
namespace {

using Deltas = google::protobuf::RepeatedField<std::int32_t>;

Condition decode_condition(const v1::Condition& message) {
  Condition condition;
  std::apply([&](const auto&... field) { (field.decode(message, condition), ...); },
             condition_fields);
  return condition;
}

/// Wraps round, so that no message can overflow it.
template <class Unit>
void add(Unit& value, const Deltas& column, int row) {
  if (column.empty()) return;
  value.count = static_cast<std::int32_t>(std::int64_t{value.count} + column[row]);
}

/// Finds entities of a view whose ids are asked for in rising order.
class Cursor {
 public:
  explicit Cursor(std::vector<EntityView>& view) : next_(view.begin()), end_(view.end()) {}

  EntityView* seek(std::uint64_t id) {
    while (next_ != end_ && number(next_->id) < id) ++next_;
    return next_ != end_ && number(next_->id) == id ? &*next_ : nullptr;
  }

 private:
  std::vector<EntityView>::iterator next_, end_;
};

/// Calls `visit(pose, n)` for the nth row of the set. Fails unless each column is empty or has a
/// number for each row.
bool visit_rows(std::string_view set, std::initializer_list<const Deltas*> columns,
                std::vector<EntityView>& view, const auto& visit) {
  int count = 0;
  for (const char byte : set) count += std::popcount(static_cast<std::uint8_t>(byte));
  const auto fits = [&](const Deltas* column) {
    return column->empty() || column->size() == count;
  };
  if (!std::ranges::all_of(columns, fits)) return false;
  count = 0;
  for (std::size_t i = 0; i < set.size(); ++i) {
    for (unsigned bits = static_cast<std::uint8_t>(set[i]); bits != 0; bits &= bits - 1) {
      const std::size_t row = (8 * i) + static_cast<std::size_t>(std::countr_zero(bits));
      if (row >= view.size()) return false;
      visit(view[row].pose, count++);
    }
  }
  return true;
}

bool apply_moves(const v1::Snapshot& snapshot, std::vector<EntityView>& view) {
  const auto move = [&](Pose& pose, int nth) {
    add(pose.at.x, snapshot.dx(), nth);
    add(pose.at.y, snapshot.dy(), nth);
    add(pose.at.z, snapshot.dz(), nth);
  };
  const auto turn = [&](Pose& pose, int nth) {
    add(pose.yaw, snapshot.dyaw(), nth);
    pose.yaw = normalized(pose.yaw);
  };
  return visit_rows(snapshot.moved(), {&snapshot.dx(), &snapshot.dy(), &snapshot.dz()}, view,
                    move) &&
         visit_rows(snapshot.turned(), {&snapshot.dyaw()}, view, turn);
}

bool apply_healths(const v1::Snapshot& snapshot, std::vector<EntityView>& view) {
  if (snapshot.health_size() != snapshot.health_changed_size()) return false;
  Cursor cursor(view);
  for (int nth = 0; nth < snapshot.health_size(); ++nth) {
    EntityView* entity = cursor.seek(snapshot.health_changed(nth));
    if (entity == nullptr) return false;
    entity->health = Health(snapshot.health(nth));
  }
  return true;
}

bool apply_conditions(const v1::Snapshot& snapshot, std::vector<EntityView>& view) {
  Cursor cursor(view);
  for (const v1::Condition& condition : snapshot.changed()) {
    Condition* held = cursor.seek(condition.entity());
    if (held == nullptr) return false;
    *held = decode_condition(condition);
  }
  return true;
}

}  // namespace

void encode(EntityId id, const Condition& condition, v1::Condition& out) {
  out.set_entity(number(id));
  std::apply([&](const auto&... field) { (field.encode(condition, out), ...); }, condition_fields);
}

bool apply_changes(std::span<const EntityView> baseline, const v1::Snapshot& snapshot,
                   std::vector<EntityView>& view) {
  view.clear();
  auto left = snapshot.left().begin();
  for (const EntityView& entity : baseline) {
    if (left != snapshot.left().end() && *left == number(entity.id)) {
      ++left;
    } else {
      view.push_back(entity);
    }
  }
  if (left != snapshot.left().end()) return false;

  for (const v1::Entity& entity : snapshot.entered()) {
    const EntityId id{entity.condition().entity()};
    const auto place = std::ranges::lower_bound(view, id, {}, &EntityView::id);
    if (place != view.end() && place->id == id) return false;
    view.insert(place, {decode_condition(entity.condition()), id, ArchetypeId{entity.archetype()},
                        decode(entity.pose())});
  }
  return apply_moves(snapshot, view) && apply_conditions(snapshot, view) &&
         apply_healths(snapshot, view);
}

}  // namespace riposte::wire
