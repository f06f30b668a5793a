#include "state/grid_input.hpp"

#include <algorithm>

#include "state/history.hpp"

namespace riposte {
namespace {

/// The grid is never sure of a collider that is off, so a query need not look up those that it is
/// sure of.
Disc disc_of(const ColliderPlan& plan, Position at, bool on) {
  return disc_at(at, plan.radius, !plan.round || !on, on ? plan.filter : Filter{});
}

void add(ColliderHandle handle, Disc disc, Shift shift, GridInput& input) {
  input.discs.push_back(disc);
  input.names.push_back(handle.bits());
  input.shifts.push_back(shift);
}

}  // namespace

void ColliderLister::list(const RewindView& frame, GridInput& input) {
  if (const auto known = static_cast<Slot>(bodies_.all().size()); known < frame.slot_count()) {
    bodies_.resize(frame.slot_count());
    with_others_.resize(frame.slot_count());
    for (Slot slot = known; slot < frame.slot_count(); ++slot) note(slot, frame.profile(slot));
  }
  for (const PoseHistory::Change& change : frame.changes())
    note(change.slot, frame.profile(change.slot));

  list_plain_bodies(frame, input);
  for (const Slot slot : with_others_) list_others(slot, frame, input);
  const std::vector<Collider>& triggers = rules_->game->triggers;
  for (std::uint32_t i = 0; i < triggers.size(); ++i) {
    if (triggers[i].on)
      add(ColliderHandle::of_trigger(i), disc_of(rules_->triggers[i], triggers[i].body.at, true),
          {}, input);
  }
}

void ColliderLister::note(Slot slot, const Profile& profile) {
  bodies_.reset(slot);
  with_others_.erase(slot);
  if (profile.id == EntityId::none) return;
  const ColliderPlan& body = rules_->collider(profile.archetype, 0);
  if (profile.colliders_on > 1 || !body.on_axis) with_others_.insert(slot);
  if (!body.on_axis) return;
  const Disc disc = disc_of(body, {}, is_on(profile.colliders_on, 0));
  bodies_[slot] = {disc.radius, disc.loose, disc.filter};
}

void ColliderLister::list_plain_bodies(const HistoryFrame& frame, GridInput& input) const {
  const Slot count = frame.slot_count();
  Disc* const discs = input.discs.reset(count);
  std::uint32_t* const names = input.names.reset(count);
  Shift* const shifts = input.shifts.reset(count);
  const std::span<const PlainBody> bodies = bodies_.all();
  std::size_t size = 0;
  std::int64_t longest_squared = 0;
  frame.for_each_path([&](Slot slot, const Position& from, const Position& to) {
    const PlainBody body = bodies[slot];
    if (body.radius < 0) return;
    const std::int64_t x = std::int64_t{to.x.count} - from.x.count;
    const std::int64_t z = std::int64_t{to.z.count} - from.z.count;
    const std::int64_t squared = (x * x) + (z * z);
    longest_squared = std::max(longest_squared, squared);
    discs[size] = {to.x.count, to.z.count, body.radius, body.loose, body.filter};
    names[size] = ColliderHandle(slot, 0).bits();
    shifts[size] = {static_cast<std::int16_t>(x), static_cast<std::int16_t>(z)};
    if (squared > std::int64_t{Shift::longest} * Shift::longest) [[unlikely]]
      shifts[size] = Shift::unknown();
    ++size;
  });
  input.discs.keep_until(discs + size);
  input.names.keep_until(names + size);
  input.shifts.keep_until(shifts + size);
  input.most_travel =
      static_cast<std::int64_t>(std::sqrt(static_cast<double>(longest_squared))) + travel_slack;
}

void ColliderLister::list_others(Slot slot, const RewindView& frame, GridInput& input) const {
  const Profile& profile = frame.profile(slot);
  const std::span<const ColliderPlan> colliders = rules_->colliders(profile.archetype);
  const Path path = frame.path(slot);
  for (std::uint32_t i = colliders.front().on_axis ? 1 : 0; i < colliders.size(); ++i) {
    const bool on = is_on(profile.colliders_on, i);
    if (!on && i > 0) continue;
    const Body local = frame.local_body({slot, i});
    const bool straight = local.at.x == Length{} && local.at.z == Length{};
    if (colliders[i].hurtbox)
      input.most_travel = std::max(input.most_travel, Moving{local, path}.center_travel());
    add({slot, i}, disc_of(colliders[i], carried(local, path.to).at, on),
        straight ? Shift::between(path.from.at, path.to.at) : Shift::unknown(), input);
  }
}

}  // namespace riposte
