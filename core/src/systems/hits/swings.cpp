#include "systems/hits/swings.hpp"

#include <algorithm>

#include "systems/hits/evidence.hpp"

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

Pose held_pose(const Entity& entity, std::uint32_t collider) {
  const auto found = std::ranges::find(entity.held_poses, collider, &ColliderPose::collider);
  return found == entity.held_poses.end() ? Pose{} : found->pose;
}

/// Notes that a hitbox touched a victim, and returns whether that is a hit.
bool note_touch(const Sweep& sweep, EntityId victim, bool held, Tick now) {
  std::vector<Touch>& touches = sweep.casting.touches;
  const std::uint32_t strike = sweep.context.index;
  const auto known = std::ranges::find_if(touches, [&](const Touch& touch) {
    return touch.victim == victim && touch.strike == strike &&
           (touch.hitbox == sweep.hitbox || !sweep.rehit);
  });
  const Tick last_held = held ? now : Tick{-1};
  if (known == touches.end()) {
    if (index_of(std::ranges::count(touches, strike, &Touch::strike)) >= sweep.context.most())
      return false;
    touches.push_back({victim, strike, sweep.hitbox, last_held});
    return true;
  }
  const bool parted = std::exchange(known->last_held, last_held) + Tick{1} < now;
  return sweep.rehit && parted;
}

/// Returns whether it hit anyone.
bool run(const Sweep& sweep, const Moving& hitbox, Stretch stretch, HitCollector& collector) {
  const RewindView& then = sweep.context.then;
  const Body ending = hitbox.at(1, 1);
  const Position chest = middle_of(body_of(sweep.caster, collector.step.game));
  const std::int64_t reach = std::min<std::int64_t>(
      bounding_radius(ending.shape) + hitbox.center_travel(), max_size.count);
  collector.step.history.find_along(ending.at, ending.at, Length(static_cast<std::int32_t>(reach)),
                                    then, collector.memory.found);

  collector.memory.candidates.clear();
  for (const std::uint32_t bits : collector.memory.found) {
    const ColliderHandle handle(bits);
    const Entity* victim = collector.victim(handle, sweep.context);
    if (victim == nullptr || victim == &sweep.caster ||
        (then.frame.collider(handle).layers & sweep.touches) == 0)
      continue;
    Moving hurtbox = collector.step.history.moving(handle, then);
    hurtbox.path = stretch.of(hurtbox.path);
    const auto when = first_touch(hitbox, hurtbox);
    if (!when || collector.shielded(hurtbox.at(1, 1), chest, sweep.context)) continue;
    collector.consider(handle, then.frame, *when, judge(ending, hurtbox.at(1, 1)).hit);
  }

  collector.keep_nearest(SIZE_MAX);
  const EvidenceRecorder recorder(sweep.context, collector);
  const std::size_t before = collector.memory.hits.size();
  const Position from = sweep.caster.pose_before.at;
  for (const Candidate& touched : collector.memory.candidates) {
    const Entity& victim = collector.step.entities()[touched.slot];
    if (!note_touch(sweep, victim.id, touched.held, collector.step.now())) continue;
    collector.memory.hits.push_back(
        sweep.context.hit_on(touched, HitKind::close, from, length(offset(from, victim.pose.at))));
  }
  if (recorder) {
    std::vector<Area> areas;
    for (int part = 0; part <= 4; ++part) areas.push_back(area_of(hitbox.at(part, 4)));
    recorder.note(chest, hitbox, std::move(areas),
                  [&](const Path& path) { return stretch.of(path); });
  }
  return collector.memory.hits.size() > before;
}

void forget_touches(CastState& casting, std::uint32_t strike) {
  std::erase_if(casting.touches, [&](const Touch& touch) { return touch.strike == strike; });
}

