#include "session/welcome.hpp"

#include <algorithm>

#include "riposte/prediction.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

using wire::number;

void describe(const Collider& collider, v1::Collider& out) {
  out.set_name(collider.name);
  out.set_role(static_cast<v1::Role>(number(collider.role) + 1));
  wire::encode(collider.body, *out.mutable_body());
}

void describe(const Archetype& archetype, const Game& game, v1::Archetype& out) {
  out.set_name(archetype.name);
  out.set_health(archetype.health.count);
  out.set_speed(archetype.speed.count);
  out.set_movement(static_cast<v1::Movement>(number(archetype.movement) + 1));
  out.set_can_guard(archetype.guard.has_value());
  for (const Collider& collider : archetype.colliders) describe(collider, *out.add_colliders());
  for (const KnownSkill known : archetype.skills) out.add_skills(number(known.skill));
  if (game.gravity == Speed{}) return;
  const auto [jump, climb, fall, flies] = vertical_speeds_of(archetype, game);
  out.set_jump_speed(jump.count);
  out.set_climb_speed(climb.count);
  out.set_fall_speed(fall.count);
  out.set_flies(flies);
}

void describe(const StrikeOutline& strike, v1::Strike& out) {
  out.set_windup_ticks(number(strike.windup));
  out.set_active_ticks(number(strike.active));
  out.set_max_targets(static_cast<std::uint32_t>(std::max(strike.max_targets, 0)));
  out.set_claimed(strike.claimed);
  out.set_foreseeable(strike.foreseeable);
  if (const auto* area = std::get_if<std::size_t>(&strike.delivery))
    out.set_area(static_cast<std::uint32_t>(*area));
  if (const auto* swing = std::get_if<SwingOutline>(&strike.delivery)) {
    v1::Strike::Swing& swung = *out.mutable_swing();
    swung.mutable_hitboxes()->Add(swing->hitboxes.begin(), swing->hitboxes.end());
    for (const auto& [share, pose] : swing->keyframes) {
      v1::Strike::Keyframe& keyframe = *swung.add_keyframes();
      keyframe.set_share(share);
      wire::encode(pose, *keyframe.mutable_pose());
    }
  }
  if (const auto* shot = std::get_if<ProjectileOutline>(&strike.delivery)) {
    v1::Strike::Projectile& flown = *out.mutable_projectile();
    wire::encode(shot->start, *flown.mutable_start());
    flown.set_speed(shot->speed.count);
    flown.set_range(shot->range.count);
    flown.set_radius(shot->radius.count);
  }
}

void describe(const Skill& skill, const Game& game, v1::Skill& out) {
  const SkillOutline outline = outline_of(skill, game);
  out.set_name(skill.name);
  out.set_aim(static_cast<v1::Aim>(number(skill.aim) + 1));
  out.set_attack(skill.attack);
  out.set_claimed(std::ranges::any_of(skill.strikes, &Strike::claimed));
  out.set_range(outline.range.count);
  out.set_min_range(outline.min_range.count);
  out.set_reach(outline.reach.count);
  out.set_cooldown_ticks(number(outline.cooldown));
  out.set_cast_ticks(number(outline.cast_length));
  out.set_hostile(outline.hostile);
  out.set_max_pitch(skill.max_pitch.count);
  out.set_two_point(skill.two_point);
  out.set_steered(skill.steered);
  out.set_hold_ticks(number(outline.hold));
  out.set_footing(static_cast<v1::Footing>(number(skill.footing) + 1));
  for (const auto& [windup, area] : outline.foreseen) {
    v1::Foreseen& foreseen = *out.add_foreseen();
    foreseen.set_windup_ticks(number(windup));
    foreseen.set_area(static_cast<std::uint32_t>(area));
  }
  for (const StrikeOutline& strike : outline.strikes) describe(strike, *out.add_strikes());
  for (const Area& area : outline.areas) wire::encode(area, *out.add_areas());
}

void describe(const Game& game, v1::Game& out) {
  out.set_name(game.name);
  out.set_tick_rate(static_cast<std::uint32_t>(game.tick_rate));
  out.set_interpolation_delay_ms(static_cast<std::uint32_t>(game.interpolation_delay.count()));
  Duration max_rewind = game.max_rewind;
  for (const Skill& skill : game.skills)
    max_rewind = std::max(max_rewind, skill.max_rewind.value_or(max_rewind));
  out.set_max_rewind_ms(static_cast<std::uint32_t>(max_rewind.count()));
  out.set_move_burst_ms(static_cast<std::uint32_t>(game.conduct.move_burst.count()));
  for (const std::string& team : game.teams) out.add_teams(team);
  for (const Archetype& archetype : game.archetypes)
    describe(archetype, game, *out.add_archetypes());
  for (const Skill& skill : game.skills) describe(skill, game, *out.add_skills());
  for (const Collider& trigger : game.triggers) describe(trigger, *out.add_triggers());
  for (const Status& status : game.statuses) out.add_statuses(status.name);
  for (const std::string& resource : game.resources) out.add_resources(resource);
  for (const Wall& wall : game.walls) {
    if (wall.name.empty()) wire::encode(wall, *out.add_walls());
  }
  for (const Area& area : game.brush) wire::encode(area, *out.add_brush());
  wire::encode(game.bounds.min, *out.mutable_min());
  wire::encode(game.bounds.max, *out.mutable_max());
  out.set_gravity(game.gravity.count);
  if (!game.map) return;
  out.mutable_map()->set_hash(game.map->hash());
  out.mutable_map()->set_size(static_cast<std::uint32_t>(game.map->bytes().size()));
}

}  // namespace

SharedWelcome::SharedWelcome(const std::string& room, const Game& game, const Limits& limits) {
  v1::Welcome welcome;
  welcome.set_protocol_version(wire::protocol_version);
  welcome.set_room(room);
  welcome.set_idle_timeout_ms(
      static_cast<std::uint32_t>(std::min<std::int64_t>(limits.idle_timeout.count(), UINT32_MAX)));
  describe(game, *welcome.mutable_game());
  shared_ = welcome.SerializeAsString();
}

void SharedWelcome::append(const v1::Welcome& own, std::string& out) const {
  wire::append_spliced_frame(out, v1::ServerMessage::kWelcomeFieldNumber, own, shared_);
}

}  // namespace riposte
