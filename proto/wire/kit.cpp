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

}  // namespace riposte::wire
