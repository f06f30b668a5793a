// Finds one of a game's things by its name.
#pragma once

#include <fmt/format.h>

#include <functional>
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

/// Gives a text such as `did you mean "red"?`. That reads every name, so it is left until it is
/// wanted, and is never worked out in a tick. It borrows the list that was searched.
using Hint = std::function<std::string()>;

struct UnknownName {
  std::string text;  ///< Such as `unknown team "rde"`.
  Hint hint;         ///< Can be empty.

  [[nodiscard]] std::string with_hint() const { return hint ? text + "; " + hint() : text; }
};

inline constexpr auto any_thing = [](const auto& /*thing*/) { return true; };

template <class Things, class Allowed>
UnknownName unknown_name(std::string_view what, std::string_view name, const Things& things,
                         const Allowed& allowed) {
  constexpr std::size_t longest_name = 128;
  return {fmt::format("unknown {} {}", what, in_quotes(name)),
          [word = std::string(name.substr(0, longest_name)), &things, allowed] {
            std::vector<std::string_view> known;
            for (const auto& thing : things) {
              if (allowed(thing)) known.push_back(name_of_thing(thing));
            }
            return suggestion(word, known);
          }};
}

/// Gives its place in the list.
template <class Things, class Allowed = decltype(any_thing)>
tl::expected<std::uint32_t, UnknownName> look_up(std::string_view what, std::string_view name,
                                                 const Things& things,
                                                 const Allowed& allowed = {}) {
  for (std::uint32_t index = 0; const auto& thing : things) {
    if (name_of_thing(thing) == name && allowed(thing)) return index;
    ++index;
  }
  return tl::unexpected(unknown_name(what, name, things, allowed));
}

/// One that an entity can be given as it spawns.
inline tl::expected<AttributeId, UnknownName> look_up_attribute(std::string_view name,
                                                                const Game& game) {
  const auto follows_health = [&game](std::string_view known) {
    return known == name_of_thing(game.attributes[static_cast<std::size_t>(AttributeId::health)]) ||
           known == name_of_thing(
                        game.attributes[static_cast<std::size_t>(AttributeId::missing_health)]);
  };
  if (follows_health(name))
    return tl::unexpected(
        UnknownName{in_quotes(name) + R"( cannot be given at a spawn; give "max_health")"});
  return look_up("attribute", name, game.attributes,
                 [follows_health](const Attribute& known) { return !follows_health(known.name); })
      .map([](std::uint32_t index) { return AttributeId{index}; });
}

/// How far from 0 a game file can set it.
inline double limit_of(AttributeId attribute) {
  if (attribute == AttributeId::health || attribute == AttributeId::max_health) return 1e15;
  return attribute == AttributeId::speed ? 1e3 : 1e12;
}

}  // namespace riposte
