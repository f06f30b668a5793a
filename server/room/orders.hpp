// Turns a player's input into commands.
#pragma once

#include "riposte/commands.hpp"
#include "riposte/v1/session.pb.h"
#include "room/viewer.hpp"

namespace riposte {

/// `link` is what has been measured of it, with no claimed moment.
void append_commands(const v1::Input& input, EntityId entity, const Viewer& viewer, Rewind link,
                     std::vector<Command>& commands);

}  // namespace riposte
