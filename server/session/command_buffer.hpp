// The commands of the coming step, and where each came from.
#pragma once

#include <vector>

#include "base/working_set.hpp"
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
  /// Where that many would go.
  void list_memory(WorkingSet& set, std::size_t count) const {
    set.add(commands.data(), std::min(commands.capacity(), count));
    set.add(origins.data(), std::min(origins.capacity(), count));
  }

  std::vector<Command> commands;
  std::vector<Origin> origins;
};

}  // namespace riposte
