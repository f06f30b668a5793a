#include "systems/hits/zones.hpp"

#include "systems/hits/evidence.hpp"

namespace riposte {
namespace {

void pulse(const ZoneState& open, HitKind kind, const StrikeContext& context,
           HitCollector& collector) {
  Area storage;
  const Area& area = sized(std::get<Zone>(context.strike.delivery).area, open.sizes, storage);
  const Pose pose = carried(Pose{area.at, area.yaw}, open.aim);
  const PlacedArea placed(area, pose);
  const EvidenceRecorder recorder(context, collector);
  collector.find_in(placed, context);
  if (context.strike.targets.max_targets) collector.keep_nearest(context.most());
  const Entity* caster = collector.step.state.entities.find(context.source.cast.caster);
  for (const Candidate& victim : collector.memory.candidates) {
    // To one who stands at its very origin, it comes from the caster.
    const Position from =
        victim.distance == 0 && caster != nullptr ? caster->pose.at : placed.origin();
    PendingHit& pending =
        collector.memory.hits.emplace_back(context.hit_on(victim, kind, from, victim.distance));
    if (kind != HitKind::close) pending.center = placed.origin();
  }
  if (recorder) recorder.note(pose.at, {area_at(area, pose)});
}

}  // namespace

void open_zone(const Zone& zone, Pose aim, EntityId follows, const StrikeContext& context,
               HitCollector& collector) {
  Step& step = collector.step;
  const Numbers& numbers = context.numbers;
  const Tick interval = std::max(numbers(zone.pulse), Tick{1});
  const std::int64_t pulses = std::clamp<std::int64_t>(
      (numbers(zone.lasts).count + interval.count - 1) / interval.count, 1, INT32_MAX);
  ZoneState open{
      {},
      context.source,
      context.index,
      aim,
      follows,
      numbers(zone.area),
      StrikeWindow{step.now() + numbers(zone.delay), interval, static_cast<int>(pulses), Tick{1}}};
  const bool lingers = open.last_pulse() > step.now();
  if (open.window.first == step.now()) {
    const bool at_caster =
        context.strike.at_caster || step.game[context.source.cast.skill].aim != Aim::point;
    pulse(open, at_caster && !lingers ? HitKind::close : HitKind::distant, context, collector);
  }
  if (!lingers) return;
  if (step.state.zones.size() >= max_in_play) {
    step.events.emplace_back(LimitReached{context.source.cast, Refusal::world_full});
    return;
  }
  open.id = HazardId{++step.state.last_hazard};
  step.state.zones.push_back(open);
}

void gather_zones(HitCollector& collector) {
  const Step& step = collector.step;
  std::erase_if(step.state.zones, [&](const ZoneState& zone) {
    return zone.follows != EntityId::none && step.living(zone.follows, zone.source) == nullptr;
  });
  for (ZoneState& zone : step.state.zones) {
    if (zone.follows != EntityId::none) zone.aim = step.living(zone.follows)->pose;
    if (zone.window.age(step.now()))
      pulse(zone, HitKind::distant, collector.context(zone.source, zone.strike), collector);
  }
  std::erase_if(step.state.zones,
                [&](const ZoneState& zone) { return zone.last_pulse() <= step.now(); });
}

}  // namespace riposte
