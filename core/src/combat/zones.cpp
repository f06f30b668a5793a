#include "combat/zones.hpp"

#include "combat/evidence.hpp"

namespace riposte {
namespace {

void pulse(const OpenZone& open, BlowKind kind, const Striking& striking, Gathering& gathering) {
  Area storage;
  const Area& area = sized(std::get<Zone>(striking.strike.delivery).area, open.sizes, storage);
  const Pose pose = carried(Pose{area.at, area.yaw}, open.aim);
  const PlacedArea placed(area, pose);
  const Clerk clerk(striking, gathering);
  gathering.find_in(placed, striking);
  if (striking.strike.targets.max_targets) gathering.keep_nearest(striking.most());
  const Entity* caster = gathering.step.state.roster.find(striking.source.cast.caster);
  for (const Candidate& victim : gathering.memory.candidates) {
    // To one who stands at its very origin, it comes from the caster.
    const Position from =
        victim.distance == 0 && caster != nullptr ? caster->pose.at : placed.origin();
    Blow& blow =
        gathering.memory.blows.emplace_back(striking.blow_on(victim, kind, from, victim.distance));
    if (kind != BlowKind::close) blow.center = placed.origin();
  }
  if (clerk) clerk.note(pose.at, {area_at(area, pose)});
}

}  // namespace

void open_zone(const Zone& zone, Pose aim, EntityId follows, const Striking& striking,
               Gathering& gathering) {
  Step& step = gathering.step;
  const Numbers& numbers = striking.numbers;
  const Tick interval = std::max(numbers(zone.pulse), Tick{1});
  const std::int64_t pulses = std::clamp<std::int64_t>(
      (numbers(zone.lasts).count + interval.count - 1) / interval.count, 1, INT32_MAX);
  OpenZone open{
      {},
      striking.source,
      striking.index,
      aim,
      follows,
      numbers(zone.area),
      Beat{step.now() + numbers(zone.delay), interval, static_cast<int>(pulses), Tick{1}}};
  const bool lingers = open.last_pulse() > step.now();
  if (open.beat.first == step.now()) {
    const bool at_caster =
        striking.strike.at_caster || step.game[striking.source.cast.skill].aim != Aim::point;
    pulse(open, at_caster && !lingers ? BlowKind::close : BlowKind::distant, striking, gathering);
  }
  if (!lingers) return;
  if (step.state.zones.size() >= max_in_play) {
    step.events.emplace_back(LimitReached{striking.source.cast, Refusal::world_full});
    return;
  }
  open.id = HazardId{++step.state.last_hazard};
  step.state.zones.push_back(open);
}

void gather_zones(Gathering& gathering) {
  const Step& step = gathering.step;
  std::erase_if(step.state.zones, [&](const OpenZone& zone) {
    return zone.follows != EntityId::none && step.living(zone.follows, zone.source) == nullptr;
  });
  for (OpenZone& zone : step.state.zones) {
    if (zone.follows != EntityId::none) zone.aim = step.living(zone.follows)->pose;
    if (zone.beat.age(step.now()))
      pulse(zone, BlowKind::distant, gathering.striking(zone.source, zone.strike), gathering);
  }
  std::erase_if(step.state.zones,
                [&](const OpenZone& zone) { return zone.last_pulse() <= step.now(); });
}

}  // namespace riposte
