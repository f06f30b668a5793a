// Where a game wants a bot to go. A script or a backend says so in a property of the bot's entity.
#pragma once

#include <optional>

#include "riposte/client/session.hpp"

namespace riposte::sim {

/// From the property `objective`, which is "X Z" or "X Y Z" in metres. Any other text is none.
std::optional<Position> objective_of(const client::Session& session);

}  // namespace riposte::sim
