// What Agones says of this server.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace riposte::agones {

struct GameServer {
  std::string state;
  std::set<std::string> rooms;                      ///< The values of its list of that name.
  std::map<std::string, std::uint64_t> capacities;  ///< Of its counters.
  bool retired = false;  ///< By the label that a Fleet's update puts on its old servers.
};

/// From one line of the sidecar's watch. Empty if the line holds something else.
std::optional<GameServer> read_game_server(std::string_view line);

}  // namespace riposte::agones
