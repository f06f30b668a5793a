// Puts a scenario's times, places and events into words.
#pragma once

#include <string>

#include "scenario/script.hpp"

namespace riposte::scenario {

class Wording {
 public:
  explicit Wording(const Script& script) : game_(&script.game), entities_(script.entities.all()) {}

  [[nodiscard]] std::string operator()(Tick time) const;
  [[nodiscard]] std::string operator()(EntityId entity) const;
  [[nodiscard]] std::string operator()(SkillId skill) const {
    return skill == no_skill ? "none" : (*game_)[skill].name;
  }
  [[nodiscard]] std::string operator()(StatusId status) const { return (*game_)[status].name; }
  [[nodiscard]] std::string operator()(Position at) const;
  /// Empty for one that a timeline leaves out.
  [[nodiscard]] std::string operator()(const Event& event) const;

  /// Sorted by name, so that two lists of the same things read the same.
  template <class Id>
  [[nodiscard]] std::string list(const std::vector<Id>& ids) const {
    std::vector<std::string> words;
    words.reserve(ids.size());
    for (const Id id : ids) words.push_back((*this)(id));
    return joined(std::move(words));
  }

 private:
  static std::string joined(std::vector<std::string> words);
  [[nodiscard]] std::string of_hit(const Hit& hit) const;

  const Game* game_;
  std::vector<std::string> entities_;
};

}  // namespace riposte::scenario
