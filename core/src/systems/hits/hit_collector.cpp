#include "systems/hits/hit_collector.hpp"

#include "base/prefetch.hpp"
#include "systems/casts/aim.hpp"

namespace riposte {

PendingHit StrikeContext::hit_on(const Candidate& victim, HitKind kind, Position from,
                                 double distance) const {
  PendingHit pending{victim.slot, victim.hurtbox,   source, strike.effects,
                     kind,        strike.guardable, from};
  if (const auto& falloff = strike.falloff) {
    const double start = real(numbers(falloff->from));
    const double share = std::clamp(
        (distance - start) / std::max(real(numbers(falloff->to)) - start, 1.0), 0.0, 1.0);
    pending.scale = 1 + ((numbers(falloff->factor) - 1) * share);
  }
  if (!numbers.game.late_defence && victim.slot < then.frame.saved().samples.size()) {
    const EntitySample& sample = then.frame.saved().samples[victim.slot];
    pending.seen = {sample.guarding, sample.invulnerable};
  }
  return pending;
}

std::optional<Pose> HitCollector::pose_of(const Entity& entity,
                                          const StrikeContext& context) const {
  return then_for(step.state.entities.slot_of(entity), context)
      .pose_of(entity, step.state.entities);
}

const Entity* HitCollector::victim(ColliderHandle handle, const StrikeContext& context) const {
  if (handle.fixed()) return nullptr;
  const Targets& targets = context.strike.targets;
  const Entity* entity =
      then_for(handle.slot(), context).victim(handle, targets.layers, step.state.entities);
  return entity != nullptr &&
                 affects(targets, context.source.cast.caster, context.source.team, *entity)
             ? entity
             : nullptr;
}

bool HitCollector::shielded(const Body& body, Position origin, const StrikeContext& context) const {
  return !context.strike.targets.through_walls && step.terrain().cuts(origin, middle_of(body));
}

void HitCollector::consider(ColliderHandle handle, const HistoryFrame& frame, double distance,
                            bool held) {
  std::vector<Candidate>& candidates = memory.candidates;
  if (candidates.empty() || candidates.back().slot != handle.slot()) {
    candidates.push_back({handle.slot(), handle.index(), distance, held});
    return;
  }
  Candidate& known = candidates.back();
  if (frame.collider(handle).multiplier > frame.collider({known.slot, known.hurtbox}).multiplier)
    known.hurtbox = handle.index();
  known.distance = std::min(known.distance, distance);
  known.held |= held;
}

void HitCollector::add_found(const PlacedArea& area, const RewindView& then, bool casters_own,
                             const StrikeContext& context) {
  then.frame.find_in(area, then.time, memory.found);
  for (const std::uint32_t bits : memory.found) {
    if (!ColliderHandle(bits).fixed()) prefetch(&step.entities()[ColliderHandle(bits).slot()].id);
  }
  for (const std::uint32_t bits : memory.found) {
    const ColliderHandle handle(bits);
    if ((then.frame.id_of(handle).entity == context.source.cast.caster) != casters_own) continue;
    // The slot of one that has left since may now be the caster's.
    const Entity* entity = victim(handle, context);
    if (entity == nullptr || entity->id != then.frame.id_of(handle).entity) continue;
    const Body body = then.frame.body(handle, then.time);
    if (!shielded(body, area.origin(), context))
      consider(handle, then.frame, length(offset(area.origin(), body.at)));
  }
}

void HitCollector::find_in(const PlacedArea& area, const StrikeContext& context) {
  memory.candidates.clear();
  add_found(area, context.then, false, context);
  if (context.strike.targets.self) add_found(area, present(), true, context);
}

void HitCollector::keep_nearest(std::size_t most) {
  std::ranges::sort(memory.candidates, {}, [&](const Candidate& candidate) {
    return std::pair(candidate.distance, lot_of(step.entities()[candidate.slot].id));
  });
  if (memory.candidates.size() > most) memory.candidates.resize(most);
}

}  // namespace riposte
