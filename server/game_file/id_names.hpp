// A game's names for its ids. An id that it lacks has an empty name, since a client can send any.
#pragma once

#include <string>
#include <vector>

#include "riposte/game.hpp"

namespace riposte {

template <class Thing>
std::string name_at(const std::vector<Thing>& things, std::size_t index) {
  if (index >= things.size()) return "";
  if constexpr (std::is_same_v<Thing, std::string>) {
    return things[index];
  } else {
    return things[index].name;
  }
}

inline std::string name_in(const Game& game, SkillId id) {
  return name_at(game.skills, static_cast<std::size_t>(id));
}
inline std::string name_in(const Game& game, StatusId id) {
  return name_at(game.statuses, static_cast<std::size_t>(id));
}
inline std::string name_in(const Game& game, ArchetypeId id) {
  return name_at(game.archetypes, static_cast<std::size_t>(id));
}
inline std::string name_in(const Game& game, TeamId id) {
  return name_at(game.teams, static_cast<std::size_t>(id) - 1);
}

inline double in_metres(Length length) { return length.count / 1000.0; }
inline double in_degrees(Angle angle) { return angle.count / 100.0; }
inline double in_ticks(Moment moment) {
  return static_cast<double>(moment.tick.count) + (moment.fraction / double{parts_of_tick});
}

}  // namespace riposte
