// What a load test is to do: how many clients there are when, and who each of them is.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "client_sim/behaviour.hpp"
#include "client_sim/network_simulator.hpp"
#include "client_sim/thresholds.hpp"
#include "crypto/token.hpp"
#include "riposte/client/connection.hpp"

namespace riposte::sim {

inline constexpr std::uint32_t max_clients = 1'000'000;
inline constexpr std::array<std::string_view, 3> transport_names{"tcp", "ws", "udp"};

/// The number of clients goes evenly from one count to the other.
struct Stage {
  Duration length{};
  std::uint32_t from = 0;
  std::uint32_t to = 0;
};

inline bool is_share(double share) { return share > 0 && share <= max_clients; }

/// Clients of one kind. What is empty is as in the plan.
struct Group {
  Behaviour behaviour = Behaviour::duel;
  double share = 1;  ///< Against the other groups'.
  std::optional<LinkFaults> link;
  std::optional<client::Transport> transport;
  std::string archetype;
};

/// What a matchmaker has issued for one join. Either part can be empty.
struct Seat {
  std::string address;
  std::string token;
};

/// One of the processes that share a run.
struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;
  std::string run_id;
  std::optional<double> start;  ///< In seconds since 1970.
};

struct Plan {
  std::string name;
  std::vector<std::string> addresses{"127.0.0.1"};
  std::vector<std::string> sources;
  client::ConnectOptions connect;
  std::optional<TokenKey> token_key;  ///< It mints each bot's token.
  std::vector<Seat> seats;

  std::vector<Stage> stages;
  std::vector<Group> groups{1};
  std::uint32_t cheaters = 0;  ///< The last so many clients, whatever their groups.
  LinkFaults link;
  bool resume = false;
  Duration storm_interval = std::chrono::seconds(5);

  std::string room;  ///< With more than one, it starts each one's name.
  std::uint32_t rooms = 1;
  std::uint32_t room_size = 0;  ///< Unless it is 0, rooms are filled one after another.
  Duration match{};             ///< Unless it is 0, each room is then left for a new one.

  std::uint64_t seed = 1;
  unsigned threads = 1;
  Shard shard;
  Thresholds thresholds;

  [[nodiscard]] Duration duration() const;
  [[nodiscard]] std::uint32_t most_clients() const;
  /// The clients that are to be playing then are those numbered below this.
  [[nodiscard]] std::uint32_t clients_at(std::chrono::nanoseconds time) const;
  /// How many of the seats it would use.
  [[nodiscard]] std::uint64_t seats_needed() const;

  // Clients are numbered from 0 across all shards, and so are a room's matches.

  [[nodiscard]] Group group_of(std::uint32_t client) const;
  [[nodiscard]] std::uint32_t room_of(std::uint32_t client) const;
  [[nodiscard]] std::uint32_t match_of(std::uint32_t client, std::chrono::nanoseconds time) const;
  [[nodiscard]] std::string address_of(std::uint32_t client, std::uint32_t round) const;
  [[nodiscard]] client::ConnectOptions connect_options_of(std::uint32_t client) const;
  [[nodiscard]] client::Join join_of(std::uint32_t client, std::uint32_t round) const;
};

/// Clients that come over the ramp, or as fast as they can, and then stay.
std::vector<Stage> ramp_and_hold(std::uint32_t clients, Duration ramp, Duration hold);

/// One for every 500 clients, on up to half of the cores.
unsigned usual_threads(std::uint32_t clients);

/// From 0 up to 1, and evenly spread over any run of numbers.
double spread(std::uint64_t number);

}  // namespace riposte::sim
