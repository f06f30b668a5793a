#include "combat/gathering.hpp"

#include "combat/aim.hpp"
#include "common/prefetch.hpp"

namespace riposte {

Blow Striking::blow_on(const Candidate& victim, BlowKind kind, Position from,
                       double distance) const {
  Blow blow{victim.slot, victim.hurtbox, source, strike.effects, kind, strike.guardable, from};
  if (const auto& falloff = strike.falloff) {
    const double start = real(numbers(falloff->from));
    const double share = std::clamp(
        (distance - start) / std::max(real(numbers(falloff->to)) - start, 1.0), 0.0, 1.0);
    blow.scale = 1 + ((numbers(falloff->factor) - 1) * share);
  }
  if (!numbers.game.late_defence && victim.slot < then.scene.saved().stances.size()) {
    const Stance& stance = then.scene.saved().stances[victim.slot];
    blow.seen = {stance.guarding, stance.invulnerable};
  }
  return blow;
}

std::optional<Pose> Gathering::pose_of(const Entity& entity, const Striking& striking) const {
  return then_for(step.state.roster.slot_of(entity), striking).pose_of(entity, step.state.roster);
}

const Entity* Gathering::victim(Handle handle, const Striking& striking) const {
  if (handle.fixed()) return nullptr;
  const Targets& targets = striking.strike.targets;
  const Entity* entity =
      then_for(handle.slot(), striking).victim(handle, targets.layers, step.state.roster);
  return entity != nullptr &&
                 affects(targets, striking.source.cast.caster, striking.source.team, *entity)
             ? entity
             : nullptr;
}

bool Gathering::shielded(const Body& body, Position origin, const Striking& striking) const {
  return !striking.strike.targets.through_walls && step.terrain().cuts(origin, middle_of(body));
}

void Gathering::consider(Handle handle, const Scene& scene, double distance, bool held) {
  std::vector<Candidate>& candidates = memory.candidates;
  if (candidates.empty() || candidates.back().slot != handle.slot()) {
    candidates.push_back({handle.slot(), handle.index(), distance, held});
    return;
  }
  Candidate& known = candidates.back();
  if (scene.collider(handle).multiplier > scene.collider({known.slot, known.hurtbox}).multiplier)
    known.hurtbox = handle.index();
  known.distance = std::min(known.distance, distance);
  known.held |= held;
}

void Gathering::add_found(const PlacedArea& area, const Then& then, bool casters_own,
                          const Striking& striking) {
  then.scene.find_in(area, then.time, memory.found);
  for (const std::uint32_t bits : memory.found) {
    if (!Handle(bits).fixed()) prefetch(&step.entities()[Handle(bits).slot()].id);
  }
  for (const std::uint32_t bits : memory.found) {
    const Handle handle(bits);
    if ((then.scene.id_of(handle).entity == striking.source.cast.caster) != casters_own) continue;
    // The slot of one that has left since may now be the caster's.
    const Entity* entity = victim(handle, striking);
    if (entity == nullptr || entity->id != then.scene.id_of(handle).entity) continue;
    const Body body = then.scene.body(handle, then.time);
    if (!shielded(body, area.origin(), striking))
      consider(handle, then.scene, length(offset(area.origin(), body.at)));
  }
}

void Gathering::find_in(const PlacedArea& area, const Striking& striking) {
  memory.candidates.clear();
  add_found(area, striking.then, false, striking);
  if (striking.strike.targets.self) add_found(area, present(), true, striking);
}

void Gathering::keep_nearest(std::size_t most) {
  std::ranges::sort(memory.candidates, {}, [&](const Candidate& candidate) {
    return std::pair(candidate.distance, lot_of(step.entities()[candidate.slot].id));
  });
  if (memory.candidates.size() > most) memory.candidates.resize(most);
}

}  // namespace riposte
