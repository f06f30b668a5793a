#include "systems/hits/swings.hpp"

#include <algorithm>

#include "systems/hits/dashes.hpp"
#include "systems/hits/evidence.hpp"
#include "systems/movement/motion.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

/// A swing's keyframes, stretched over the ticks of one active window. Its times are milliseconds
/// times those ticks, in which both keyframes and ticks fall on whole numbers.
class KeyframeTrack {
 public:
  /// With no keyframes, it stays at `held`.
  KeyframeTrack(const Swing& swing, Tick active, Pose held = {})
      : keys_(swing.keyframes),
        held_(held),
        ticks_(active.count),
        per_tick_(keys_.empty() ? 1 : std::llround(swing.active.base.front())) {}

  [[nodiscard]] std::int64_t time_at(Tick age) const { return age.count * per_tick_; }

  /// The next keyframe's time, or `limit` if that comes first.
  [[nodiscard]] std::int64_t next_key(std::int64_t time, std::int64_t limit) const {
    const auto next = after(time);
    return next == keys_.end() ? limit : std::min(time_of(*next), limit);
  }

  [[nodiscard]] Pose pose_at(std::int64_t time) const {
    if (keys_.empty()) return held_;
    const auto next = after(time);
    if (next == keys_.begin() || next == keys_.end())
      return next == keys_.end() ? keys_.back().pose : next->pose;
    const Keyframe& last = *std::prev(next);
    return swing_between(last.pose, next->pose, time - time_of(last),
                         time_of(*next) - time_of(last));
  }

 private:
  [[nodiscard]] std::int64_t time_of(const Keyframe& key) const {
    return key.time.count() * ticks_;
  }
  [[nodiscard]] std::span<const Keyframe>::iterator after(std::int64_t time) const {
    return std::ranges::find_if(keys_, [&](const Keyframe& key) { return time_of(key) > time; });
  }

  std::span<const Keyframe> keys_;
  Pose held_;
  std::int64_t ticks_;
  std::int64_t per_tick_;
};

/// Parts of a tick, from `begin` to `end` of `whole`.
struct Stretch {
  std::int64_t begin = 0;
  std::int64_t end = 1;
  std::int64_t whole = 1;

  [[nodiscard]] Path of(const Path& path) const {
    return {interpolate(path.from, path.to, begin, whole),
            interpolate(path.from, path.to, end, whole)};
  }
};

/// What is being swept, and for whom.
struct Sweep {
  Entity& caster;
  CastState& casting;
  const StrikeContext& context;
  std::uint32_t hitbox = 0;
  Layers touches = all_layers;
  bool rehit = false;
};

bool names(const Swing& swing, const Collider& collider) {
  return std::ranges::find(swing.hitboxes, collider.name) != swing.hitboxes.end();
}

Pose held_pose(const Entity& entity, std::uint32_t collider, const Step& step) {
  const std::vector<ColliderPose>& held = step.entities.details[entity].held_poses;
  const auto found = std::ranges::find(held, collider, &ColliderPose::collider);
  return found == held.end() ? Pose{} : found->pose;
}

/// The victims that a sweep's strike has touched before it.
class EarlierTouches {
 public:
  explicit EarlierTouches(const Sweep& sweep) : sweep_(sweep), touches_(sweep.casting.touches) {
    for (std::size_t place = 0; place < touches_.size(); ++place) {
      const Touch& touch = touches_[place];
      if (touch.strike != sweep.context.index) continue;
      ++count_;
      if (touch.hitbox == sweep.hitbox || !sweep.rehit) places_.emplace_back(touch.victim, place);
    }
    std::ranges::sort(places_);
  }

  /// Notes that the hitbox touched a victim, and returns whether that is a hit. A sweep touches
  /// each victim at most once.
  bool note(EntityId victim, bool held, Tick now) {
    const Tick last_held = held ? now : Tick{-1};
    const auto known = std::ranges::lower_bound(places_, std::pair(victim, std::size_t{0}));
    if (known == places_.end() || known->first != victim) {
      if (count_ >= sweep_.context.most()) return false;
      touches_.push_back({victim, sweep_.context.index, sweep_.hitbox, last_held});
      ++count_;
      return true;
    }
    const bool parted = std::exchange(touches_[known->second].last_held, last_held) + Tick{1} < now;
    return sweep_.rehit && parted;
  }

