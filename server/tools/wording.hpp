// Puts a game's times, places and events into words.
#pragma once

#include <functional>
#include <string>

#include "riposte/evidence.hpp"

namespace riposte {

class Wording {
 public:
  using Namer = std::function<std::string(EntityId)>;

  Wording(const Game& game, Namer name) : game_(&game), name_(std::move(name)) {}

  [[nodiscard]] std::string operator()(Tick time) const;
  [[nodiscard]] std::string operator()(EntityId entity) const { return name_(entity); }
  [[nodiscard]] std::string operator()(SkillId skill) const;
  [[nodiscard]] std::string operator()(StatusId status) const;
  [[nodiscard]] std::string operator()(Position at) const;
  [[nodiscard]] std::string operator()(const ScriptValue& value) const;
  [[nodiscard]] std::string operator()(const ScriptValues& values) const;
  /// A line for each thing that it did.
  [[nodiscard]] std::vector<std::string> operator()(const ScriptTrace& trace) const;
  /// Empty for one that a timeline leaves out.
  [[nodiscard]] std::string operator()(const Event& event) const;
  [[nodiscard]] std::string in_full(const Event& event) const;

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
  [[nodiscard]] std::string of_path(const PathPlanned& path) const;

  const Game* game_;
  Namer name_;
};

}  // namespace riposte
