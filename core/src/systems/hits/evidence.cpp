#include "systems/hits/evidence.hpp"

#include <set>

#include "base/match.hpp"
#include "rules/rewind.hpp"
#include "systems/casts/aim.hpp"
#include "systems/casts/kit.hpp"
#include "systems/casts/skill_bar.hpp"
#include "systems/scripts/scripts.hpp"

namespace riposte {
namespace {

/// Of those that a strike did not hit, it lists the nearest few.
constexpr double nearby_range = 6000;
constexpr std::size_t most_unhit = 24;

double best_margin(std::span<const Area> areas, const Body& body) {
  double best = areas.empty() ? 0 : std::numeric_limits<double>::lowest();
  for (const Area& area : areas) best = std::max(best, margin(area, body));
  return best;
}

bool is_about_aim(Refusal reason) {
  return reason == Refusal::out_of_range || reason == Refusal::too_close ||
         reason == Refusal::blocked || reason == Refusal::not_facing;
}

Evidence of_aim(const Cast& cast, Moment seen, std::optional<Refusal> reason, Entity& caster,
                const HitCollector& collector) {
  const Step& step = collector.step;
  const BarSlot slot = find_on_bar(caster, cast.skill, step.entities);
  const Skill& skill = step.game[slot.skill];
  const auto* id = std::get_if<EntityId>(&cast.aim);
  const Numbers numbers = cast_numbers(caster, skill, slot.rank, step.entities)
                              .aimed_at(id != nullptr ? *id : EntityId::none);
  const RewindView then = collector.step.history.at(seen);
  const Length reach = step.rules[slot.skill].outline.reach;
  const Length range =
      std::max(skill.aim == Aim::direction ? reach : numbers(skill.range), Length{1});
  const Length least = std::min(numbers(skill.min_range), range - Length{1});
  AreaShape allowed = Circle{range, least};
  if (skill.facing) allowed = Sector{range, std::max(numbers(*skill.facing), Angle{1}), least};
  Evidence evidence{.cast = {cast.entity, cast.skill, cast.sequence},
                    .began = step.now(),
                    .tick = step.now(),
                    .seen = then.moment(),
                    .origin = middle_of(step.entities.body(caster)),
                    .areas = {{allowed, step.pose(caster).at, step.pose(caster).yaw}}};

  Nearby aimed{.finding = reason ? Finding::missed : Finding::in_range};
  if (reason == Refusal::blocked) aimed.finding = Finding::shielded;
  if (const Entity* unit = id != nullptr ? step.entities.find(*id) : nullptr) {
    aimed.entity = *id;
    aimed.now = step.entities.body(*unit);
    aimed.seen = step.entities.body(*unit, then.pose_of(*unit).value_or(step.pose(*unit)));
  } else if (const auto* point = std::get_if<Position>(&cast.aim)) {
    aimed.seen = aimed.now = {.at = *point};
  } else {
    return evidence;
  }
  aimed.margin = reason.value_or(Refusal::out_of_range) == Refusal::out_of_range
                     ? real(numbers(skill.range)) - range_to(aimed.seen, step.pose(caster).at)
                     : margin(evidence.areas.front(), aimed.seen);
  evidence.nearby.push_back(aimed);
  return evidence;
}

}  // namespace

std::string_view name_of(Finding finding) {
  constexpr std::array<std::string_view, 7> names{"hit",  "missed",      "shielded", "exempt",
                                                  "gone", "passed_over", "in_range"};
  return index_of(finding) < names.size() ? names.at(index_of(finding)) : "unknown";
}

Area area_at(Area area, Pose pose) {
  area.at = pose.at;
  area.yaw = pose.yaw;
  return area;
}

Area area_of(const Body& body) {
  constexpr Length least{1};
  const Pose pose{body.at, body.yaw};
  return match(
      body.shape,
      [&](Point) { return area_at({.shape = Circle{least}, .height = HeightBand{}}, pose); },
      [&](Cylinder cylinder) {
        return area_at({.shape = Circle{std::max(cylinder.radius, least)},
                        .height = HeightBand{{}, cylinder.height}},
                       pose);
      },
      [&](Box box) {
        return area_at({.shape = Rect{std::max(box.z, least), std::max(box.x, least)},
                        .height = HeightBand{{}, box.y}},
                       carried(Pose{{{}, {}, Length(-box.z.count / 2)}}, pose));
      },
      [&](CapsuleBody capsule) {
        const Length span(rounded(distance3({}, capsule.to), max_size.count));
        return area_at({.shape = Ray{std::max(span, least), capsule.radius},
                        .pitch = elevation({}, capsule.to)},
                       {body.at, normalized(body.yaw + bearing({}, capsule.to))});
      });
}

const PendingHit* EvidenceRecorder::hit_on(Slot slot) const {
  const auto hits = collector_.hits.since(first_);
  const auto found = std::ranges::find(hits, slot, &PendingHit::victim);
  return found == hits.end() ? nullptr : &*found;
}

std::optional<Nearby> EvidenceRecorder::examine(const Entity& entity, Position origin,
                                                const MeasureHurtbox& measure) const {
  const Slot slot = entity.slot;
  const PendingHit* pending = hit_on(slot);
  const RewindView present = collector_.present();
  const bool was_there =
      slot < context_.then.slot_count() && context_.then.profile(slot).id == entity.id;
  if (!was_there || entity.id == context_.source.cast.caster) {
    if (pending == nullptr && (was_there || !entity.alive())) return std::nullopt;
    const Body body = present.body({slot, 0});
    return Nearby{entity.id, pending != nullptr ? Finding::hit : Finding::gone, body, body};
  }

  std::optional<Nearby> best;
  for (std::uint32_t i = 0; i < collector_.step.game[entity.archetype].colliders.size(); ++i) {
    const ColliderHandle handle(slot, i);
    if (pending != nullptr ? i != pending->hurtbox.index() : !context_.then.is_live_hurtbox(handle))
      continue;
    const auto [body, margin, shielded] = measure(handle);
    if (best && best->margin >= margin) continue;
    best = {entity.id, Finding::passed_over, body, present.body(handle), margin};
    if (pending != nullptr) {
      best->finding = Finding::hit;
    } else if (!entity.alive() || entity.placed > context_.then.moment().tick) {
      best->finding = Finding::gone;
    } else if (collector_.victim(handle, context_) == nullptr) {
      best->finding = Finding::exempt;
    } else if (margin < 0) {
      best->finding = Finding::missed;
    } else if (shielded.value_or(collector_.shielded(body, origin, context_))) {
      best->finding = Finding::shielded;
    }
  }
  return best;
}

void EvidenceRecorder::note(Position origin, std::vector<Area> areas,
                            const MeasureHurtbox& measure) const {
  const Step& step = collector_.step;
  const Scripts::Muted muted(step.scripts);
  Evidence evidence{context_.source.cast,   context_.source.began, step.now(),
                    context_.then.moment(), context_.index,        origin};
  for (const Entity& entity : step.entities.slots()) {
    if (entity.id == EntityId::none) continue;
    const auto near = [&](Pose pose) {
      return !areas.empty() && best_margin(areas, step.entities.body(entity, pose)) > -nearby_range;
    };
    if (hit_on(entity.slot) == nullptr && !near(step.pose(entity)) &&
        !near(collector_.pose_of(entity, context_).value_or(step.pose(entity))))
      continue;
    auto nearby = examine(entity, origin, measure);
    if (!nearby) continue;
    // The caster, and one who has only just appeared, are not rewound.
    if (nearby->margin == 0) nearby->margin = best_margin(areas, nearby->seen);
    evidence.nearby.push_back(*nearby);
  }
  std::ranges::sort(evidence.nearby, {}, [](const Nearby& nearby) {
    return std::tuple(nearby.finding != Finding::hit, -nearby.margin, nearby.entity);
  });
  evidence.nearby.resize(
      std::min(evidence.nearby.size(), collector_.hits.size() - first_ + most_unhit));
  evidence.areas = std::move(areas);
  collector_.inquiry->evidence.push_back(std::move(evidence));
}

void EvidenceRecorder::note(Position origin, std::vector<Area> areas) const {
  note(origin, areas, [&](ColliderHandle handle) {
    const Body body = context_.then.body(handle);
    Measured measured{body, best_margin(areas, body)};
    if (areas.size() == 1 && areas.front().at == origin)
      measured.shielded = collector_.shielded(body, PlacedArea(areas.front()), context_);
    return measured;
  });
}

void EvidenceRecorder::note(Position origin, const Moving& swept, std::vector<Area> areas,
                            const std::function<Path(const Path&)>& part) const {
  note(origin, std::move(areas), [&](ColliderHandle handle) {
    Moving hurtbox = context_.then.moving(handle);
    hurtbox.path = part(hurtbox.path);
    // The time at which the two are nearest or deepest, narrowed down in rounds.
    constexpr std::int64_t samples = 32;
    constexpr std::int64_t whole = samples * samples * samples;
    Measured best{.margin = std::numeric_limits<double>::lowest()};
    std::int64_t time = 0;
    for (std::int64_t step = whole / samples; step > 0; step /= samples) {
      const std::int64_t last = std::min(time + (step * samples), whole);
      for (auto at = std::max<std::int64_t>(time - (step * samples), 0); at <= last; at += step) {
        const Body body = hurtbox.at(at, whole);
        const double found = margin(area_of(swept.at(at, whole)), body);
        if (found <= best.margin) continue;
        best = {body, found};
        time = at;
      }
    }
    return best;
  });
}

void pass_over_cut_hits(std::span<Evidence> evidence, const PendingHits& hits, const Step& step) {
  for (Evidence& strike : evidence) {
    std::set<EntityId> victims;
    for (const PendingHit& hit : hits.all) {
      if (hits.causes[hit.cause].source.cast == strike.cast)
        victims.insert(step.entities[hit.victim()].id);
    }
    for (Nearby& nearby : strike.nearby) {
      if (nearby.finding == Finding::hit && !victims.contains(nearby.entity))
        nearby.finding = Finding::passed_over;
    }
  }
}

void note_aims(std::span<const Cast* const> casts, const HitCollector& collector) {
  const Step& step = collector.step;
  Inquiry* inquiry = collector.inquiry;
  Entity* caster = inquiry == nullptr ? nullptr : step.entities.find(inquiry->caster);
  if (caster == nullptr) return;
  const Scripts::Muted muted(step.scripts);
  const CastState& casting = step.entities.casters[*caster].cast;
  if (casting && casting.source.began == step.now()) {
    const Aim aim = step.game[casting.skill()].aim;
    const Cast cast{caster->id, casting.skill(),
                    aim == Aim::unit ? AimedAt(casting.target) : casting.aim.at,
                    casting.source.cast.sequence};
    if (aim == Aim::unit || aim == Aim::point)
      inquiry->evidence.push_back(
          of_aim(cast, moment_before(step.now(), casting.lag), {}, *caster, collector));
  }
  for (const Event& event : step.events) {
    const auto* refused = std::get_if<CastRefused>(&event);
    if (refused == nullptr || refused->cast.caster != caster->id || !is_about_aim(refused->reason))
      continue;
    const auto found = std::ranges::find(casts, refused->cast, [](const Cast* asked) {
      return CastId{asked->entity, asked->skill, asked->sequence};
    });
    if (found == casts.end()) continue;  // It had been queued.
    const Cast* cast = *found;
    const auto& rewind = cast->rewind;
    const Skill& skill = step.game[find_on_bar(*caster, cast->skill, step.entities).skill];
    const std::int64_t lag = rewind ? grant_lag(*rewind, skill, step.now(), step.game) : 0;
    inquiry->evidence.push_back(
        of_aim(*cast, moment_before(step.now(), lag), refused->reason, *caster, collector));
  }
}

}  // namespace riposte
