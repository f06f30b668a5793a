#include "wire/kit.hpp"

#include "wire/geometry.hpp"

namespace riposte::wire {

void encode(const Kit& kit, v1::Kit& out) {
  for (const SkillView& view : kit.skills) {
    v1::Kit::Skill& skill = *out.add_skills();
    skill.set_skill(number(view.skill));
    skill.set_rank(view.rank);
    skill.set_charges(view.charges);
    skill.set_ready(number(view.ready));
    skill.set_affordable(view.affordable);
  }
  for (const PoolView& view : kit.pools) {
    v1::Kit::Pool& pool = *out.add_pools();
    pool.set_resource(number(view.resource));
    pool.set_amount(view.amount);
    pool.set_max(view.max);
  }
}

Kit decode(const v1::Kit& message) {
  Kit kit;
  for (const v1::Kit::Skill& skill : message.skills()) {
    kit.skills.push_back({SkillId{skill.skill()}, skill.rank(), skill.charges(),
                          tick_of(skill.ready()), skill.affordable()});
  }
  for (const v1::Kit::Pool& pool : message.pools())
    kit.pools.push_back({ResourceId{pool.resource()}, pool.amount(), pool.max()});
  return kit;
}

void encode(const Gait& gait, v1::Gait& out) {
  out.set_speed(gait.speed.count);
  out.set_remainder_x(gait.remainder_x);
  out.set_remainder_z(gait.remainder_z);
  out.set_held(number(gait.held));
  out.set_displaced(number(gait.displaced));
}

Gait decode(const v1::Gait& message) {
  return {Speed(message.speed()), message.remainder_x(), message.remainder_z(),
          tick_of(message.held()), tick_of(message.displaced())};
}

}  // namespace riposte::wire
