// Asking for paths, finding them within the tick's budget, and following them.
#pragma once

#include "systems/movement/mover.hpp"

namespace riposte {

/// How many searches have waited 0, 1, 2 and so on ticks. The last counts the rest.
using PathWaits = std::array<std::uint64_t, 8>;

/// It goes on along any path that it has until the search is done.
void ask_for_path(const Entity& entity, Purpose purpose, Position goal, const Step& step);
/// Those that have waited longest come first.
void find_paths(PathWaits& waits, const Step& step);
/// One tick's worth. Gives how far one that flies should climb.
Length follow_journey(const Entity& entity, Mover& mover, const Step& step);

/// Whether a straight line takes it to the other, on foot or by air.
bool can_go_straight(const Entity& entity, const Entity& other, const Step& step);

}  // namespace riposte
