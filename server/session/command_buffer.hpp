// The commands of the coming step, and where each came from.
#pragma once

#include <vector>

#include "riposte/commands.hpp"

namespace riposte {

class Session;

struct CommandBuffer {
  struct Origin {
    Session* session = nullptr;  ///< Null unless a player is to hear of a refusal.
    std::uint64_t input = 0;
  };

  /// Gives its index.
  std::size_t add(Command command, Origin origin) {
    commands.push_back(std::move(command));
    origins.push_back(origin);
    return commands.size() - 1;
  }

  std::vector<Command> commands;
  std::vector<Origin> origins;
};

}  // namespace riposte
