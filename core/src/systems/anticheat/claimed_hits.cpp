#include "systems/anticheat/claimed_hits.hpp"

#include "rules/rewind.hpp"
#include "systems/anticheat/score.hpp"
#include "systems/casts/aim.hpp"
#include "systems/hits/evidence.hpp"
#include "systems/hits/swings.hpp"

namespace riposte {
namespace {

/// A link's jitter can bring a claim this much sooner after its cast than it was sent.
constexpr Duration most_early{70};
constexpr double far_off = 4e9;

/// The latest claimable strike whose time has come and whose window is still open.
std::optional<std::uint32_t> find_strike(const CastState& casting, const Step& step) {
  std::optional<std::uint32_t> found;
  const std::vector<StrikeWindow>& windows = casting.timing.windows;
  for (std::uint32_t i = 0; i < windows.size(); ++i) {
    const bool open = windows[i].first - step.game.ticks(most_early) <= step.now() &&
                      step.now() < windows[i].first + windows[i].active +
                                       step.game.ticks(step.game.conduct.hit_window);
    if (step.game[casting.skill()].strikes[i].claimed && open &&
        (!found || windows[i].first >= windows[*found].first))
      found = i;
  }
  return found;
}

class ClaimValidator {
 public:
  ClaimValidator(Entity& caster, const StrikeContext& context, HitCollector& collector)
      : caster_(caster),
        context_(context),
        collector_(collector),
        step_(collector.step),
        cast_(step_.entities.casters.edit(caster).cast),
        origin_(middle_of(step_.entities.body(caster))) {
    if (const auto* zone = std::get_if<Zone>(&context.strike.delivery)) {
      const bool at_point =
          step_.game[cast_.skill()].aim == Aim::point && !context.strike.at_caster;
      Area storage;
      const Area& area =
          pitched(sized(zone->area, context.numbers(zone->area), storage), cast_.pitch, storage);
      area_ = carried(area, {at_point ? cast_.aim.at : step_.pose(caster).at, cast_.aim.yaw});
      origin_ = area_->at;
    } else {
      hitboxes_ = bodies_of_swing(std::get<Swing>(context.strike.delivery), caster, step_);
    }
  }

  HitJudged judge(EntityId id) {
    HitJudged verdict{context_.source.cast, id};
    const Entity* target = step_.entities.find(id);
    const auto [hurtbox, gap] =
        target != nullptr && target != &caster_ ? nearest_hurtbox(*target) : std::pair{0U, far_off};
    if (target == nullptr || gap == far_off) {
      const bool unfit = target != nullptr && !affects(context_.strike.targets, caster_.id,
                                                       caster_.team, *target, step_.state);
      verdict.refusal = unfit ? Refusal::wrong_target : Refusal::no_target;
      return verdict;
    }
    verdict.miss = Length(rounded(gap, INT32_MAX));
    const Slot slot = target->slot;
    const Body body = context_.then.body({slot, hurtbox});
    verdict.refusal = find_fault(id, gap, body);
    if (verdict.refusal) return verdict;
    cast_.touches.push_back({id, context_.index});
    const bool is_flat = area_ && !is_spatial(area_->shape);
    collector_.add_hit(context_, {slot, hurtbox}, HitKind::close, origin_,
                       is_flat ? length(offset(origin_, body.at)) : step_.distance(origin_, body));
    if (is_ray()) collector_.note_impact(PlacedArea(area()).contact(body).on_body);
    return verdict;
  }

  void tell(const EvidenceRecorder& recorder) const {
    std::vector<Area> areas;
    if (area_) areas.push_back(*area_);
    for (const Body& hitbox : hitboxes_) areas.push_back(area_of(hitbox));
    recorder.note(origin_, std::move(areas));
  }

 private:
  [[nodiscard]] bool is_ray() const { return area_ && std::holds_alternative<Ray>(area_->shape); }
  [[nodiscard]] Area area() const { return area_.value_or(Area{}); }