void set_off(const Dash& dash, Entity& caster, const CastState& casting,
             const StrikeContext& context, const Step& step) {
  if (!caster.able(step.now()) || caster.has(Trait::root) ||
      (caster.forced_move.left > Tick{} && !caster.forced_move.own))
    return;
  double distance = real(context.numbers(dash.distance));
  Angle yaw = casting.aim.yaw;
  const Aim aim = step.game[casting.skill()].aim;
  if (aim == Aim::point || aim == Aim::unit) {
    const Entity* unit = step.living(casting.target, casting.source);
    const Position goal = unit != nullptr ? unit->pose.at : casting.aim.at;
    // It ends just touching a unit.
    const double short_by =
        unit != nullptr ? step.hull(*unit).radius + step.hull(caster).radius - 2 : 0;
    if (dash.yaw == Angle{})
      distance = std::clamp(length(offset(caster.pose.at, goal)) - short_by, 0.0, distance);
    yaw = bearing_or(yaw, caster.pose.at, goal);
  }
  caster.forced_move = {
      shifted(caster.pose.at, rotation(yaw + normalized(dash.yaw)).forward() * distance),
      casting.timing.windows[context.index].active - Tick{1}, true};
}

}  // namespace

void pose_hitboxes(Step& step) {
  for (Entity& entity : step.entities()) {
    if (!entity.posed.empty() || !entity.held_poses.empty()) entity.posed = entity.held_poses;
    if (!entity.casting) continue;
    const std::vector<StrikeWindow>& windows = entity.casting.timing.windows;
    const std::vector<Collider>& colliders = step.game[entity.archetype].colliders;
    for (std::size_t strike = 0; strike < windows.size(); ++strike) {
      const auto* swing =
          std::get_if<Swing>(&step.game[entity.casting.skill()].strikes[strike].delivery);
      const auto age = windows[strike].age(step.now());
      if (swing == nullptr || swing->keyframes.empty() || !age) continue;
      const KeyframeTrack track(*swing, windows[strike].active);
      for (std::uint32_t i = 0; i < colliders.size(); ++i) {
        if (!names(*swing, colliders[i])) continue;
        std::erase_if(entity.posed, [&](const ColliderPose& posed) { return posed.collider == i; });
        entity.posed.push_back({i, track.pose_at(track.time_at(*age + Tick{1}))});
      }
    }
  }
}

std::vector<Body> bodies_of_swing(const Swing& swing, const Entity& caster, const Game& game) {
  const Tick steps{swing.keyframes.empty() ? 0 : 64};

  std::vector<Body> bodies;
  const std::vector<Collider>& colliders = game[caster.archetype].colliders;
  for (std::uint32_t i = 0; i < colliders.size(); ++i) {
    if ((caster.colliders_on >> i & 1U) == 0 || !names(swing, colliders[i])) continue;
    const KeyframeTrack track(swing, steps, held_pose(caster, i));
    for (Tick step; step <= steps; step += Tick{1})
      bodies.push_back(
          carried(carried(colliders[i].body, track.pose_at(track.time_at(step))), caster.pose));
  }
  return bodies;
}

void gather_swing(const Swing& swing, Tick age, CastState& casting, const StrikeContext& context,
                  HitCollector& collector) {
  Entity* caster = collector.step.living(casting.source.cast.caster, casting.source);
  if (caster == nullptr) return;
  if (age == Tick{}) forget_touches(casting, context.index);

  const std::vector<Collider>& colliders = collector.step.game[caster->archetype].colliders;
  for (std::uint32_t i = 0; i < colliders.size(); ++i) {
    if ((caster->colliders_on >> i & 1U) == 0 || colliders[i].role != Role::hitbox ||
        !names(swing, colliders[i]))
      continue;
    const KeyframeTrack track(swing, casting.timing.windows[context.index].active,
                              held_pose(*caster, i));
    const std::int64_t begin = track.time_at(age);
    const std::int64_t end = track.time_at(age + Tick{1});
    for (std::int64_t time = begin; time < end;) {
      const std::int64_t next = track.next_key(time, end);
      // A sweep starts afresh with each swing: what its owner passed during the wind-up is not hit.
      const Stretch stretch =
          age == Tick{} ? Stretch{1, 1, 1} : Stretch{time - begin, next - begin, end - begin};
      const Moving hitbox{colliders[i].body,
                          stretch.of({caster->pose_before, caster->pose}),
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
    set_off(dash, *caster, casting, context, step);
    return;
  }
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
  const std::size_t before = collector.memory.hits.size();
  if (run({*caster, casting, context}, {body, {caster->pose_before, caster->pose}}, {},
          collector) &&
      dash.stops) {
    collector.memory.hits.resize(before + 1);
    if (caster->forced_move.own) caster->forced_move = {};
  }
}

}  // namespace riposte