 private:
  const Sweep& sweep_;
  std::vector<Touch>& touches_;
  std::vector<std::pair<EntityId, std::size_t>> places_;  ///< In `touches_`, in order of victim.
  std::size_t count_ = 0;                                 ///< By any of the strike's hitboxes.
};

/// Returns whether it hit anyone.
bool run(const Sweep& sweep, const Moving& hitbox, Stretch stretch, HitCollector& collector) {
  const RewindView& then = sweep.context.then;
  const Body ending = hitbox.at(1, 1);
  const Position chest = middle_of(collector.step.entities.body(sweep.caster));
  const std::int64_t reach = std::min<std::int64_t>(
      bounding_radius(ending.shape) + hitbox.center_travel(), max_size.count);
  collector.find_along(ending.at, ending.at, Length(static_cast<std::int32_t>(reach)),
                       sweep.context);

  collector.memory.candidates.clear();
  for (const std::uint32_t bits : collector.memory.found) {
    const ColliderHandle handle(bits);
    const Entity* victim = collector.victim(handle, sweep.context);
    if (victim == nullptr || victim == &sweep.caster ||
        (then.collider(handle).layers & sweep.touches) == 0)
      continue;
    Moving hurtbox = then.moving(handle);
    hurtbox.path = stretch.of(hurtbox.path);
    const auto when = collector.sweep(hitbox, hurtbox, handle, sweep.context);
    if (!when || collector.shielded(hurtbox.at(1, 1), chest, sweep.context)) continue;
    collector.consider(handle, *when, judge(ending, hurtbox.at(1, 1)).hit);
  }

  collector.keep_nearest(SIZE_MAX);
  const EvidenceRecorder recorder(sweep.context, collector);
  const std::size_t before = collector.hits.size();
  const Position from = collector.step.entities.pose_before[sweep.caster].at;
  EarlierTouches touches(sweep);
  for (const Candidate& touched : collector.memory.candidates) {
    const Entity& victim = collector.step.entities[touched.slot];
    if (!touches.note(victim.id, touched.held, collector.step.now())) continue;
    collector.add_hit(sweep.context, touched, HitKind::close, from,
                      collector.step.distance(from, collector.step.pose(victim).at));
  }
  if (recorder) {
    std::vector<Area> areas;
    for (int part = 0; part <= 4; ++part) areas.push_back(area_of(hitbox.at(part, 4)));
    recorder.note(chest, hitbox, std::move(areas),
                  [&](const Path& path) { return stretch.of(path); });
  }
  return collector.hits.size() > before;
}

void forget_touches(CastState& casting, std::uint32_t strike) {
  std::erase_if(casting.touches, [&](const Touch& touch) { return touch.strike == strike; });
}

/// Each replaces any pose that the same collider has among those from `first` on.
void add_swing_poses(const Entity& entity, const CastState& cast, std::size_t first,
                     PosedColliders& posed, const Step& step) {
  const std::vector<StrikeWindow>& windows = cast.timing.windows;
  const std::vector<Collider>& colliders = step.game[entity.archetype].colliders;
  for (std::size_t strike = 0; strike < windows.size(); ++strike) {
    const auto* swing = std::get_if<Swing>(&step.game[cast.skill()].strikes[strike].delivery);
    if (swing == nullptr || swing->keyframes.empty() || !windows[strike].is_active(step.now()))
      continue;
    const KeyframeTrack track(*swing, windows[strike].active);
    for (std::uint32_t i = 0; i < colliders.size(); ++i) {
      if (!names(*swing, colliders[i])) continue;
      const auto is_same = [&](const auto& known) { return known.second.collider == i; };
      posed.erase(
          std::remove_if(posed.begin() + static_cast<std::ptrdiff_t>(first), posed.end(), is_same),
          posed.end());
      posed.emplace_back(
          entity.slot,
          ColliderPose{i, track.pose_at(track.time_at(windows[strike].age(step.now()) + Tick{1}))});
    }
  }
}

}  // namespace

