#include "state/history_frame.hpp"

#include <algorithm>

#include "base/prefetch.hpp"
#include "geometry/body.hpp"
#include "geometry/stride.hpp"

namespace riposte {
namespace {

/// The grid has half as many groups as there are layers, so it lets some pairs through in vain.
std::uint16_t folded(Layers layers) { return static_cast<std::uint16_t>(layers | (layers >> 16U)); }

bool has(ColliderSet set, std::uint32_t index) { return (set >> index & 1U) != 0; }

/// What a grid is built from. No frame needs it afterwards.
struct Discs {
  void add(ColliderHandle handle, const Collider& collider, Position at, bool on) {
    const BodyShape& shape = collider.body.shape;
    const Filter filter = on ? Filter{folded(collider.layers), folded(collider.touches)} : Filter{};
    discs.push_back(
        disc_at(at, bounding_radius(shape), std::holds_alternative<Box>(shape), filter));
    names.push_back(handle.bits());
  }

  std::vector<Disc> discs;
  std::vector<std::uint32_t> names;
};

/// Then its owner's turning does not move it.
bool stands_on_axis(const Collider& collider, std::uint32_t index) {
  return index == 0 && collider.role != Role::hitbox && collider.body.at.x == Length{} &&
         collider.body.at.z == Length{};
}

}  // namespace

void HistoryFrame::capture(const EntityTable& entities, Tick now) {
  saved_.samples.resize(entities.slots().size());
  saved_.posed.clear();
  for (auto sample = saved_.samples.begin(); const Entity& entity : entities.slots()) {
    *sample++ = {entity.id,
                 entity.archetype,
                 Path{entity.pose_before, entity.pose},
                 entity.alive() ? entity.colliders_on : 0,
                 entity.guarding(now),
                 entity.has(Trait::invulnerable)};
    for (const ColliderPose& posed : entity.posed)
      saved_.posed.emplace_back(entities.slot_of(entity), posed);
  }
  index();
}

void HistoryFrame::restore(const Saved& saved) {
  saved_ = saved;
  index();
}

void HistoryFrame::index() {
  static thread_local Discs memory;
  Discs& all = memory;
  all.discs.clear();
  all.names.clear();
  std::int64_t most_travel = 0;
  for (Slot slot = 0; slot < saved_.samples.size(); ++slot) {
    const EntitySample& sample = saved_.samples[slot];
    if (sample.id == EntityId::none) continue;
    const std::vector<Collider>& colliders = (*game_)[sample.archetype].colliders;
    for (std::uint32_t i = 0; i < colliders.size(); ++i) {
      const bool on = has(sample.colliders_on, i);
      if (!on && i > 0) continue;  // The body stays, so that onlookers can find the entity.
      if (stands_on_axis(colliders[i], i)) {
        all.add({slot, i}, colliders[i], sample.path.to.at, on);
        most_travel = std::max(most_travel, travel_along(sample.path));
        continue;
      }
      const Body local = local_body({slot, i});
      all.add({slot, i}, colliders[i], carried(local, sample.path.to).at, on);
      most_travel = std::max(most_travel, Moving{local, sample.path}.center_travel());
    }
  }
  for (std::uint32_t i = 0; i < game_->triggers.size(); ++i) {
    const Collider& trigger = game_->triggers[i];
    if (trigger.on) all.add(ColliderHandle::of_trigger(i), trigger, trigger.body.at, true);
  }
  most_travel_ = static_cast<std::int32_t>(most_travel);
  grid_.rebuild(all.discs, all.names);
}

const Collider& HistoryFrame::collider(ColliderHandle handle) const {
  if (handle.fixed()) return game_->triggers[handle.index()];
  return (*game_)[saved_.samples[handle.slot()].archetype].colliders[handle.index()];
}

ColliderId HistoryFrame::id_of(ColliderHandle handle) const {
  return {handle.fixed() ? EntityId::none : saved_.samples[handle.slot()].id, handle.index()};
}

Body HistoryFrame::local_body(ColliderHandle handle) const {
  const Collider& own = collider(handle);
  if (handle.index() == 0 && own.role != Role::hitbox) return own.body;
  for (const auto& [slot, posed] : std::ranges::equal_range(
           saved_.posed, handle.slot(), {}, &std::pair<Slot, ColliderPose>::first)) {
    if (posed.collider == handle.index()) return carried(own.body, posed.pose);
  }
  return own.body;
}

Moving HistoryFrame::moving(ColliderHandle handle) const {
  return {local_body(handle), saved_.samples[handle.slot()].path};
}

Body HistoryFrame::body(ColliderHandle handle, int time) const {
  if (handle.fixed()) return collider(handle).body;
  const Body local = local_body(handle);
  const Path& path = saved_.samples[handle.slot()].path;
  return carried(
      local, time == end_of_tick ? path.to : interpolate(path.from, path.to, time, end_of_tick));
}

bool HistoryFrame::is_live_hurtbox(ColliderHandle handle) const {
  return !handle.fixed() && has(saved_.samples[handle.slot()].colliders_on, handle.index()) &&
         collider(handle).role == Role::hurtbox;
}

void HistoryFrame::find_in(const PlacedArea& area, int time, Column<std::uint32_t>& found) const {
  const auto hits = [&](std::uint32_t bits) {
    return area.judge(body(ColliderHandle(bits), time)).hit;
  };
  grid_.query(area, time == end_of_tick ? 0 : most_travel_, hits, found, [&](std::uint32_t bits) {
    if (const ColliderHandle handle(bits); !handle.fixed())
      prefetch(&saved_.samples[handle.slot()]);
  });
  std::ranges::sort(found);
}

void HistoryFrame::find_along(Position from, Position to, Length range,
                              Column<std::uint32_t>& found) const {
  // The extra width covers the rounding of the line's yaw.
  const auto span = static_cast<std::int32_t>(length(offset(from, to)));
  const Area around{Capsule{Length(span), range + Length((span / 4096) + 3)}, from,
                    bearing(from, to)};
  grid_.query(PlacedArea(around), most_travel_, [](std::uint32_t) { return true; }, found);
  std::ranges::sort(found);
}

void HistoryFrame::find_pairs(Column<PairKey>& pairs) const { grid_.find_pairs(pairs); }

}  // namespace riposte
