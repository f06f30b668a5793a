#include "script/vocabulary.hpp"

#include <fmt/format.h>

#include "config/spelling.hpp"
#include "text/text.hpp"

namespace riposte::script {
namespace {

std::vector<std::string> names_of(const auto& things) {
  std::vector<std::string> names;
  names.reserve(things.size());
  for (const auto& thing : things) names.push_back(thing.name);
  return names;
}

}  // namespace

std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string_view> known) {
  // A hint compares it with every name, and a script can ask for one on every hit.
  constexpr std::size_t longest = 64;
  constexpr std::size_t most = 500;
  const std::string problem =
      fmt::format("there is no {} {}", what, in_quotes(name.substr(0, longest)));
  return known.empty() || known.size() > most || name.size() > longest
             ? problem
             : problem + "; " + suggestion(name, known);
}

Lexicon::Lexicon(std::string_view what, std::vector<std::string> names)
    : what_(what), names_(std::move(names)) {
  for (std::uint32_t i = 0; i < names_.size(); ++i) places_.emplace(names_[i], i);
  for (std::uint32_t i = 0; i < names_.size(); ++i) places_.emplace(lower_case(names_[i]), i);
}

std::optional<std::uint32_t> Lexicon::find(std::string_view name) const {
  auto found = places_.find(name);
  if (found == places_.end()) found = places_.find(lower_case(name));
  return found != places_.end() ? std::optional(found->second) : std::nullopt;
}

std::string Lexicon::complaint(std::string_view name) const {
  return unknown_name(what_, name, std::vector<std::string_view>(names_.begin(), names_.end()));
}

Vocabulary::Vocabulary(const Game& game, std::vector<std::string> tag_names)
    : archetypes("archetype", names_of(game.archetypes)),
      attributes("attribute", names_of(game.attributes)),
      damage_types("damage type", names_of(game.damage_types)),
      resources("resource", game.resources),
      skills("skill", names_of(game.skills)),
      statuses("status", names_of(game.statuses)),
      tags("tag", std::move(tag_names)),
      teams("team", game.teams),
      triggers("trigger", names_of(game.triggers)),
      variables(game.variables) {}

}  // namespace riposte::script
