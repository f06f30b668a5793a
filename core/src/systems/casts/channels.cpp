#include "systems/casts/channels.hpp"

#include "systems/casts/casts.hpp"
#include "systems/casts/kit.hpp"
#include "systems/spawns/life.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

/// Null if it has none that still has something to do.
const CastState* live_cast(const Entity& entity, const Step& step) {
  const CastState* cast = step.entities.cast_of(entity);
  return cast != nullptr && cast->source.cast.caster != EntityId::none &&
                 step.now() < cast->timing.recovers
             ? cast
             : nullptr;
}

bool is_held(const CastState& cast, const Step& step) {
  const CastRecord* record = step.game[cast.skill()].hold ? step.record_of(cast.source) : nullptr;
  return record != nullptr && step.now() < record->released;
}

void note_aim(const CastState& cast, const Step& step) {
  if (CastRecord* record = step.record_of(cast.source)) {
    record->aim = cast.aim;
    record->target = cast.target;
  }
}

bool tether_holds(const Entity& caster, const CastState& cast, Length range, const Step& step) {
  const Entity* unit = step.living(cast.target, cast.source);
  if (unit == &caster) return true;
  if (unit == nullptr || unit->has(Trait::untargetable) || hidden_from(caster, *unit, step))
    return false;
  const Body body = step.entities.body(*unit);
  return range_to(body, step.pose(caster).at) <= real(range) + touching_gap &&
         !(step.rules[cast.skill()].needs_line &&
           step.shielded(middle_of(step.entities.body(caster)), middle_of(body), step.now()));
}

}  // namespace

Tick open_record(CastState& cast, const Numbers& numbers, const Step& step) {
  Source& source = cast.source;
  const auto& hold = step.game[cast.skill()].hold;
  const Tick released = step.now() + (hold && source.depth == 0 ? numbers(*hold) : Tick{});
  if (source.record != 0 || (step.scripts == nullptr && released == step.now())) return released;
  const Entity* caster = step.entities.find(source.cast.caster);
  source.record = step.state.take_serial();
  step.state.cast_records[source.record] = {
      source.cast, source.rank, caster != nullptr ? step.pose(*caster).at : cast.aim.at,
      cast.aim,    cast.target, step.now(),
      released};
  return released;
}

void forget_records(const Step& step) {
  auto& records = step.state.cast_records;
  if (records.empty() || step.now().count % step.game.tick_rate != 0) return;
  std::vector<std::uint32_t> named;
  for_each_lasting_source(step, [&](const Source& source) { named.push_back(source.record); });
  for (const Slot slot : step.lists().casting) {
    if (const CastState* cast = step.entities.cast_of(slot)) named.push_back(cast->source.record);
  }
  std::ranges::sort(named);
  std::erase_if(records, [&](const auto& record) {
    return !std::ranges::binary_search(named, record.first);
  });
}

bool takes_new_aim(const Entity& entity, SkillId skill, const Step& step) {
  const CastState* cast = live_cast(entity, step);
  return cast != nullptr && cast->skill() == skill &&
         (step.game[skill].steered || is_held(*cast, step));
}

void aim_again(const Entity& entity, const Aimed& aimed, const Numbers& numbers, const Step& step) {
  CastState& cast = step.entities.casters.edit(entity).cast;
  cast.aim = aimed.pose;
  cast.target = aimed.target;
  cast.pitch = aimed.pitch;
  note_aim(cast, step);
  if (!is_held(cast, step)) return;
  step.record_of(cast.source)->released = step.now();
  step.rules[cast.skill()].schedule(numbers, step.now(), step.rounding(), cast.timing);
}

void note_move_order(const Entity& entity, Angle direction, const Step& step) {
  const CastState* cast = live_cast(entity, step);
  if (CastRecord* record = cast != nullptr ? step.record_of(cast->source) : nullptr)
    record->move_order = normalized(direction);
}

void steer_casts(Step& step) {
  if (!step.rules.has_channels) return;
  for (const Slot slot : step.lists().casting) {
    const Entity& caster = step.entities[slot];
    const CastState* cast = live_cast(caster, step);
    if (cast == nullptr) continue;
    const Skill& skill = step.game[cast->skill()];
    if (skill.steered && (skill.aim == Aim::direction || skill.aim == Aim::self) &&
        cast->aim != step.pose(caster)) {
      CastState& steered = step.entities.casters.edit(caster).cast;
      steered.aim = step.pose(caster);
      note_aim(steered, step);
    }
    if (skill.tether &&
        !tether_holds(caster, *cast,
                      step.numbers(cast->source, &caster).aimed_at(cast->target)(*skill.tether),
                      step))
      break_off(caster, step);
  }
}

void apply_hit_stop(const Step& step) {
  constexpr Tick one{1};
  for (const Slot slot : step.lists().stopped) {
    Entity& entity = step.entities[slot];
    if (!entity.has(Trait::hit_stop)) {
      step.lists().stopped.erase(slot);
      continue;
    }
    if (entity.staggered(step.now())) entity.staggered_until += one;
    if (step.entities.cast_of(entity) == nullptr) continue;
    CastState& cast = step.entities.casters.edit(entity).cast;
    if ((step.game[cast.skill()].usable_while & bit_of(Trait::hit_stop)) != 0) continue;
    for (StrikeWindow& window : cast.timing.windows) window.first += one;
    for (Touch& touch : cast.touches) touch.last_held += one;
    cast.timing.recovers += one;
    cast.timing.ends += one;
  }
}

}  // namespace riposte
