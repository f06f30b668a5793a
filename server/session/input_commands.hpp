// Turns a player's input into commands.
#pragma once

#include "replication/replicator.hpp"
#include "riposte/commands.hpp"
#include "riposte/v1/session.pb.h"

namespace riposte {

/// `measured` is what has been measured of it, with no claimed moment.
void append_commands(const v1::Input& input, EntityId entity, const Replicator& replicator,
                     Rewind measured, std::vector<Command>& commands);

}  // namespace riposte
