// Reads the game out of a welcome.
#pragma once

#include "riposte/client/game_info.hpp"
#include "riposte/v1/game.pb.h"

namespace riposte::client {

GameInfo decode_game(const v1::Game& game);

}  // namespace riposte::client
