// Runs many bots against a server, each on its own fixed schedule.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "client_sim/bad_link.hpp"
#include "client_sim/report.hpp"
#include "common/token.hpp"
#include "riposte/client/connection.hpp"

namespace riposte::sim {

struct Plan {
  std::string address = "127.0.0.1";
  std::uint32_t clients = 10;
  std::uint32_t cheaters = 0;  ///< Of those clients.
  std::uint32_t rooms = 1;
  std::chrono::milliseconds duration = std::chrono::seconds(20);
  std::uint64_t seed = 1;
  LinkFaults faults;
  std::string room;  ///< With more than one, it starts each one's name.
  client::ConnectOptions connect;
  std::optional<TokenKey> token_key;  ///< It mints each bot's token.
  std::vector<std::string> tokens;    ///< Or else there is one for each bot here.
  bool resume = false;
};

struct Watcher {
  std::function<void(const Report&)> each_second;
  std::function<void(const std::string& line)> show_hit;  ///< Can be empty.
  std::function<bool()> interrupted;
};

void run_swarm(const Plan& plan, const Watcher& watcher, Report& report);

}  // namespace riposte::sim
