// Finds the flaws of a game, naming each as the game file does.
#include <algorithm>

#include "common/match.hpp"
#include "flaws.hpp"
#include "geometry/body.hpp"
#include "riposte/game.hpp"

namespace riposte {
namespace {

using std::string;

// Together these keep every coordinate, and every difference of two, within 32 bits.
constexpr Length max_reach = 10'000_m;
constexpr Speed max_speed{1'000'000};
constexpr Health max_health{1'000'000'000'000'000};
constexpr Duration max_duration = std::chrono::days(365);
constexpr Duration max_history = std::chrono::seconds(2);
constexpr std::size_t max_triggers = 65'536;

bool is_near(Position at) {
  const auto fits = [](Length value) { return -max_reach <= value && value <= max_reach; };
  return fits(at.x) && fits(at.y) && fits(at.z);
}

class GameCheck {
 public:
  explicit GameCheck(const Game& game) : game_(game) {}

  std::vector<Flaw> run() {
    check_settings();
    flaws_.require(!game_.archetypes.empty(), "archetype", "is missing: a game needs at least one");
    for (const Archetype& archetype : game_.archetypes) check_archetype(archetype);
    for (const Skill& skill : game_.skills) check_skill(skill);
    for (std::size_t i = 0; i < game_.spawn_points.size(); ++i) {
      check_spawn_point("spawn." + std::to_string(i), game_.spawn_points[i]);
    }
    flaws_.require(game_.triggers.size() <= max_triggers, "trigger", "must be at most 65,536");
    for (const Collider& trigger : game_.triggers) {
      const string path = "trigger." + trigger.name;
      check_body(path, trigger.body);
      flaws_.require(trigger.role == Role::trigger, path + ".role", "must be trigger");
    }
    return flaws_.take();
  }

 private:
  void check_settings() {
    flaws_.require(1 <= game_.tick_rate && game_.tick_rate <= max_tick_rate, "game.tick_rate",
                   "must be 1 to 128");
    flaws_.require(Duration{} <= game_.history && game_.history <= max_history, "game.history",
                   "must be 0 to 2 s");
    check_distance("game.view_range", game_.view_range);
    check_distance("game.view_hysteresis", game_.view_hysteresis);
  }

  void check_distance(const string& path, Length distance) {
    flaws_.require(Length{} <= distance && distance <= max_size, path, "must be 0 to 1,000 km");
  }

  void check_duration(const string& path, Duration duration) {
    flaws_.require(Duration{} <= duration && duration <= max_duration, path,
                   "must be 0 to 365 days");
  }

  void check_offset(const string& path, Position at) {
    flaws_.require(is_near(at) || !in_world(at), path + ".at", "must be within 10 km");
  }

  void check_body(const string& path, const Body& body) {
    const std::vector<Flaw> flaws = check(body);
    flaws_.add(path, flaws);
    flaws_.require(!flaws.empty() || bounding_radius(body.shape) <= max_reach.count, path,
                   "must reach at most 10 km from its centre");
  }

  void check_archetype(const Archetype& archetype) {
    const string path = "archetype." + archetype.name;
    flaws_.require(1_hp <= archetype.health && archetype.health <= max_health, path + ".health",
                   "must be 1 to 10^15");
    flaws_.require(Speed{} <= archetype.speed && archetype.speed <= max_speed, path + ".speed",
                   "must be 0 to 1,000 m/s");
    if (archetype.respawn) check_duration(path + ".respawn", *archetype.respawn);

    flaws_.require(!archetype.colliders.empty(), path + ".body", "is missing");
    flaws_.require(archetype.colliders.size() <= max_colliders, path + ".collider",
                   "must be at most 64, the body included");
    for (const Collider& collider : archetype.colliders) {
      const bool is_body = &collider == archetype.colliders.data();
      const string part = is_body ? path + ".body" : path + ".collider." + collider.name;
      check_body(part, collider.body);
      check_offset(part, collider.body.at);
      flaws_.require(!is_body || (collider.body.at.x == Length{} && collider.body.at.z == Length{}),
                     part + ".at",
                     "can only be raised or lowered; add a collider for an offset part");
    }
    for (const SkillId skill : archetype.skills) check_known_skill(path, archetype, skill);
  }

  void check_known_skill(const string& path, const Archetype& archetype, SkillId id) {
    if (static_cast<std::size_t>(id) >= game_.skills.size()) {
      flaws_.add(path + ".skills", "names a skill that the game lacks");
      return;
    }
    for (const Strike& strike : game_[id].strikes) {
      const auto* swing = std::get_if<Swing>(&strike.delivery);
      if (swing == nullptr) continue;
      for (const string& name : swing->hitboxes) {
        const auto found = std::ranges::find(archetype.colliders, name, &Collider::name);
        flaws_.require(found != archetype.colliders.end() && found->role == Role::hitbox,
                       path + ".skills",
                       "includes \"" + game_[id].name + "\", which needs a collider named \"" +
                           name + R"(" with role = "hitbox")");
      }
    }
  }

  void check_skill(const Skill& skill) {
    const string path = "skill." + skill.name;
    check_distance(path + ".range", skill.range);
    const bool ranged = skill.aim == Aim::point || skill.aim == Aim::unit;
    flaws_.require(!ranged || skill.range != Length{}, path + ".range",
                   "is needed to aim at a point or a unit");
    flaws_.require(ranged || skill.range == Length{}, path + ".range",
                   R"(only applies with aim = "point" or "unit"; an area sets its own reach)");
    check_duration(path + ".cooldown", skill.cooldown);
    check_duration(path + ".recovery", skill.recovery);
    for (std::size_t i = 0; i < skill.strikes.size(); ++i) {
      check_strike(path + ".strike." + std::to_string(i), skill.strikes[i]);
    }
  }

  void check_strike(const string& path, const Strike& strike) {
    check_duration(path + ".windup", strike.windup);
    match(
        strike.delivery, [](Direct) {},
        [&](const Area& area) {
          flaws_.add(path + ".area", check(area));
          check_offset(path + ".area", area.at);
        },
        [&](const Swing& swing) {
          check_duration(path + ".active", swing.active);
          flaws_.require(swing.active != Duration{}, path + ".active", "must be more than 0");
          flaws_.require(!swing.hitboxes.empty(), path + ".hitboxes", "must name at least one");
        });
    for (const Effect& effect : strike.effects) {
      match(
          effect,
          [&](Damage damage) {
            flaws_.require(Health{} <= damage.amount && damage.amount <= max_health,
                           path + ".damage", "must be 0 to 10^15");
          },
          [&](Stagger stagger) { check_duration(path + ".stagger", stagger.duration); });
    }
  }

  void check_spawn_point(const string& path, const SpawnPoint& point) {
    flaws_.require(static_cast<std::size_t>(point.team) <= game_.teams.size(), path + ".team",
                   "names a team that the game lacks");
    flaws_.require_in_world(path + ".at", point.pose.at);
    check_distance(path + ".radius", point.radius);
    check_distance(path + ".spacing", point.spacing);
  }

  const Game& game_;
  Flaws flaws_;
};

}  // namespace

std::vector<Flaw> check(const Game& game) { return GameCheck(game).run(); }

}  // namespace riposte
