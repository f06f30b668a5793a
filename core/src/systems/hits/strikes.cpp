#include "systems/hits/strikes.hpp"

#include <set>

#include "base/match.hpp"
#include "base/prefetch.hpp"
#include "systems/casts/aim.hpp"
#include "systems/hits/evidence.hpp"
#include "systems/hits/projectiles.hpp"
#include "systems/hits/swings.hpp"
#include "systems/hits/zones.hpp"
#include "systems/scripts/hooks.hpp"
#include "systems/spawns/summons.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

/// The aimed unit, or else the caster. A triggered cast can lack its unit.
EntityId subject_of(const CastState& casting, const Strike& strike, const Game& game) {
  return strike.at_caster || game[casting.skill()].aim != Aim::unit ? casting.source.cast.caster
                                                                    : casting.target;
}

/// Where the caster stands, or else where it aimed before it left.
Position origin_of(const CastState& casting, const StrikeContext& context, const Step& step) {
  return context.caster != nullptr ? step.pose(*context.caster).at : casting.aim.at;
}

/// Where the strike sees it, or else where it has been placed since.
inline Pose seen_or_present(const Entity& entity, const StrikeContext& context,
                            const HitCollector& collector) {
  const bool as_now = &entity == context.caster || entity.placed > context.then.moment().tick;
  return as_now ? collector.step.pose(entity) : context.then.pose_of(entity.slot);
}

/// Its first hurtbox that the strike can hit.
std::optional<Candidate> reach(const Entity* subject, const StrikeContext& context,
                               const HitCollector& collector) {
  if (subject == nullptr) return std::nullopt;
  const Slot slot = subject->slot;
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
  const Position from = origin_of(casting, context, collector.step);
  const EvidenceRecorder recorder(context, collector);
  collector.add_hit(
      context, *victim, HitKind::close, from,
      collector.step.distance(from, seen_or_present(*subject, context, collector).at));
  if (recorder) recorder.note(from, {});
}

/// A circle finds those at any height, and measures along the ground.
void count_heights(const Area& circle, const StrikeContext& context, HitCollector& collector) {
  if (!collector.step.corrections.has(Correction::ranges_count_height)) return;
  const auto body_of = [&](const Candidate& found) {
    const bool is_caster = &collector.step.entities[found.slot] == context.caster;
    return (is_caster ? collector.present() : context.then).body({found.slot, found.hurtbox});
  };
  const double range = real(std::get<Circle>(circle.shape).radius) + touching_gap;
  std::vector<Candidate>& candidates = collector.memory.candidates;
  std::erase_if(candidates, [&](const Candidate& found) {
    return range_to(body_of(found), circle.at) > range;
  });
  for (Candidate& found : candidates) found.distance = distance_to_axis(circle.at, body_of(found));
}

