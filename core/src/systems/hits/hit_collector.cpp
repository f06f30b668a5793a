#include "systems/hits/hit_collector.hpp"

#include "base/prefetch.hpp"
#include "systems/casts/aim.hpp"
#include "systems/hits/evidence.hpp"

namespace riposte {

HitCause& HitCollector::add_cause(const StrikeContext& context, HitKind kind,
                                  const Position& from) {
  HitCause& cause = hits.causes.emplace_back();
  prefetch_beyond(&cause, 2);
  cause.source = context.source;
  cause.effects = context.strike.effects;
  cause.kind = kind;
  cause.guardable = context.strike.guardable;
  cause.from = from;
  cause.periodic = context.periodic;
  cause.lag = context.lag;
  return cause;
}

void HitCollector::begin_first_round() {
  const State& state = step.state;
  std::size_t sources =
      state.projectiles.size() + state.zones.size() + state.triggered_casts.size();
  for ([[maybe_unused]] const Slot slot : step.lists().casting) ++sources;
  memory.search.begin_tick(step);
  begin_round(sources, index_of(step.game.max_hits));
}

void HitCollector::begin_round(std::size_t casts, std::size_t most) {
  memory.search.begin_round(casts);
  memory.budget.begin_round(step.corrections.has(Correction::crowds_are_bounded) ? most : SIZE_MAX);
  if (inquiry != nullptr) earlier_evidence = inquiry->evidence.size();
}

void HitCollector::end_round() {
  if (memory.budget.end_round(hits, step) && inquiry != nullptr)
    pass_over_cut_hits(std::span(inquiry->evidence).subspan(earlier_evidence), hits, step);
}

bool HitCollector::stops_chain(std::size_t links) {
  if (links < HitBudget::least_hits || !(memory.search.rationed() || memory.budget.overrun()))
    return false;
  memory.budget.shorten_chains();
  memory.search.note_cut();
  return true;
}

inline bool HitCollector::is_target(const Entity& entity, std::uint32_t collider,
                                    const StrikeContext& context) const {
  const Targets& targets = context.strike.targets;
  const ColliderPlan& plan = step.rules.collider(entity.archetype, collider);
  return plan.hurtbox && (plan.layers & targets.layers) != 0 &&
         affects(targets, context.source.cast.caster, context.source.team, entity, step.state) &&
         (!targets.only || context.numbers.aimed_at(entity.id).holds(targets.only));
}

const Entity* HitCollector::victim(ColliderHandle handle, const StrikeContext& context) const {
  if (handle.fixed()) return nullptr;
  const Entity& entity = step.entities[handle.slot()];
  const auto can_hit = [&](const RewindView& view) {
    return view.shows(entity) && is_target(entity, handle.index(), context) &&
           is_on(view.profile(entity.slot).colliders_on, handle.index());
  };
  const bool hittable = &entity == context.caster ? can_hit(present()) : can_hit(context.then);
  return hittable ? &entity : nullptr;
}

bool HitCollector::shielded(const Body& body, Position origin, const StrikeContext& context) const {
  return !context.strike.targets.through_walls &&
         step.shielded(origin, middle_of(body), context.then.tick());
}

bool HitCollector::shielded(const Body& body, const PlacedArea& area,
                            const StrikeContext& context) const {
  if (!area.is_ray()) return shielded(body, area.origin(), context);
  return !context.strike.targets.through_walls &&
         step.terrain_at(context.then.tick()).shields(area, body);
}

void HitCollector::merge(Candidate& known, ColliderHandle handle, double distance,
                         bool held) const {
  const auto colliders = step.rules.colliders(step.entities[known.slot].archetype);
  if (colliders[handle.index()].multiplier > colliders[known.hurtbox].multiplier)
    known.hurtbox = handle.index();
  known.distance = std::min(known.distance, distance);
  known.held |= held;
}

void HitCollector::consider_body(ColliderHandle handle, const Body& body, const PlacedArea& area,
                                 const StrikeContext& context) {
  if (shielded(body, area, context)) return;
  if (!area.is_ray()) {
    // A flat area's sizes lie along the ground, and so does its falloff.
    consider(handle, is_spatial(area.area().shape) ? distance_to_axis(area.origin(), body)
                                                   : length(offset(area.origin(), body.at)));
    return;
  }
  // A ray hits the hurtbox that it meets first, and not the one that counts most.
  const Candidate met{handle.slot(), handle.index(), area.contact(body).distance};
  std::vector<Candidate>& candidates = memory.candidates;
  if (candidates.empty() || candidates.back().slot != met.slot) candidates.push_back(met);
  if (met.distance < candidates.back().distance) candidates.back() = met;
}

void HitCollector::find_in(const PlacedArea& area, const StrikeContext& context, Detail detail) {
  const Targets& targets = context.strike.targets;
  SimdBuffer<std::uint32_t>& found = memory.found;
  memory.search.find_in(area, context, step, found);
  std::uint32_t all_bits = 0;
  for (const std::uint32_t bits : found) {
    prefetch_line(&step.entities[ColliderHandle(bits).slot()]);
    all_bits |= bits;
  }
  if (const DueCast* next = std::exchange(upcoming, nullptr))
    next->grid->prefetch_discs(next->search, Grid::Half::second);
  // `consider` needs each entity's colliders to come together, and a condition's errors a set
  // order.
  if (detail == Detail::distance_and_order || targets.only || ColliderHandle(all_bits).index() != 0)
    std::ranges::sort(found);

  const bool needs_bodies =
      detail == Detail::distance_and_order ||
      (step.terrain_at(context.then.tick()).has_obstacles() && !targets.through_walls);
  memory.candidates.clear();
  for (const std::uint32_t bits : found) {
    const ColliderHandle handle(bits);
    const Entity& entity = step.entities[handle.slot()];
    if (&entity == context.caster || !context.then.shows(entity) ||
        !is_target(entity, handle.index(), context))
      continue;
    if (needs_bodies) {
      consider_body(handle, context.then.body(handle), area, context);
    } else {
      consider(handle, 0);
    }
  }

  if (!targets.self || context.caster == nullptr) return;
  for (std::uint32_t i = 0; i < step.rules.colliders(context.caster->archetype).size(); ++i) {
    const ColliderHandle handle(context.caster->slot, i);
    if (victim(handle, context) == nullptr) continue;
    if (const Body body = present().body(handle); area.judge(body).hit)
      consider_body(handle, body, area, context);
  }
}

void HitCollector::keep_nearest(std::size_t most) {
  std::ranges::sort(memory.candidates, {}, [&](const Candidate& candidate) {
    return std::pair(candidate.distance, step.lot_of(step.entities[candidate.slot].id));
  });
  if (memory.candidates.size() > most) memory.candidates.resize(most);
}

}  // namespace riposte
