// What a game needs of its clients beyond release 1, as a hello names it.
#pragma once

#include <string>
#include <vector>

#include "riposte/game.hpp"

namespace riposte {

struct ClientFeature {
  std::string_view name;
  std::string_view meaning;  ///< For the farewell to a client that lacks it.
};

std::vector<ClientFeature> features_needed(const Game& game);

}  // namespace riposte