void gather_chain(const Chain& chain, const CastState& casting, const StrikeContext& context,
                  HitCollector& collector) {
  const std::size_t most = std::min(context.most(), index_of(context.numbers(chain.jumps)) + 1);
  Position from = origin_of(casting, context, collector.step);
  double factor = 1;
  double distance = 0;
  Area around;
  std::set<Slot> links;
  for (auto next = reach(collector.step.living(casting.target, casting.source), context, collector);
       next && links.size() < most && !collector.stops_chain(links.size());) {
    links.insert(next->slot);
    const Entity& link = collector.step.entities[next->slot];
    const Body body = collector.step.entities.body(link, seen_or_present(link, context, collector));
    const Position at = middle_of(body);
    distance += collector.step.distance(from, body);
    const EvidenceRecorder recorder(context, collector);
    collector.add_hit(context, *next, HitKind::distant, from, distance, factor);
    if (recorder) recorder.note(from, std::vector<Area>(links.size() > 1 ? 1 : 0, around));
    from = at;
    factor = std::min(factor * context.numbers(chain.factor), max_number);

    around = {Circle{context.numbers(chain.range)}, at};
    collector.find_in(PlacedArea(around), context, Detail::distance_and_order);
    count_heights(around, context, collector);
    std::erase_if(collector.memory.candidates, [&](const Candidate& candidate) {
      return links.contains(candidate.slot) ||

             (context.caster != nullptr &&
              is_out_of_sight(*context.caster, collector.step.entities[candidate.slot],
                              collector.step, Sight::clear));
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
  EntityId subject = subject_of(casting, context.strike, collector.step.game);
  if (!at_point) {
    // A triggered cast still strikes where its caster or its unit has died.
    const Entity* entity = collector.step.entities.find(subject);
    const bool same_life = entity != nullptr && entity->born <= casting.source.began;
    if (casting.source.depth == 0 && !(same_life && entity->alive())) return;
    if (same_life && entity != context.caster && has_lost_sight(casting, *entity, collector.step)) {
      subject = EntityId::none;  // It falls where the unit was when the cast began.
    } else if (same_life) {
      const Pose seen = seen_or_present(*entity, context, collector);
      aim.at = seen.at;
      if (zone.follows && collector.step.now() > casting.source.began &&
          collector.step.corrections.has(Correction::channels_turn))
        aim.yaw = seen.yaw;
    }
  }
  open_zone(aim, casting.pitch, zone.follows && !at_point ? subject : EntityId::none, context,
            collector);
}

/// Notes where its strikes will look, if any is active in this tick.
void plan_search(DueCast& due, const Step& step) {
  const auto is_active = [&](const StrikeWindow& window) { return window.is_active(step.now()); };
  const CastState& cast = std::as_const(step.entities).casters[due.caster].cast;
  if (!cast || std::ranges::none_of(cast.timing.windows, is_active)) return;
  if (step.lists().stopped.contains(due.caster) && step.entities[due.caster].has(Trait::hit_stop) &&
      (step.game[cast.skill()].usable_while & bit_of(Trait::hit_stop)) == 0)
    return;
  const SkillPlan& plan = step.rules[cast.skill()];
  const auto [x, y, z] =
      shifted(cast.aim.at, rotation(cast.aim.yaw).forward() * real(plan.search_ahead));
  due.grid = &step.history.grid_at(moment_before(step.now(), cast.lag));
  due.search = Bounds{x.count, z.count, x.count, z.count}.grown(plan.search_radius.count);
  due.grid->prefetch_cells(due.search);
  prefetch_line(&step.entities[due.caster]);
  prefetch_line(&step.pose(due.caster));
}

}  // namespace

void gather_cast(CastState& casting, HitCollector& collector) {
  const Step& step = collector.step;
  collector.memory.search.begin_source();
  for (std::uint32_t i = 0; i < casting.timing.windows.size(); ++i) {
    const StrikeWindow& window = casting.timing.windows[i];
    if (!window.is_active(step.now()) || step.game[casting.skill()].strikes[i].claimed) continue;
    StrikeContext context = collector.context(casting.source, i, casting.lag);
    context.numbers.subjects.target = casting.target;
    context.periodic = window.times > 1;
    if (!context.numbers.holds(context.strike.when)) continue;
    if (step.wants(Hook::on_strike) && window.age(step.now()) == Tick{})
      notify_of_cast(Hook::on_strike, casting, step, i);
    const std::size_t first = collector.hits.size();
    match(
        context.strike.delivery, [&](Direct) { gather_direct(casting, context, collector); },
        [&](const Zone& zone) { gather_zone(zone, casting, context, collector); },
        [&](const Swing& swing) {
          gather_swing(swing, window.age(step.now()), casting, context, collector);
        },
        [&](const Projectile& projectile) { launch(projectile, casting, context, collector.step); },
        [&](const Chain& chain) { gather_chain(chain, casting, context, collector); },
        [&](const Dash& dash) {
          gather_dash(dash, window.age(step.now()), casting, context, collector);
        },
        [&](const Summon& summon) { call_summons(summon, casting, context, step); });
    collector.end_strike(first, casting.source.cast,
                         std::holds_alternative<Chain>(context.strike.delivery));
  }
}

void gather_strikes(HitCollector& collector) {
  Entities& entities = collector.step.entities;
  std::vector<DueCast>& due = collector.memory.due;
  due.clear();
  for (const Slot slot : entities.lists.casting) due.emplace_back().caster = slot;
  const auto& casters = std::as_const(entities.casters);
  run_pipeline<2>(
      std::span(due), [&](const DueCast& cast) { casters.prefetch_index(cast.caster); },
      [&](const DueCast& cast) { casters.prefetch(cast.caster); },
      [&](const DueCast& cast) { prefetch_line(casters[cast.caster].cast.timing.windows.data()); },
      [&](DueCast& cast) { plan_search(cast, collector.step); },
      [&](const DueCast& cast) {
        if (cast.grid != nullptr) cast.grid->prefetch_discs(cast.search, Grid::Half::first);
        collector.upcoming = cast.grid != nullptr ? &cast : nullptr;
      },
      [&](const DueCast& cast) {
        if (cast.grid != nullptr) gather_cast(entities.casters.edit(cast.caster).cast, collector);
      });
  collector.upcoming = nullptr;
  for (CastState& triggered : collector.step.state.triggered_casts)
    gather_cast(triggered, collector);
}

}  // namespace riposte
