// Finds one of a game's things by its name.
#pragma once

#include <fmt/format.h>

#include <tl/expected.hpp>
#include <vector>

#include "config/spelling.hpp"
#include "riposte/game.hpp"
#include "text/text.hpp"

namespace riposte {

template <class Thing>
std::string_view name_of_thing(const Thing& thing) {
  if constexpr (requires { thing.name; }) {
    return thing.name;
  } else {
    return thing;
  }
}

/// Gives its place in the list, or an error such as `unknown team "rde"; did you mean "red"?`.
template <class Things, class Allowed>
tl::expected<std::uint32_t, std::string> look_up(std::string_view what, std::string_view name,
                                                 const Things& things, const Allowed& allowed) {
  for (std::uint32_t index = 0; const auto& thing : things) {
    if (name_of_thing(thing) == name && allowed(thing)) return index;
    ++index;
  }
  std::vector<std::string_view> known;
  for (const auto& thing : things) {
    if (allowed(thing)) known.push_back(name_of_thing(thing));
  }
  return tl::unexpected(
      fmt::format("unknown {} {}; {}", what, in_quotes(name), suggestion(name, known)));
}

template <class Things>
tl::expected<std::uint32_t, std::string> look_up(std::string_view what, std::string_view name,
                                                 const Things& things) {
  return look_up(what, name, things, [](const auto&) { return true; });
}

/// One that an entity can be given as it spawns.
inline tl::expected<AttributeId, std::string> look_up_attribute(std::string_view name,
                                                                const Game& game) {
  const auto follows_health = [&](std::string_view known) {
    return known == name_of_thing(game.attributes[static_cast<std::size_t>(AttributeId::health)]) ||
           known == name_of_thing(
                        game.attributes[static_cast<std::size_t>(AttributeId::missing_health)]);
  };
  if (follows_health(name))
    return tl::unexpected(in_quotes(name) + R"( cannot be given at a spawn; give "max_health")");
  return look_up("attribute", name, game.attributes,
                 [&](const auto& known) { return !follows_health(name_of_thing(known)); })
      .map([](std::uint32_t index) { return AttributeId{index}; });
}

}  // namespace riposte
