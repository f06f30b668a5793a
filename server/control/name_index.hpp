// Finds a name in one of a game's lists, in a time that does not grow with the list.
#pragma once

#include <optional>
#include <unordered_map>

#include "game_file/lookup.hpp"

namespace riposte {

class NameIndex {
 public:
  /// Each list is indexed when it is first searched. It must outlive this object, and not change.
  template <class Things>
  std::optional<std::uint32_t> find(std::string_view name, const Things& things) {
    const auto [known, is_new] = lists_.try_emplace(things.data());
    Places& places = known->second;
    for (std::uint32_t place = 0; is_new && place < things.size(); ++place)
      places.emplace(name_of_thing(things[place]), place);
    const auto found = places.find(name);
    return found == places.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  using Places = std::unordered_map<std::string_view, std::uint32_t>;

  std::unordered_map<const void*, Places> lists_;
};

}  // namespace riposte
