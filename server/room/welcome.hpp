// What a player is told of the game.
#pragma once

#include "riposte/game.hpp"
#include "riposte/v1/game.pb.h"

namespace riposte {

void describe_game(const Game& game, v1::Game& out);

}  // namespace riposte
