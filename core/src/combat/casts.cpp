#include "combat/casts.hpp"

#include <algorithm>

#include <tl/expected.hpp>

#include "geometry/body.hpp"

namespace riposte {
namespace {

struct Aimed {
  Pose pose;
  EntityId target = EntityId::none;
};

using AimResult = tl::expected<Aimed, Refusal>;

/// Range runs from the caster's position to the nearest part of the body, heights included.
AimResult aim_at(const Body& body, const Entity& caster, const Skill& skill) {
  const Verdict verdict = judge(Body{.at = caster.pose.at}, body);
  if (length({verdict.gap, verdict.gap_y}) > real(skill.range) + touching_gap) {
    return tl::unexpected(Refusal::out_of_range);
  }
  const bool underfoot = body.at.x == caster.pose.at.x && body.at.z == caster.pose.at.z;
  return Aimed{{body.at, underfoot ? caster.pose.yaw : bearing(caster.pose.at, body.at)}};
}

AimResult aim_at_unit(EntityId id, const Entity& caster, const Skill& skill, const Step& step) {
  const Entity* unit = step.state.roster.find(id);
  if (unit == nullptr || !unit->alive()) return tl::unexpected(Refusal::no_target);
  const auto reaches = [&](const Strike& strike) { return affects(strike.targets, caster, *unit); };
  if (std::ranges::none_of(skill.strikes, reaches)) return tl::unexpected(Refusal::wrong_target);

  const Body body = carried(step.game[unit->archetype].colliders.front().body, unit->pose);
  return aim_at(body, caster, skill).map([&](Aimed aimed) {
    return Aimed{{unit->pose.at, aimed.pose.yaw}, id};
  });
}

AimResult take_aim(const AimedAt& aim, const Entity& caster, const Skill& skill, const Step& step) {
  const auto* yaw = std::get_if<Angle>(&aim);
  const auto* point = std::get_if<Position>(&aim);
  const auto* unit = std::get_if<EntityId>(&aim);
  switch (skill.aim) {
    case Aim::self: return Aimed{caster.pose};
    case Aim::direction:
      if (point != nullptr || unit != nullptr) break;
      return Aimed{{caster.pose.at, yaw != nullptr ? normalized(*yaw) : caster.pose.yaw}};
    case Aim::point:
      if (point == nullptr) break;
      if (!in_world(*point)) return tl::unexpected(Refusal::out_of_world);
      return aim_at(Body{.at = *point}, caster, skill);
    case Aim::unit:
      if (unit == nullptr) break;
      return aim_at_unit(*unit, caster, skill, step);
  }
  return tl::unexpected(Refusal::wrong_aim);
}

std::optional<Refusal> start(const Cast& cast, const CastId& id, Step& step) {
  Entity* caster = step.state.roster.find(cast.entity);
  if (caster == nullptr) return Refusal::unknown_entity;
  if (!caster->alive()) return Refusal::dead;
  if (caster->staggered(step.now())) return Refusal::staggered;
  if (caster->casting) return Refusal::busy;
  if (caster->guard_held) return Refusal::guarding;

  const std::vector<SkillId>& known = step.game[caster->archetype].skills;
  const auto listed = std::ranges::find(known, cast.skill);
  if (listed == known.end()) return Refusal::unknown_skill;
  Tick& ready = caster->ready[static_cast<std::size_t>(listed - known.begin())];
  if (step.now() < ready) return Refusal::cooldown;

  const Skill& skill = step.game[cast.skill];
  const AimResult aimed = take_aim(cast.aim, *caster, skill, step);
  if (!aimed) return aimed.error();

  ready = step.now() + step.game.ticks(skill.cooldown);
  caster->pose.yaw = aimed->pose.yaw;
  caster->touches.clear();
  caster->casting = Casting{id, step.now(), step.now() + cast_length(step.game, skill), aimed->pose,
                            aimed->target};
  step.events.emplace_back(CastStarted{id, aimed->pose, aimed->target});
  return std::nullopt;
}

}  // namespace

Tick cast_length(const Game& game, const Skill& skill) {
  Tick length = std::max(game.ticks(skill.recovery), Tick{1});
  for (const Strike& strike : skill.strikes) {
    const auto* swing = std::get_if<Swing>(&strike.delivery);
    const Tick after =
        (swing != nullptr ? game.ticks(swing->active) : Tick{}) + game.ticks(skill.recovery);
    length = std::max(length, game.ticks(strike.windup) + std::max(after, Tick{1}));
  }
  return length;
}

void start_casts(std::span<const Cast> casts, Step& step) {
  for (const Cast& cast : casts) {
    const CastId id{cast.entity, cast.skill, cast.sequence};
    if (const auto refusal = start(cast, id, step))
      step.events.emplace_back(CastRefused{id, *refusal});
  }
}

void interrupt(Entity& entity, Step& step) {
  if (!entity.casting) return;
  // A cast on its last tick has already done all that it will.
  if (step.now() + Tick{1} < entity.casting->ends) {
    step.events.emplace_back(CastInterrupted{entity.casting->id});
  }
  entity.casting.reset();
}

}  // namespace riposte
