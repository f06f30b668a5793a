#include "game_file/deliveries.hpp"

#include <fmt/format.h>

#include "config/shapes.hpp"

namespace riposte {
namespace {

Zone read_zone(const Node& area, ScaledFields& fields) {
  Zone zone;
  read(area, zone.area.area, [&](const Node& size, Dimension dimension) {
    if (!size.is<Value::List>() && !size.is<Value::Table>() && !is_expression(size)) return false;
    zone.area.sizes.emplace_back(
        dimension,
        read_formula(size, dimension == Dimension::angle ? Measure::degrees : Measure::metres,
                     fields.names));
    return true;
  });
  fields.scaled("delay", zone.delay);
  fields.scaled("lasts", zone.lasts);
  fields.scaled("pulse", zone.pulse);
  fields.get("follows", zone.follows);
  return zone;
}

Swing read_swing(const Node& hitboxes, ScaledFields& fields) {
  Swing swing;
  read(hitboxes, swing.hitboxes);
  fields.require_scaled("active", swing.active);
  fields.get("rehit", swing.rehit);
  for (const Node& node : fields.items("keyframes")) {
    Keyframe& keyframe = swing.keyframes.emplace_back();
    read_table(node, "keyframe", [&](Fields& keys) {
      keys.require("time", keyframe.time);
      keys.get("at", keyframe.pose.at);
      keys.get("yaw", keyframe.pose.yaw);
    });
  }
  return swing;
}

bool is_ranged(const Skill& skill) { return skill.aim == Aim::point || skill.aim == Aim::unit; }

bool reads_expression(const Formula& formula) {
  return !formula.ratios.empty() && formula.ratios.front().expression;
}

Projectile read_projectile(const Node& node, const Skill& skill, const Names& names) {
  ScaledFields fields(node, "projectile", names);
  Projectile projectile;
  fields.require_scaled("speed", projectile.speed);
  fields.get("homing", projectile.homing);
  // One that flies to a point ends there, and one that homes is not easily outrun.
  projectile.range = projectile.homing || skill.aim == Aim::point ||
                             (skill.range.base.empty() && !reads_expression(skill.range))
                         ? Scaled<Length>(1000_m)
                         : skill.range;
  if (const auto from = fields.find("from"))
    from->choose(projectile.from_aim, "start", {{"caster", false}, {"aim", true}});
  if (const auto tags = fields.find("stops_at"))
    projectile.stops_at = names.tags.set_of<Tags>(*tags);
  if (is_ranged(skill) && (!projectile.from_aim || skill.aim != Aim::point)) {
    fields.scaled("range", projectile.range);
  } else {
    fields.require_scaled("range", projectile.range);
  }
  fields.scaled("radius", projectile.radius);
  fields.scaled("pierce", projectile.pierce);
  fields.get("through_point", projectile.through_point);
  read_pose(fields, projectile.start.at, projectile.start.yaw);
  if (const auto then = fields.find("then")) projectile.then = names.skills.find<SkillId>(*then);
  fields.finish();
  return projectile;
}

Chain read_chain(const Node& node, const Names& names) {
  ScaledFields fields(node, "chain", names);
  Chain chain;
  fields.require_scaled("jumps", chain.jumps);
  fields.require_scaled("range", chain.range);
  fields.scaled("factor", chain.factor);
  fields.finish();
  return chain;
}

Dash read_dash(const Node& node, const Skill& skill, const Names& names) {
  ScaledFields fields(node, "dash", names);
  Dash dash{skill.range};
  if (is_ranged(skill)) {
    fields.scaled("distance", dash.distance);
  } else {
    fields.require_scaled("distance", dash.distance);
  }
  fields.get("blink", dash.blink);
  if (dash.blink) {
    fields.only_with("a dash that is no blink", {"duration"});
  } else {
    fields.require_scaled("duration", dash.duration);
  }
  if (const auto yaw = fields.find("yaw")) read_yaw(*yaw, dash.yaw);
  fields.scaled("reach", dash.reach);
  fields.get("stops", dash.stops);
  fields.scaled("height", dash.height);
  fields.get("homing", dash.homing);
  fields.finish();
  return dash;
}

Summon read_summon(const Node& node, const Names& names) {
  ScaledFields fields(node, "summon", names);
  Summon summon;
  bool copies = false;
  fields.get("copy", copies);
  if (const auto archetype = copies ? fields.find("archetype") : fields.require("archetype")) {
    summon.archetype = names.archetypes.find<ArchetypeId>(*archetype);
    if (copies) archetype->fail("cannot go with copy; give one or the other");
  }
  fields.scaled("count", summon.count);
  fields.scaled("lasts", summon.lasts);
  fields.scaled("max", summon.most);
  summon.statuses = names.statuses.find_each<StatusId>(fields.items("status"));
  fields.get("commandable", summon.commandable);
  fields.finish();
  return summon;
}

}  // namespace

Delivery read_delivery(ScaledFields& fields, const Skill& skill) {
  Delivery delivery;
  std::string_view first;
  const auto take = [&](std::string_view key, const auto& read_it) {
    const auto node = fields.find(key);
    if (!node) return false;
    delivery = read_it(*node);
    if (!first.empty())
      node->fail(fmt::format("cannot go with \"{}\"; give each a [[skill.NAME.strike]] of its own",
                             first));
    first = key;
    return true;
  };
  if (!take("area", [&](const Node& node) { return read_zone(node, fields); })) {
    fields.only_with("an area", {"delay", "lasts", "pulse", "follows"});
  }
  if (!take("hitboxes", [&](const Node& node) { return read_swing(node, fields); })) {
    fields.only_with("hitboxes", {"active", "rehit", "keyframes"});
  }
  take("projectile", [&](const Node& node) { return read_projectile(node, skill, fields.names); });
  take("chain", [&](const Node& node) { return read_chain(node, fields.names); });
  take("dash", [&](const Node& node) { return read_dash(node, skill, fields.names); });
  take("summon", [&](const Node& node) { return read_summon(node, fields.names); });
  return delivery;
}

}  // namespace riposte