  [[nodiscard]] std::pair<std::uint32_t, double> nearest_hurtbox(const Entity& target) const {
    std::pair nearest{0U, far_off};
    double soonest = far_off;
    for (std::uint32_t i = 0; i < step_.game[target.archetype].colliders.size(); ++i) {
      const ColliderHandle handle(target.slot, i);
      if (collector_.victim(handle, context_) == nullptr) continue;
      const Body body = context_.then.body(handle);
      double gap = area_ ? distance_of(riposte::judge(*area_, body)) : far_off;
      for (const Body& hitbox : hitboxes_)
        gap = std::min(gap, distance_of(riposte::judge(hitbox, body)));
      // Of those that a ray passes through, it hits the first.
      const double along =
          gap == 0 && is_ray() ? PlacedArea(area()).contact(body).distance : far_off;
      if (std::pair(gap, along) >= std::pair(nearest.second, soonest)) continue;
      nearest = {i, gap};
      soonest = along;
    }
    return nearest;
  }

  std::optional<Refusal> find_fault(EntityId id, double gap, const Body& body) {
    const std::vector<Touch>& touches = cast_.touches;
    if (std::ranges::any_of(touches, [&](const Touch& touch) {
          return touch.victim == id && touch.strike == context_.index;
        })) {
      record_offence(caster_, Offence::replay, 0, step_);
      return Refusal::already_hit;
    }
    if (index_of(std::ranges::count(touches, context_.index, &Touch::strike)) >= context_.most())
      return Refusal::wrong_target;

    const double excess = gap - real(step_.game.conduct.hit_tolerance);
    const bool shielded = area_ ? collector_.shielded(body, PlacedArea(*area_), context_)
                                : collector_.shielded(body, origin_, context_);
    if (excess <= 0 && !shielded) return std::nullopt;
    record_offence(caster_, excess > 0 ? Offence::reach : Offence::wall, excess, step_);
    if (step_.game.conduct.observe_only) return std::nullopt;
    return excess > 0 ? Refusal::out_of_range : Refusal::blocked;
  }

  Entity& caster_;
  const StrikeContext& context_;
  HitCollector& collector_;
  Step& step_;
  CastState& cast_;
  Position origin_;
  std::optional<Area> area_;
  std::vector<Body> hitboxes_;
};

void gather_claim(const ClaimHits& claim, HitCollector& collector) {
  Step& step = collector.step;
  Entity* caster = step.living(claim.entity);
  const CastState* casting = caster == nullptr ? nullptr : &step.entities.casters[*caster].cast;
  const CastId* cast = caster == nullptr ? nullptr : &casting->source.cast;
  // A cast that was cut short no longer names its caster.
  const bool is_its_cast =
      cast != nullptr && cast->caster == claim.entity && cast->sequence == claim.cast;
  const auto strike = is_its_cast ? find_strike(*casting, step) : std::nullopt;
  if (!strike) {
    for (const EntityId target : claim.targets)
      step.events.emplace_back(
          HitJudged{{claim.entity, no_skill, claim.cast}, target, Refusal::no_strike});
    return;
  }
  const Skill& skill = step.game[cast->skill];
  const std::int64_t lag =
      claim.rewind ? grant_lag(*claim.rewind, skill, step.now(), step.game) : 0;
  const StrikeContext context = collector.context(casting->source, *strike, lag);
  const EvidenceRecorder recorder(context, collector);
  ClaimValidator judge(*caster, context, collector);
  for (const EntityId target : claim.targets) {
    const HitJudged verdict = judge.judge(target);
    step.events.emplace_back(verdict);
  }
  if (recorder) judge.tell(recorder);
}

}  // namespace

void gather_claimed_hits(std::span<const ClaimHits* const> claims, HitCollector& collector) {
  for (const ClaimHits* claim : claims) gather_claim(*claim, collector);
}

}  // namespace riposte
