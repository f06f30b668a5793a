// Finds the flaws of archetypes and their colliders.
#include <set>

#include "geometry/body.hpp"
#include "rules/checker.hpp"

namespace riposte {
namespace {

using std::string;

void check_colliders(const string& path, const Archetype& archetype, Checker& checker) {
  checker.require(!archetype.colliders.empty(), path + ".body", "is missing");
  checker.require(archetype.colliders.size() <= max_colliders, path + ".collider",
                  "must be at most 64, the body included");
  for (const Collider& collider : archetype.colliders) {
    const bool is_body = &collider == archetype.colliders.data();
    const string part = is_body ? path + ".body" : path + ".collider." + collider.name;
    check_collider(part, collider, checker);
    checker.offset(part, collider.body.at);
    checker.require(!is_body || (collider.body.at.x == Length{} && collider.body.at.z == Length{}),
                    part + ".at",
                    "can only be raised or lowered; add a collider for an offset part");
  }
}

void check_needs(const string& path, const Archetype& archetype, const Skill& skill,
                 Checker& checker) {
  const string includes = "includes \"" + skill.name + "\", which needs ";
  for (const Strike& strike : skill.strikes) {
    const auto* swing = std::get_if<Swing>(&strike.delivery);
    if (swing == nullptr) continue;
    for (const string& name : swing->hitboxes) {
      const auto found = std::ranges::find(archetype.colliders, name, &Collider::name);
      if (found != archetype.colliders.end() && found->role == Role::hitbox) continue;
      checker.add(path, string(includes)
                            .append("a collider named \"")
                            .append(name)
                            .append(R"(" with role = "hitbox")"));
    }
  }
  for (const Cost& cost : skill.costs) {
    if (index_of(cost.resource) >= checker.game.resources.size()) continue;
    checker.require(
        std::ranges::find(archetype.pools, cost.resource, &Pool::resource) != archetype.pools.end(),
        path,
        includes + "the resource \"" + checker.game.resources[index_of(cost.resource)] + "\"");
  }
}

void check_kit(const string& path, const Archetype& archetype, Checker& checker) {
  const Game& game = checker.game;
  std::set<SkillId> listed;
  for (const auto& [skill, rank] : archetype.skills) {
    if (!checker.known(path + ".skills", skill, game.skills)) continue;
    checker.require(listed.insert(skill).second, path + ".skills",
                    "lists \"" + game[skill].name + "\" more than once");
    checker.within(path + ".ranks." + game[skill].name, rank, {0, max_rank, "0 to 1,000"});
    check_needs(path + ".skills", archetype, game[skill], checker);
  }
  for (const StatusId passive : archetype.passives)
    checker.known(path + ".passives", passive, game.statuses);
  for (const auto& [attribute, value] : archetype.attributes) {
    checker.settable(path + ".attributes", attribute);
    checker.within(path + ".attributes", value, Checker::a_number);
  }
  for (const Pool& pool : archetype.pools) {
    if (!checker.known(path + ".resource", pool.resource, game.resources)) continue;
    const string part = path + ".resource." + game.resources[index_of(pool.resource)];
    checker.needed(part + ".max", pool.max, Checker::a_factor);
    checker.formula(part + ".regeneration", pool.regeneration, Checker::a_number);
    if (pool.start) checker.formula(part + ".start", *pool.start, Checker::a_factor);
  }
}

void check_archetype(const Archetype& archetype, Checker& checker) {
  const string path = "archetype." + archetype.name;
  checker.within(path + ".health", static_cast<double>(archetype.health.count),
                 {1, max_health.count, "1 to 10^15"});
  checker.within(path + ".speed", archetype.speed.count, {0, max_speed.count, "0 to 1,000 m/s"});
  checker.within(path + ".climb_speed", archetype.climb_speed.count,
                 {0, max_speed.count, "0 to 1,000 m/s"});
  checker.within(path + ".fall_speed", archetype.fall_speed.count,
                 {0, max_speed.count, "0 to 1,000 m/s"});
  checker.within(path + ".jump", archetype.jump.count, {0, 100'000, "0 to 100 m"});
  checker.needs_gravity(path + ".jump", archetype.jump > Length{});
  checker.needs_gravity(path + ".flies", archetype.flies);
  if (archetype.respawn) checker.within(path + ".respawn", *archetype.respawn);
  if (archetype.corpse) checker.within(path + ".corpse", *archetype.corpse);
  if (const auto& guard = archetype.guard) {
    checker.within(path + ".guard.arc", guard->arc.count, Checker::an_arc);
    checker.within(path + ".guard.parry", guard->parry);
    checker.within(path + ".guard.parry_stagger", guard->parry_stagger);
    checker.within(path + ".guard.parry_cooldown", guard->parry_cooldown);
  }
  if (const auto& behaviour = archetype.behaviour) {
    checker.within(path + ".behaviour.aggro", behaviour->aggro.count, Checker::a_length);
    checker.within(path + ".behaviour.leash", behaviour->leash.count, Checker::a_distance);
    checker.within(path + ".behaviour.assist", behaviour->assist.count, Checker::a_length);
    if (const auto& threat = behaviour->threat) {
      const string part = path + ".behaviour.threat";
      checker.within(part + ".healing", threat->healing, Checker::a_factor);
      checker.within(part + ".margin", threat->margin, {1, max_number, "at least 1"});
      if (threat->multiplier)
        checker.known(part + ".multiplier", *threat->multiplier, checker.game.attributes);
    }
  }
  check_colliders(path, archetype, checker);
  check_kit(path, archetype, checker);
}

}  // namespace

void check_collider(const string& path, const Collider& collider, Checker& checker) {
  const std::vector<Flaw> flaws = check(collider.body);
  checker.add(path, flaws);
  checker.require(!flaws.empty() || bounding_radius(collider.body.shape) <= max_reach.count, path,
                  "must reach at most 10 km from its centre");
  checker.within(path + ".multiplier", collider.multiplier, Checker::a_factor);
}

void check_archetypes(Checker& checker) {
  checker.require(!checker.game.archetypes.empty(), "archetype",
                  "is missing: a game needs at least one");
  for (const Archetype& archetype : checker.game.archetypes) check_archetype(archetype, checker);
}

}  // namespace riposte