void pose_colliders(PosedColliders& posed, Step& step) {
  posed.clear();
  for (const Slot slot : step.lists().posing) {
    const std::size_t first = posed.size();
    for (const ColliderPose& held : step.entities.details[slot].held_poses)
      posed.emplace_back(slot, held);
    if (const CastState* cast = step.entities.cast_of(slot)) {
      add_swing_poses(step.entities[slot], *cast, first, posed, step);
    } else if (posed.size() == first) {
      step.lists().posing.erase(slot);
    }
  }
}

std::vector<Body> bodies_of_swing(const Swing& swing, const Entity& caster, const Step& step) {
  const Tick steps{swing.keyframes.empty() ? 0 : 64};

  std::vector<Body> bodies;
  const std::vector<Collider>& colliders = step.game[caster.archetype].colliders;
  for (std::uint32_t i = 0; i < colliders.size(); ++i) {
    if (!is_on(step.entities.colliders_on[caster], i) || !names(swing, colliders[i])) continue;
    const KeyframeTrack track(swing, steps, held_pose(caster, i, step));
    for (Tick age; age <= steps; age += Tick{1})
      bodies.push_back(carried(carried(colliders[i].body, track.pose_at(track.time_at(age))),
                               step.pose(caster)));
  }
  return bodies;
}

void gather_swing(const Swing& swing, Tick age, CastState& casting, const StrikeContext& context,
                  HitCollector& collector) {
  const Step& step = collector.step;
  Entity* caster = step.living(casting.source.cast.caster, casting.source);
  if (caster == nullptr) return;
  if (age == Tick{}) forget_touches(casting, context.index);

  const std::vector<Collider>& colliders = step.game[caster->archetype].colliders;
  for (std::uint32_t i = 0; i < colliders.size(); ++i) {
    if (!is_on(step.entities.colliders_on[*caster], i) || colliders[i].role != Role::hitbox ||
        !names(swing, colliders[i]))
      continue;
    const KeyframeTrack track(swing, casting.timing.windows[context.index].active,
                              held_pose(*caster, i, step));
    const std::int64_t begin = track.time_at(age);
    const std::int64_t end = track.time_at(age + Tick{1});
    for (std::int64_t time = begin; time < end;) {
      const std::int64_t next = track.next_key(time, end);
      // A sweep starts afresh with each swing: what its owner passed during the wind-up is not hit.
      const Stretch stretch =
          age == Tick{} ? Stretch{1, 1, 1} : Stretch{time - begin, next - begin, end - begin};
      const Moving hitbox{colliders[i].body,
                          stretch.of({step.entities.pose_before[*caster], step.pose(*caster)}),
                          {track.pose_at(time), track.pose_at(next)}};
      run({*caster, casting, context, i, colliders[i].touches, swing.rehit}, hitbox, stretch,
          collector);
      time = next;
    }
  }
}

void gather_dash(const Dash& dash, Tick age, CastState& casting, const StrikeContext& context,
                 HitCollector& collector) {
  const Step& step = collector.step;
  Entity* caster = step.living(casting.source.cast.caster, casting.source);
  if (caster == nullptr) return;
  if (age == Tick{}) {
    forget_touches(casting, context.index);
    start_dash(dash, *caster, casting, context, step);
    return;
  }
  if (dash.homing || step.game[casting.skill()].steered)
    bend_dash(dash, *caster, casting, context, step);
  const bool stopped =
      dash.stops && std::ranges::count(casting.touches, context.index, &Touch::strike) > 0;
  if (stopped || (context.strike.effects.empty() && !dash.stops)) return;
  const Hull hull = step.hull(*caster);
  const auto whole = [](double millimetres) {
    return Length(static_cast<std::int32_t>(millimetres));
  };
  const Body body{
      Cylinder{whole(hull.radius) + context.numbers(dash.reach), whole(hull.high - hull.low)},
      {{}, whole(hull.low), {}}};
  const std::size_t before = collector.hits.size();
  if (run({*caster, casting, context},
          {body, {step.entities.pose_before[*caster], step.pose(*caster)}}, {}, collector) &&
      dash.stops) {
    collector.hits.all.keep_until(&collector.hits.all[before + 1]);
    end_dash(*caster, step);
  }
}

}  // namespace riposte
