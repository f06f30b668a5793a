#include "systems/hits/strikes.hpp"

#include "base/match.hpp"
#include "systems/hits/evidence.hpp"
#include "systems/hits/projectiles.hpp"
#include "systems/hits/swings.hpp"
#include "systems/hits/zones.hpp"

namespace riposte {
namespace {

/// The aimed unit, or else the caster. A triggered cast can lack its unit.
EntityId subject_of(const CastState& casting, const Strike& strike, const Game& game) {
  return strike.at_caster || game[casting.skill()].aim != Aim::unit ? casting.source.cast.caster
                                                                    : casting.target;
}

/// Where the caster stands, or else where it aimed before it left.
Position origin_of(const CastState& casting, const Step& step) {
  const Entity* caster = step.state.entities.find(casting.source.cast.caster);
  return caster != nullptr ? caster->pose.at : casting.aim.at;
}

/// Its first hurtbox that the strike can hit.
std::optional<Candidate> reach(const Entity* subject, const StrikeContext& context,
                               const HitCollector& collector) {
  if (subject == nullptr) return std::nullopt;
  const Slot slot = collector.step.state.entities.slot_of(*subject);
  for (std::uint32_t i = 0; i < collector.step.game[subject->archetype].colliders.size(); ++i) {
    if (collector.victim({slot, i}, context) != nullptr) return Candidate{slot, i};
  }
  return std::nullopt;
}

void gather_direct(const CastState& casting, const StrikeContext& context,
                   HitCollector& collector) {
  const Entity* subject = collector.step.living(
      subject_of(casting, context.strike, collector.step.game), casting.source);
  const auto victim = reach(subject, context, collector);
  if (!victim) return;
  const Position from = origin_of(casting, collector.step);
  const EvidenceRecorder recorder(context, collector);
  collector.memory.hits.push_back(context.hit_on(
      *victim, HitKind::close, from,
      length(offset(from, collector.pose_of(*subject, context).value_or(subject->pose).at))));
  if (recorder) recorder.note(from, {});
}

void gather_chain(const Chain& chain, const CastState& casting, const StrikeContext& context,
                  HitCollector& collector) {
  std::vector<PendingHit>& hits = collector.memory.hits;
  const std::size_t first = hits.size();
  const std::size_t most = std::min(context.most(), index_of(context.numbers(chain.jumps)) + 1);
  Position from = origin_of(casting, collector.step);
  double factor = 1;
  double distance = 0;
  Area around;
  for (auto next = reach(collector.step.living(casting.target, casting.source), context, collector);
       next && hits.size() - first < most;) {
    const Entity& link = collector.step.entities()[next->slot];
    const Position at = middle_of(
        body_of(link, collector.pose_of(link, context).value_or(link.pose), collector.step.game));
    distance += length(offset(from, at));
    const EvidenceRecorder recorder(context, collector);
    hits.push_back(context.hit_on(*next, HitKind::distant, std::exchange(from, at), distance));
    hits.back().scale *=
        std::exchange(factor, std::min(factor * context.numbers(chain.factor), max_number));

    if (recorder)
      recorder.note(hits.back().from, std::vector<Area>(hits.size() > first + 1 ? 1 : 0, around));

    around = {Circle{context.numbers(chain.range)}, at};
    collector.find_in(PlacedArea(around), context);
    std::erase_if(collector.memory.candidates, [&](const Candidate& candidate) {
      return std::ranges::count(std::span(hits).subspan(first), candidate.slot,
                                &PendingHit::victim) > 0;
    });
    collector.keep_nearest(1);
    next = collector.memory.candidates.empty() ? std::nullopt
                                               : std::optional(collector.memory.candidates.front());
  }
}

void gather_zone(const Zone& zone, const CastState& casting, const StrikeContext& context,
                 HitCollector& collector) {
  // The direction is fixed when the cast starts. The place follows the caster or the unit.
  Pose aim = casting.aim;
  const bool at_point =
      collector.step.game[casting.skill()].aim == Aim::point && !context.strike.at_caster;
  const EntityId subject = subject_of(casting, context.strike, collector.step.game);
  if (!at_point) {
    // A triggered cast still strikes where its caster or its unit has died.
    const Entity* entity = collector.step.state.entities.find(subject);
    if (casting.source.depth == 0 && collector.step.living(subject, casting.source) == nullptr)
      return;
    if (entity != nullptr && entity->born <= casting.source.began)
      aim.at = collector.pose_of(*entity, context).value_or(entity->pose).at;
  }
  open_zone(zone, aim, zone.follows && !at_point ? subject : EntityId::none, context, collector);
}

}  // namespace

void gather_cast(CastState& casting, HitCollector& collector) {
  const Step& step = collector.step;
  for (std::uint32_t i = 0; i < casting.timing.windows.size(); ++i) {
    const auto age = casting.timing.windows[i].age(step.now());
    if (!age || step.game[casting.skill()].strikes[i].claimed) continue;
    const StrikeContext context = collector.context(casting.source, i, casting.lag);
    match(
        context.strike.delivery, [&](Direct) { gather_direct(casting, context, collector); },
        [&](const Zone& zone) { gather_zone(zone, casting, context, collector); },
        [&](const Swing& swing) { gather_swing(swing, *age, casting, context, collector); },
        [&](const Projectile& projectile) { launch(projectile, casting, context, collector.step); },
        [&](const Chain& chain) { gather_chain(chain, casting, context, collector); },
        [&](const Dash& dash) { gather_dash(dash, *age, casting, context, collector); });
  }
}

void gather_strikes(HitCollector& collector) {
  for (Entity& caster : collector.step.entities()) {
    if (caster.casting) gather_cast(caster.casting, collector);
  }
  for (CastState& triggered : collector.step.state.triggered_casts)
    gather_cast(triggered, collector);
}

}  // namespace riposte
