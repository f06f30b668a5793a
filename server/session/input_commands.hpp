// Turns a player's input into commands.
#pragma once

#include "replication/interest.hpp"
#include "riposte/commands.hpp"
#include "riposte/v1/session.pb.h"

namespace riposte {

/// What a player sees now.
struct PlayerView {
  const TickSnapshot& snapshot;
  const Interest& interest;
};

/// `measured` is what has been measured of it, with no claimed moment.
void append_commands(const v1::Input& input, EntityId entity, PlayerView view, Rewind measured,
                     std::vector<Command>& commands);

}  // namespace riposte
