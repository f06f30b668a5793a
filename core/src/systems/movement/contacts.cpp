#include "systems/movement/contacts.hpp"

namespace riposte {
namespace {

/// What `judge` says of two cylinders, in whole numbers: a gap of half a millimetre still touches.
bool cylinders_touch(const ColliderPlan& a, Position a_at, const ColliderPlan& b, Position b_at) {
  const std::int64_t x = std::int64_t{b_at.x.count} - a_at.x.count;
  const std::int64_t z = std::int64_t{b_at.z.count} - a_at.z.count;
  const std::int64_t rise = std::int64_t{b_at.y.count} + b.base - a_at.y.count - a.base;
  const std::int64_t reach = std::int64_t{a.radius} + b.radius;
  // One comparison, since a branch on each would often be mispredicted.
  return std::max({(x * x) + (z * z) - (reach * (reach + 1)), rise - a.height, -rise - b.height}) <=
         0;
}

void prefetch_owners(PairKey key, const RewindView& frame) {
  for (const ColliderHandle handle :
       {ColliderHandle(lesser_of(key)), ColliderHandle(greater_of(key))}) {
    if (!handle.fixed()) frame.prefetch(handle.slot());
  }
}

/// The lesser handle of a pair is never the map's unless both are.
bool in_contact(ColliderHandle a, ColliderHandle b, const RewindView& frame, const Rules& rules) {
  // The map counts as one owner, like an entity, and an owner's colliders ignore each other.
  if (a.fixed() || a.slot() == b.slot()) return false;
  const auto plan_of = [&](ColliderHandle handle) -> const ColliderPlan& {
    return handle.fixed() ? rules.triggers[handle.index()]
                          : rules.collider(frame.profile(handle.slot()).archetype, handle.index());
  };
  const ColliderPlan& first = plan_of(a);
  const ColliderPlan& second = plan_of(b);
  if (((first.touches & second.layers) | (second.touches & first.layers)) == 0) return false;
  if (first.round && first.on_axis && second.round && second.on_axis)
    return cylinders_touch(first, frame.end_pose(a.slot()).at, second, frame.end_pose(b.slot()).at);
  return judge(frame.body(a), frame.body(b)).hit;
}

}  // namespace

void Contacts::keep_touching(const RewindView& frame, const Rules& rules) {
  PairKey* kept = touching_.data();
  run_pipeline<16>(
      std::span(touching_), [&](PairKey key) { prefetch_owners(key, frame); },
      [&](PairKey key) {
        *kept = key;
        kept += static_cast<int>(in_contact(ColliderHandle(lesser_of(key)),
                                            ColliderHandle(greater_of(key)), frame, rules));
      });
  touching_.keep_until(kept);
}

void Contacts::find_in_crowd(const RewindView& frame, const Rules& rules) {
  const auto is_there = [&](ColliderHandle handle) {
    return handle.fixed() || is_on(frame.profile(handle.slot()).colliders_on, handle.index());
  };
  const auto holds = [&](PairKey key) {
    const ColliderHandle a(lesser_of(key));
    const ColliderHandle b(greater_of(key));
    return is_there(a) && is_there(b) && in_contact(a, b, frame, rules);
  };
  // Here each of the map's triggers is an owner of its own.
  const auto owner_of = [&](std::uint32_t bits) {
    const ColliderHandle handle(bits);
    return handle.fixed() ? frame.slot_count() + handle.index() : handle.slot();
  };
  std::vector<std::uint32_t> counts(frame.slot_count() + rules.triggers.size());
  touching_.clear();
  for (const PairKey key : tracker_.pairs()) {
    if (!holds(key)) continue;
    touching_.push_back(key);
    ++counts[owner_of(lesser_of(key))];
    ++counts[owner_of(greater_of(key))];
  }

  const std::size_t lasting = touching_.size();
  for (const TreePoint& own : search_.discs()) {
    if (counts[owner_of(own.id)] >= crowd_neighbours) continue;
    const auto is_another = [&](std::uint32_t id) { return owner_of(id) != owner_of(own.id); };
    for (const NearPoint& other : search_.neighbours_of(own, is_another)) {
      if (const PairKey key = pair_key(own.id, other.id); holds(key)) touching_.push_back(key);
    }
  }
  if (touching_.size() == lasting) return;
  std::ranges::sort(touching_);
  touching_.keep_until(std::ranges::unique(touching_).begin());
}

void Contacts::find(const Step& step) {
  const RewindView frame = step.history.at({step.now()});
  const std::size_t most = step.corrections.has(Correction::crowds_are_bounded)
                               ? index_of(step.game.max_contacts)
                               : SIZE_MAX;
  const auto lot_of = [&](std::uint32_t bits) {
    const ColliderId collider = frame.id_of(ColliderHandle(bits));
    return step.lot_of(collider.entity) + collider.index;
  };
  crowded_ = !search_.find_all(frame.grid(), most, lot_of, touching_);
  if (crowded_) {
    find_in_crowd(frame, step.rules);
  } else {
    keep_touching(frame, step.rules);
  }
  tracker_.update(touching_);
}

void Contacts::report(const Step& step) {
  if (crowded_)
    step.events.emplace_back(LimitReached{{EntityId::none, no_skill}, Refusal::too_many_contacts});
  // The last tick's frame still knows those who have left since.
  report(tracker_.exits(), false, step.history.at({step.now() - Tick{1}}), step.events);
  report(tracker_.enters(), true, step.history.at({step.now()}), step.events);
}

void Contacts::report(std::span<const PairKey> keys, bool entered, const RewindView& frame,
                      Events& events) {
  // The grid's order depends on the processor.
  sorted_.fill(keys, frame.slot_count(),
               [](PairKey key) { return ColliderHandle(lesser_of(key)).slot(); });
  for (const Slot slot : sorted_.slots()) {
    if (const std::span<PairKey> own = sorted_[slot]; own.size() > 1) std::ranges::sort(own);
  }
  run_pipeline<16>(
      sorted_.all(), [&](PairKey key) { prefetch_owners(key, frame); },
      [&](PairKey key) {
        const ColliderId a = frame.id_of(ColliderHandle(lesser_of(key)));
        const ColliderId b = frame.id_of(ColliderHandle(greater_of(key)));
        events.emplace_back(Contact{a, b, entered});
        prefetch_beyond(&events.emplace_back(Contact{b, a, entered}), 3);
      });
}

void Contacts::restore(std::span<const PairKey> touching) {
  std::ranges::copy(touching, touching_.reset(touching.size()));
  tracker_.update(touching_);
}

}  // namespace riposte
