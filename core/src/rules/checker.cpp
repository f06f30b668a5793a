#include "rules/checker.hpp"

#include "riposte/script.hpp"
#include "riposte/world.hpp"

namespace riposte {

using std::string;

void Checker::within(const string& path, double value, Range range) {
  require(range.low <= value && value <= range.high, path, string("must be ") + range.words);
}

void Checker::formula_with_target(const string& path, const Formula& formula, Range range) {
  const auto fits = [&](double value) { return range.low <= value && value <= range.high; };
  // Ratios can make up for a base that is too low.
  if (!formula.ratios.empty()) range.low = -range.high;
  require(std::ranges::all_of(formula.base, fits), path, string("must be ") + range.words);
  for (const Ratio& ratio : formula.ratios) {
    known(path, ratio.attribute, game.attributes);
    predicate(path, ratio.expression);
    require(std::ranges::all_of(ratio.per_point,
                                [](double value) { return std::abs(value) <= max_health.count; }),
            path, "must have ratios within 10^15 of 0");
  }
}

void Checker::formula(const string& path, const Formula& formula, Range range) {
  formula_with_target(path, formula, range);
  require(std::ranges::none_of(formula.ratios, &Ratio::of_target), path,
          "cannot use a target's attributes; only effects and statuses can");
}

void Checker::needed(const string& path, const Formula& formula, Range range) {
  this->formula(path, formula, range);
  require(!is_zero(formula), path, "must be more than 0");
}

void Checker::offset(const string& path, Position at) {
  const auto fits = [](Length value) { return -max_reach <= value && value <= max_reach; };
  require(fits(at.x) && fits(at.y) && fits(at.z), path + ".at", "must be within 10 km");
}

void Checker::needs_gravity(const string& path, bool used) {
  require(!used || game.gravity > Speed{}, path, "needs game.gravity or game.map");
}

void Checker::settable(const string& path, AttributeId attribute) {
  known(path, attribute, game.attributes);
  require(attribute != AttributeId::health && attribute != AttributeId::missing_health, path,
          "cannot change health or missing_health; use max_health, damage or heal");
}

void Checker::predicate(const string& path, Predicate expression) {
  require(!expression || (game.scripts && index_of(*expression) < game.scripts->expressions.size()),
          path, "names an expression that the game's scripts lack");
}

namespace {

void check_settings(Checker& checker) {
  const Game& game = checker.game;
  const string known_rules = "a rules version from 1 to " + std::to_string(rules_version);
  checker.within("game.rules", game.rules.value_or(1), {1, rules_version, known_rules.c_str()});
  checker.within("game.tick_rate", game.tick_rate, {1, max_tick_rate, "1 to 128"});
  checker.within("game.history", static_cast<double>(game.history.count()), {0, 2000, "0 to 2 s"});
  checker.within("game.queue_window", static_cast<double>(game.queue_window.count()),
                 {0, 2000, "0 to 2 s"});
  checker.within("game.max_rewind", static_cast<double>(game.max_rewind.count()),
                 Checker::a_rewind);
  checker.within("game.interpolation_delay", static_cast<double>(game.interpolation_delay.count()),
                 Checker::a_rewind);
  checker.within("game.global_cooldown", game.global_cooldown);
  checker.within("game.assist_window", game.assist_window);
  checker.within("game.linger", game.linger);
  checker.within("game.max_depth", game.max_depth, {0, 16, "0 to 16"});
  constexpr Checker::Range a_limit{1, 1e9, "1 to 1,000,000,000"};
  checker.within("game.max_hits", game.max_hits, a_limit);
  checker.within("game.max_contacts", game.max_contacts, a_limit);
  checker.within("game.max_path_work", game.max_path_work, {1000, 1e9, "1,000 to 1,000,000,000"});
  checker.within("game.max_spawned", game.max_spawned, {0, max_entities, "0 to 1,000,000"});
  checker.within("game.max_script_steps", game.max_script_steps, {1000, 1e6, "1,000 to 1,000,000"});
  checker.within("game.max_script_work", game.max_script_work,
                 {1000, 1e9, "1,000 to 1,000,000,000"});
  checker.within("game.gravity", game.gravity.count, {0, max_speed.count, "0 to 1,000 m/s²"});
  checker.require(!game.map || game.gravity > Speed{}, "game.gravity",
                  "must be more than 0 in a game with a map");
  checker.within("game.view_range", game.view_range.count, Checker::a_distance);
  checker.within("game.view_hysteresis", game.view_hysteresis.count, Checker::a_length);

  checker.require(game.attributes.size() >= built_in_attributes().size(), "attribute",
                  "must start with the built-in ones");
  for (const Attribute& attribute : game.attributes) {
    checker.within("attribute." + attribute.name, attribute.usual, Checker::a_number);
  }
  for (const DamageType& type : game.damage_types) {
    const string path = "damage_type." + type.name;
    if (type.resistance) checker.known(path + ".resistance", *type.resistance, game.attributes);
    if (type.penetration) checker.known(path + ".penetration", *type.penetration, game.attributes);
    checker.within(path + ".constant", type.constant, {1e-6, max_number, "more than 0"});
    checker.within(path + ".least", type.least, Checker::a_share);
  }
}

void check_conduct(Checker& checker) {
  const Conduct& conduct = checker.game.conduct;
  checker.within("conduct.half_life", static_cast<double>(conduct.half_life.count()),
                 {1, max_duration.count(), "1 ms to 365 days"});
  checker.within("conduct.move_burst", static_cast<double>(conduct.move_burst.count()),
                 {0, 5000, "0 to 5 s"});
  checker.within("conduct.hit_window", static_cast<double>(conduct.hit_window.count()),
                 Checker::a_rewind);
  checker.within("conduct.hit_tolerance", conduct.hit_tolerance.count, Checker::a_length);
  for (std::size_t i = 0; i < offence_count; ++i) {
    checker.within("conduct.weights." + string(name_of(static_cast<Offence>(i))),
                   conduct.weights[i], Checker::a_factor);
  }
  for (std::size_t i = 0; i < conduct.thresholds.size(); ++i) {
    checker.within("conduct." + string(name_of(static_cast<Alarm>(i))),
                   conduct.thresholds[i].value_or(1), {1e-6, max_number, "more than 0"});
  }
}

}  // namespace

std::vector<Flaw> check(const Game& game) {
  Checker checker(game);
  check_settings(checker);
  check_conduct(checker);
  check_archetypes(checker);
  check_skills(checker);
  check_statuses(checker);
  check_map(checker);
  return checker.take();
}

}  // namespace riposte
