#include "wire/kit.hpp"

#include "wire/geometry.hpp"

namespace riposte::wire {

namespace {

using SkillMessages = google::protobuf::RepeatedPtrField<v1::Kit::Skill>;

void encode_skills(std::span<const SkillView> skills, SkillMessages& out) {
  for (const SkillView& view : skills) {
    v1::Kit::Skill& skill = *out.Add();
    skill.set_skill(number(view.skill));
    skill.set_rank(view.rank);
    skill.set_charges(view.charges);
    skill.set_ready(number(view.ready));
    skill.set_affordable(view.affordable);
    if (view.replaces) skill.set_replaces(number(*view.replaces));
  }
}

std::vector<SkillView> decode_skills(const SkillMessages& messages) {
  std::vector<SkillView> skills;
  for (const v1::Kit::Skill& skill : messages) {
    skills.push_back(
        {SkillId{skill.skill()}, skill.rank(), skill.charges(), tick_of(skill.ready()),
         skill.affordable(),
         skill.has_replaces() ? std::optional(SkillId{skill.replaces()}) : std::nullopt});
  }
  return skills;
}

}  // namespace

void encode(const Kit& kit, v1::Kit& out) {
  encode_skills(kit.skills, *out.mutable_skills());
  for (const PoolView& view : kit.pools) {
    v1::Kit::Pool& pool = *out.add_pools();
    pool.set_resource(number(view.resource));
    pool.set_amount(view.amount);
    pool.set_max(view.max);
  }
  for (const SummonView& view : kit.summons) {
    v1::Kit::Summon& summon = *out.add_summons();
    summon.set_entity(number(view.entity));
    summon.set_commandable(view.commandable);
    encode_skills(view.skills, *summon.mutable_skills());
  }
}

Kit decode(const v1::Kit& message) {
  Kit kit{decode_skills(message.skills())};
  for (const v1::Kit::Pool& pool : message.pools())
    kit.pools.push_back({ResourceId{pool.resource()}, pool.amount(), pool.max()});
  for (const v1::Kit::Summon& summon : message.summons())
    kit.summons.push_back(
        {EntityId{summon.entity()}, summon.commandable(), decode_skills(summon.skills())});
  return kit;
}

void append_gait(Writer& out, const Gait& gait) {
  out.put_nested(v1::Update::kGaitFieldNumber, [&] {
    out.put(v1::Gait::kSpeedFieldNumber, static_cast<std::uint64_t>(gait.speed.count));
    out.put(v1::Gait::kRemainderXFieldNumber, zigzag(gait.remainder_x));
    out.put(v1::Gait::kRemainderZFieldNumber, zigzag(gait.remainder_z));
    out.put(v1::Gait::kHeldFieldNumber, number(gait.held));
    out.put(v1::Gait::kDisplacedFieldNumber, number(gait.displaced));
    out.put(v1::Gait::kRiseFieldNumber, zigzag(gait.rise.count));
    if (gait.leap.left == Tick{}) return;
    out.put_nested(v1::Gait::kLeapFieldNumber, [&] {
      append_position(out, v1::Leap::kToFieldNumber, gait.leap.to);
      out.put(v1::Leap::kLeftFieldNumber, number(gait.leap.left));
      out.put(v1::Leap::kPullFieldNumber, static_cast<std::uint64_t>(gait.leap.pull));
    });
  });
}

Gait decode(const v1::Gait& message) {
  return {Speed(message.speed()),
          message.remainder_x(),
          message.remainder_z(),
          tick_of(message.held()),
          tick_of(message.displaced()),
          Speed(message.rise()),
          {decode(message.leap().to()), tick_of(message.leap().left()), message.leap().pull()}};
}

}  // namespace riposte::wire
