#include "systems/hits/zones.hpp"

#include "systems/hits/evidence.hpp"

namespace riposte {
namespace {

void add_rays_victims(const PlacedArea& ray, HitKind kind, const StrikeContext& context,
                      HitCollector& collector) {
  collector.find_in(ray, context, Detail::distance_and_order);
  collector.keep_nearest(context.most());
  for (const Candidate& victim : collector.memory.candidates) {
    const bool is_caster = &collector.step.entities[victim.slot] == context.caster;
    const Body body =
        (is_caster ? collector.present() : context.then).body({victim.slot, victim.hurtbox});
    collector.add_hit(context, victim, kind, ray.origin(), victim.distance);
    collector.note_impact(ray.contact(body).on_body);
  }
}

void add_victims(const PlacedArea& area, HitKind kind, const StrikeContext& context,
                 HitCollector& collector) {
  const Position origin = area.origin();
  const auto add_cause = [&](const Position& from) {
    HitCause& cause = collector.add_cause(context, kind, from);
    if (kind != HitKind::close) cause.center = origin;
  };
  // To one who stands at its very origin, it comes from the caster.
  const Position& caster_at =
      context.caster != nullptr ? collector.step.pose(*context.caster).at : origin;
  const Targets& targets = context.strike.targets;
  const bool all_alike =
      !targets.max_targets && !targets.self && !context.strike.falloff && caster_at == origin;

  collector.find_in(area, context, all_alike ? Detail::who : Detail::distance_and_order);
  const std::vector<Candidate>& victims = collector.memory.candidates;
  if (victims.empty()) return;
  if (all_alike) {
    add_cause(origin);
    for (const Candidate& victim : victims)
      collector.hits.add_to_last_cause({victim.slot, victim.hurtbox}, 1);
    return;
  }

  if (targets.max_targets) collector.keep_nearest(context.most());
  for (const Candidate* last = nullptr; const Candidate& victim : victims) {
    if (last == nullptr || last->slot > victim.slot || last->distance == 0 || victim.distance == 0)
      add_cause(victim.distance == 0 ? caster_at : origin);
    collector.hits.add_to_last_cause({victim.slot, victim.hurtbox},
                                     context.falloff_at(victim.distance));
    last = &victim;
  }
}

void pulse(const ZoneState& open, HitKind kind, const StrikeContext& context,
           HitCollector& collector) {
  Area storage;
  const Area& area =
      pitched(sized(std::get<Zone>(context.strike.delivery).area, open.sizes, storage), open.pitch,
              storage);
  const Pose pose = carried(area.at, area.yaw, open.aim);
  const PlacedArea placed(area, pose);
  const EvidenceRecorder recorder(context, collector);
  const std::size_t first = collector.hits.causes.size();
  (placed.is_ray() ? add_rays_victims : add_victims)(placed, kind, context, collector);
  if (open.window.times > 1) {
    for (HitCause& cause : std::span(collector.hits.causes).subspan(first)) cause.periodic = true;
  }
  if (recorder) recorder.note(pose.at, {area_at(area, pose)});
}

}  // namespace

void open_zone(const Pose& aim, Angle pitch, EntityId follows, const StrikeContext& context,
               HitCollector& collector) {
  Step& step = collector.step;
  const auto [sizes, window] =
      step.rules[context.source.cast.skill].zone(context.index, context.numbers, step.rounding());
  ZoneState open{{}, context.source, context.index, aim, follows, sizes, window, pitch};
  open.window.first += step.now();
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
    if (zone.follows != EntityId::none) zone.aim = step.pose(*step.living(zone.follows));
    if (!zone.window.is_active(step.now())) continue;
    const std::size_t first = collector.hits.size();
    collector.memory.search.begin_source();
    pulse(zone, HitKind::distant, collector.context(zone.source, zone.strike), collector);
    collector.end_strike(first, zone.source.cast);
  }
  std::erase_if(step.state.zones,
                [&](const ZoneState& zone) { return zone.last_pulse() <= step.now(); });
}

}  // namespace riposte
