// The checks that several parts of a game share. Flaws are named as the game file names them.
#pragma once

#include <span>
#include <string>

#include "base/flaws.hpp"
#include "rules/numbers.hpp"

namespace riposte {

class Checker : public Flaws {
 public:
  /// The values that a number can take, in its unit's smallest steps.
  struct Range {
    double low;
    double high;
    const char* words;
  };
  static constexpr Range a_length{0, max_reach.count, "0 to 10 km"};
  static constexpr Range a_distance{0, max_size.count, "0 to 1,000 km"};
  static constexpr Range a_time{0, max_duration.count(), "0 to 365 days"};
  static constexpr Range a_rewind{0, 1000, "0 to 1 s"};
  static constexpr Range an_amount{0, max_health.count, "0 to 10^15"};
  static constexpr Range a_count{0, max_count, "0 to 10,000"};
  static constexpr Range at_least_one{1, max_count, "1 to 10,000"};
  static constexpr Range a_share{0, 1, "0 to 1, such as 0.25 for 25%"};
  static constexpr Range a_factor{0, max_number, "0 to 10^12"};
  static constexpr Range a_number{-max_number, max_number, "within 10^12 of 0"};
  static constexpr Range an_arc{0, full_turn.count, "0 to 360 degrees"};

  explicit Checker(const Game& checked) : game(checked) {}

  void within(const std::string& path, double value, Range range);
  void within(const std::string& path, Duration time) {
    within(path, static_cast<double>(time.count()), a_time);
  }
  /// One that has no target to take ratios from.
  void formula(const std::string& path, const Formula& formula, Range range);
  void formula_with_target(const std::string& path, const Formula& formula, Range range);
  /// Also that it is not plainly 0.
  void needed(const std::string& path, const Formula& formula, Range range);
  void offset(const std::string& path, Position at);
  void needs_gravity(const std::string& path, bool used);
  void settable(const std::string& path, AttributeId attribute);
  void predicate(const std::string& path, Predicate expression);

  template <class Id, class List>
  bool known(const std::string& path, Id id, const List& list) {
    require(index_of(id) < list.size(), path, "names something that the game lacks");
    return index_of(id) < list.size();
  }

  const Game& game;
};

void check_skills(Checker& checker);
void check_statuses(Checker& checker);
void check_effects(const std::string& path, std::span<const Effect> effects, Checker& checker);
void check_archetypes(Checker& checker);
void check_collider(const std::string& path, const Collider& collider, Checker& checker);
void check_map(Checker& checker);

}  // namespace riposte
