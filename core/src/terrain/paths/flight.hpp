// Paths for one that flies: straight, or over what is in the way, or else as a walker would go.
#pragma once

#include "terrain/paths/path_search.hpp"

namespace riposte {

[[nodiscard]] bool can_fly_straight(Navigator& navigator, Position from, Position to);
FoundPath find_flight(Navigator& navigator, Position from, Position to, std::int64_t most_work);

}  // namespace riposte
