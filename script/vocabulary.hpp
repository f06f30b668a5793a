// The names by which a script refers to a game's things.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "riposte/game.hpp"

namespace riposte::script {

class Lexicon {
 public:
  /// `what` is the word for one of them in a message.
  Lexicon(std::string_view what, std::vector<std::string> names);

  /// Capitals matter only between names that differ in nothing else.
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;
  /// Such as `there is no skill "rned"; did you mean "rend"?`.
  [[nodiscard]] std::string complaint(std::string_view name) const;
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  std::string_view what_;
  std::vector<std::string> names_;
  std::map<std::string, std::uint32_t, std::less<>> places_;
};

struct Vocabulary {
  Vocabulary(const Game& game, std::vector<std::string> tag_names);

  Lexicon archetypes;
  Lexicon attributes;
  Lexicon damage_types;
  Lexicon resources;
  Lexicon skills;
  Lexicon statuses;
  Lexicon tags;
  Lexicon teams;
  Lexicon triggers;
  std::vector<Variable> variables;
};

/// The same words, for any list of names.
std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string_view> known);

}  // namespace riposte::script
