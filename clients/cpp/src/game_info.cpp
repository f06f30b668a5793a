#include <algorithm>

#include "decode_game.hpp"
#include "wire/geometry.hpp"

namespace riposte::client {
namespace {

ColliderInfo decode(const v1::Collider& collider) {
  return {collider.name(), static_cast<Role>(collider.role() - 1), wire::decode(collider.body())};
}

ArchetypeInfo decode(const v1::Archetype& archetype) {
  ArchetypeInfo info{.name = archetype.name(),
                     .health = Health(archetype.health()),
                     .speed = Speed(archetype.speed()),
                     .can_guard = archetype.can_guard(),
                     .movement = static_cast<Movement>(archetype.movement() - 1),
                     .jump_speed = Speed(archetype.jump_speed()),
                     .climb_speed = Speed(archetype.climb_speed()),
                     .fall_speed = Speed(archetype.fall_speed()),
                     .flies = archetype.flies()};
  for (const v1::Collider& collider : archetype.colliders())
    info.colliders.push_back(decode(collider));
  for (const std::uint32_t skill : archetype.skills()) info.skills.push_back(SkillId{skill});
  return info;
}

StrikeOutline decode_strike(const v1::Strike& strike) {
  StrikeOutline outline{wire::tick_of(strike.windup_ticks()),
                        wire::tick_of(strike.active_ticks()),
                        std::size_t{strike.area()},
                        static_cast<int>(strike.max_targets()),
                        strike.claimed(),
                        strike.foreseeable()};
  if (strike.has_swing()) {
    SwingOutline swing{{strike.swing().hitboxes().begin(), strike.swing().hitboxes().end()}};
    for (const v1::Strike::Keyframe& keyframe : strike.swing().keyframes())
      swing.keyframes.emplace_back(
          keyframe.share(), Pose{wire::decode(keyframe.pose().at()), Angle(keyframe.pose().yaw())});
    outline.delivery = std::move(swing);
  } else if (strike.has_projectile()) {
    const v1::Strike::Projectile& shot = strike.projectile();
    outline.delivery = ProjectileOutline{wire::decode(shot.start()), Speed(shot.speed()),
                                         Length(shot.range()), Length(shot.radius())};
  }
  return outline;
}

SkillInfo decode(const v1::Skill& skill) {
  SkillInfo info{{.range = Length(skill.range()),
                  .min_range = Length(skill.min_range()),
                  .reach = Length(skill.reach()),
                  .cooldown = wire::tick_of(skill.cooldown_ticks()),
                  .cast_length = wire::tick_of(skill.cast_ticks()),
                  .hostile = skill.hostile(),
                  .hold = wire::tick_of(skill.hold_ticks())},
                 skill.name(),
                 static_cast<Aim>(skill.aim() - 1),
                 skill.attack(),
                 static_cast<Footing>(skill.footing() - 1),
                 skill.claimed(),
                 Angle(skill.max_pitch()),
                 skill.two_point(),
                 skill.steered()};
  for (const v1::Area& area : skill.areas()) info.areas.push_back(wire::decode(area));
  for (const v1::Foreseen& strike : skill.foreseen()) {
    if (strike.area() < info.areas.size())
      info.foreseen.push_back({wire::tick_of(strike.windup_ticks()), strike.area()});
  }
  for (const v1::Strike& strike : skill.strikes()) {
    if (strike.has_swing() || strike.has_projectile() ||
        (strike.has_area() && strike.area() < info.areas.size()))
      info.strikes.push_back(decode_strike(strike));
  }
  return info;
}

}  // namespace

GameInfo decode_game(const v1::Game& game) {
  GameInfo info{
      game.name(), static_cast<int>(game.tick_rate()), {game.teams().begin(), game.teams().end()}};
  for (const v1::Archetype& archetype : game.archetypes())
    info.archetypes.push_back(decode(archetype));
  for (const v1::Skill& skill : game.skills()) info.skills.push_back(decode(skill));
  for (const v1::Collider& trigger : game.triggers()) info.triggers.push_back(decode(trigger));
  for (const v1::Wall& wall : game.walls()) info.walls.push_back(wire::decode(wall));
  for (const v1::Area& area : game.brush()) info.brush.push_back(wire::decode(area));
  info.statuses.assign(game.statuses().begin(), game.statuses().end());
  info.resources.assign(game.resources().begin(), game.resources().end());
  info.interpolation_delay = Duration(game.interpolation_delay_ms());
  info.max_rewind = Duration(game.max_rewind_ms());
  info.move_burst = Duration(game.move_burst_ms());
  info.bounds = {wire::decode(game.min()), wire::decode(game.max())};
  info.gravity = Speed(game.gravity());
  if (game.has_map()) info.map_hash = game.map().hash();
  return info;
}

std::optional<SkillId> GameInfo::find_skill(std::string_view skill) const {
  const auto found = std::ranges::find(skills, skill, &SkillInfo::name);
  if (found == skills.end()) return std::nullopt;
  return static_cast<SkillId>(found - skills.begin());
}

}  // namespace riposte::client
