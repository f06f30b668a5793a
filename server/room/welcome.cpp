#include "room/welcome.hpp"

#include "wire/geometry.hpp"

namespace riposte {
namespace {

using wire::number;

void describe(const Collider& collider, v1::Collider& out) {
  out.set_name(collider.name);
  out.set_role(static_cast<v1::Role>(number(collider.role) + 1));
  wire::encode(collider.body, *out.mutable_body());
}

void describe(const Archetype& archetype, v1::Archetype& out) {
  out.set_name(archetype.name);
  out.set_health(archetype.health.count);
  out.set_speed(archetype.speed.count);
  out.set_can_guard(archetype.can_guard);
  for (const Collider& collider : archetype.colliders) describe(collider, *out.add_colliders());
  for (const SkillId skill : archetype.skills) out.add_skills(number(skill));
}

void describe(const Skill& skill, const Game& game, v1::Skill& out) {
  out.set_name(skill.name);
  out.set_aim(static_cast<v1::Aim>(number(skill.aim) + 1));
  out.set_range(skill.range.count);
  out.set_cooldown_ticks(number(game.ticks(skill.cooldown)));
  out.set_cast_ticks(number(cast_length(game, skill)));
  out.set_reach(reach_of(game, skill).count);
  for (const Strike& strike : skill.strikes) {
    if (const auto* area = std::get_if<Area>(&strike.delivery))
      wire::encode(*area, *out.add_areas());
    if (strike.targets.enemies) out.set_hostile(true);
  }
}

}  // namespace

void describe_game(const Game& game, v1::Game& out) {
  out.set_name(game.name);
  out.set_tick_rate(static_cast<std::uint32_t>(game.tick_rate));
  for (const std::string& team : game.teams) out.add_teams(team);
  for (const Archetype& archetype : game.archetypes) describe(archetype, *out.add_archetypes());
  for (const Skill& skill : game.skills) describe(skill, game, *out.add_skills());
  for (const Collider& trigger : game.triggers) describe(trigger, *out.add_triggers());
}

}  // namespace riposte
