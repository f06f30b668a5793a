// What bots counted in some span of time. Tallies add up, over threads, seconds and shards.
#pragma once

#include <array>
#include <map>
#include <string>

#include "client_sim/latencies.hpp"

namespace riposte::sim {

using Seconds = std::chrono::duration<double>;

struct Failures {
  std::uint64_t count = 0;
  std::string first_detail;
};

enum class StrikeKind : std::uint8_t { area, ray, swing, projectile };
inline constexpr std::array<std::string_view, 4> strike_kind_names{"areas", "rays", "swings",
                                                                   "projectiles"};

/// The hits that bots saw on their own screens. The excused are no part of the total.
struct SeenHits {
  std::uint64_t confirmed = 0;
  std::uint64_t missed = 0;
  std::uint64_t target_died = 0;
  std::uint64_t target_teleported = 0;
  std::uint64_t caster_interrupted = 0;
  std::uint64_t unseen = 0;  ///< The server gave these, and their casters had not seen them.

  [[nodiscard]] std::uint64_t total() const { return confirmed + missed; }
  [[nodiscard]] std::uint64_t excused() const {
    return target_died + target_teleported + caster_interrupted;
  }
  // Each is empty if there is nothing to divide by.
  [[nodiscard]] std::optional<double> share_confirmed() const;
  [[nodiscard]] std::optional<double> share_before_excuses() const;
};

void for_each_count(const auto& visit, auto&... hits) {
  visit("confirmed", hits.confirmed...);
  visit("missed", hits.missed...);
  visit("target_died", hits.target_died...);
  visit("target_teleported", hits.target_teleported...);
  visit("caster_interrupted", hits.caster_interrupted...);
  visit("unseen", hits.unseen...);
}

struct Cheats {
  std::uint64_t sent = 0;
  std::uint64_t landed = 0;
};

struct Tally {
  std::uint64_t connected = 0;  ///< Clients that joined for the first time.
  std::uint64_t joins = 0;
  std::uint64_t resumes = 0;
  std::uint64_t moves = 0;                ///< To another room or server, or to a patched game.
  std::uint64_t client_microseconds = 0;  ///< Spent in a room, summed over the clients.
  std::uint64_t bytes = 0;
  std::uint64_t updates = 0;
  std::uint64_t updates_on_lane = 0;  ///< Those that came while their lane was open.
  std::uint64_t casts = 0;
  std::uint64_t casts_started = 0;
  std::uint64_t hits = 0;  ///< Each counted once, by its caster.
  std::uint64_t kills = 0;
  std::uint64_t match_ends = 0;  ///< Each counted by every bot that was told of it.
  std::array<SeenHits, strike_kind_names.size()> seen_by_kind;
  std::uint64_t honest_flagged = 0;
  std::uint64_t stuck = 0;  ///< Times that a bot on a map has tried to travel, and got nowhere.
  std::uint64_t cheaters_flagged = 0;
  std::uint64_t cheaters_kicked = 0;
  std::uint64_t slow_readers_dropped = 0;
  std::map<std::string, Cheats> cheats;
  std::map<std::string, std::uint64_t> refusals;
  std::map<std::string, Failures> failures;

  // These three run from when a message was due to be sent until the server's answer.
  Latencies cast_latency;
  Latencies input_latency;
  Latencies join_latency;
  Latencies move_pause;  ///< From the last update in one room to the first in the next.
  Latencies tick_time;   ///< As the server reports it.
  Latencies send_delay;  ///< How late the tester itself was.

  void fail(const std::string& reason, const std::string& detail);
  Tally& operator+=(const Tally& other);

  [[nodiscard]] std::uint64_t errors() const;
  [[nodiscard]] Cheats all_cheats() const;
  [[nodiscard]] SeenHits seen() const;
  [[nodiscard]] double client_seconds() const {
    return static_cast<double>(client_microseconds) / 1e6;
  }
  // Each is empty if there is nothing to divide by.
  [[nodiscard]] std::optional<double> bytes_per_client_second() const;
  [[nodiscard]] std::optional<double> share_confirmed() const { return seen().share_confirmed(); }
  [[nodiscard]] std::optional<double> share_on_lane() const;
};

/// Calls `visit(name, member...)` for each count and histogram, with that member of each tally.
void for_each_sum(const auto& visit, auto&... tally) {
  visit("connected", tally.connected...);
  visit("joins", tally.joins...);
  visit("resumes", tally.resumes...);
  visit("moves", tally.moves...);
  visit("client_us", tally.client_microseconds...);
  visit("bytes", tally.bytes...);
  visit("updates", tally.updates...);
  visit("updates_on_lane", tally.updates_on_lane...);
  visit("casts", tally.casts...);
  visit("casts_started", tally.casts_started...);
  visit("hits", tally.hits...);
  visit("kills", tally.kills...);
  visit("match_ends", tally.match_ends...);
  for (std::size_t kind = 0; kind < strike_kind_names.size(); ++kind) {
    const auto visit_kind = [&](const char* name, auto&... count) {
      visit((std::string(strike_kind_names.at(kind)) + "_" + name).c_str(), count...);
    };
    for_each_count(visit_kind, tally.seen_by_kind.at(kind)...);
  }
  visit("honest_flagged", tally.honest_flagged...);
  visit("stuck", tally.stuck...);
  visit("cheaters_flagged", tally.cheaters_flagged...);
  visit("cheaters_kicked", tally.cheaters_kicked...);
  visit("slow_readers_dropped", tally.slow_readers_dropped...);
  visit("cast_latency", tally.cast_latency...);
  visit("input_latency", tally.input_latency...);
  visit("join_latency", tally.join_latency...);
  visit("move_pause", tally.move_pause...);
  visit("tick_time", tally.tick_time...);
  visit("send_delay", tally.send_delay...);
}

}  // namespace riposte::sim
