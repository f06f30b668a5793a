// Queries of the world as it was at one moment.
#include <algorithm>

#include "state/history.hpp"

namespace riposte {
namespace {

void keep_only(SimdBuffer<std::uint32_t>& found, const auto& wanted) {
  found.keep_until(std::remove_if(found.begin(), found.end(), [&](std::uint32_t bits) {
    return !wanted(ColliderHandle(bits));
  }));
}

}  // namespace

const Collider& RewindView::collider(ColliderHandle handle) const {
  const Game& game = *rules_->game;
  return handle.fixed() ? game.triggers[handle.index()]
                        : game[profile(handle.slot()).archetype].colliders[handle.index()];
}

Body RewindView::local_body(ColliderHandle handle) const {
  const Collider& own = collider(handle);
  if (!can_be_posed(own, handle.index())) return own.body;
  for (const auto& [slot, away] :
       std::ranges::equal_range(posed(), handle.slot(), {}, &PosedColliders::value_type::first)) {
    if (away.collider == handle.index()) return carried(own.body, away.pose);
  }
  return own.body;
}

Body RewindView::body(ColliderHandle handle) const {
  return handle.fixed() ? collider(handle).body
                        : carried(local_body(handle), pose_of(handle.slot()));
}

Moving RewindView::moving(ColliderHandle handle) const {
  const Slot slot = handle.slot();
  Moving moving{local_body(handle), path(slot)};
  if (time_ == end_of_tick) return moving;

  moving.path.to = pose_of(slot);
  // The tick before is in the frame before, unless the entity was placed between the two.
  const HistoryFrame earlier(history_->poses(), moment_.tick);
  if (slot < earlier.slot_count() && earlier.profile(slot).id == profile(slot).id &&
      earlier.end_pose(slot) == moving.path.from)
    moving.path.from = interpolate(earlier.start_pose(slot), moving.path.from, time_, end_of_tick);
  return moving;
}

std::size_t RewindView::find_in(const PlacedArea& area, SimdBuffer<std::uint32_t>& found) const {
  const auto hits = [&](std::uint32_t bits) {
    const ColliderHandle handle(bits);
    return !handle.fixed() && is_on(profile(handle.slot()).colliders_on, handle.index()) &&
           area.judge(body(handle)).hit;
  };
  const std::size_t read = grid().query(area, backdating(), hits, found);
  if (!rules_->triggers.empty())
    keep_only(found, [](ColliderHandle handle) { return !handle.fixed(); });
  return read;
}

void RewindView::find_bodies_in(const PlacedArea& area, SimdBuffer<std::uint32_t>& found) const {
  const auto is_body = [](ColliderHandle handle) { return !handle.fixed() && handle.index() == 0; };
  const auto hits = [&](std::uint32_t bits) {
    return is_body(ColliderHandle(bits)) && area.judge(body(ColliderHandle(bits))).hit;
  };
  grid().query(area, backdating(), hits, found);
  keep_only(found, is_body);
}

Area RewindView::area_along(Position from, Position to, Length range) const {
  const std::int32_t earlier =
      time_ == end_of_tick ? 0 : history_->grid_of(moment_.tick).most_travel;
  // The extra width covers the rounding of the line's yaw.
  const auto span = static_cast<std::int32_t>(length(offset(from, to)));
  return {Capsule{Length(span), range + Length(earlier + (span / 4096) + 3)}, from,
          bearing(from, to)};
}

}  // namespace riposte
