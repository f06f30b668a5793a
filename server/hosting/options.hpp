// How a server is set up.
#pragma once

#include <algorithm>
#include <thread>

#include "journal/journal.hpp"
#include "net/credentials.hpp"
#include "ops/limits.hpp"
#include "ops/process.hpp"
#include "transport/address.hpp"

namespace riposte {

inline constexpr std::uint16_t default_admin_port = 7779;

struct AgonesOptions {
  bool on = false;
  std::uint16_t port = 9358;
  /// For how long an allocated room, and then the server, can stand empty.
  Duration linger = std::chrono::minutes(1);
};

struct ServerOptions {
  std::optional<std::string> game_file;  ///< The built-in game if empty.
  bool watch = false;
  Address game{"127.0.0.1", default_game_port};
  std::uint16_t web_port = default_web_port;
  std::string web_address;  ///< At which the arena's page reaches that port, if something maps it.
  bool no_udp = false;
  Address admin{"127.0.0.1", default_admin_port};
  CredentialFiles credentials;
  bool insecure = false;
  /// With only one, a slow room would hold up the rest.
  unsigned threads = std::max(std::thread::hardware_concurrency(), 2U);
  double max_load = 0.7;  ///< 0 for no limit.
  Duration hang_timeout = std::chrono::seconds(10);
  Duration drain = std::chrono::seconds(5);
  AgonesOptions agones;
  std::optional<std::uint64_t> seed;
  Limits limits;
  journal::Options journal;  ///< There is none if its folder is empty.
  bool keep_results = false;
  std::uint64_t room_memory = metrics::usable_memory() / 2;
  /// The bytes that each room holds in memory.
  std::uint64_t results_memory = std::uint64_t{2} << 20U;
};

}  // namespace riposte
