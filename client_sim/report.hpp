// What a run counted, and the forms in which it is shown.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>

#include "client_sim/latencies.hpp"

namespace riposte::sim {

using Seconds = std::chrono::duration<double>;

struct Failures {
  std::uint64_t count = 0;
  std::string first_detail;
};

/// The hits that bots saw on their own screens. The excused are no part of the total.
struct SeenHits {
  std::uint64_t confirmed = 0;
  std::uint64_t missed = 0;
  std::uint64_t target_died = 0;
  std::uint64_t target_teleported = 0;
  std::uint64_t caster_interrupted = 0;

  [[nodiscard]] std::uint64_t total() const { return confirmed + missed; }
};

struct Cheats {
  std::uint64_t sent = 0;
  std::uint64_t landed = 0;
};

struct Report {
  std::uint64_t clients = 0;
  std::uint64_t connected = 0;  ///< Those that ever joined.
  bool too_short = false;       ///< To start every client.
  Seconds elapsed{};
  Seconds client_time{};  ///< Spent in a room, summed over the clients.
  std::uint64_t resumes = 0;
  std::uint64_t bytes = 0;
  std::uint64_t updates = 0;
  std::uint64_t updates_on_lane = 0;  ///< Those that came while their lane was open.
  std::uint64_t casts = 0;
  std::uint64_t hits = 0;  ///< Each counted once, by its caster.
  std::uint64_t kills = 0;
  SeenHits seen;
  std::uint64_t honest_flagged = 0;
  std::uint64_t cheaters_flagged = 0;
  std::uint64_t cheaters_kicked = 0;
  std::map<std::string, Cheats> cheats;
  std::map<std::string, std::uint64_t> refusals;
  std::map<std::string, Failures> failures;
  /// From when a cast was due to be sent until the server's answer.
  Latencies cast_latency;
  /// How late the tester itself was in sending.
  Latencies send_delay;

  void fail(const std::string& reason, const std::string& detail);
  [[nodiscard]] std::uint64_t errors() const;
  [[nodiscard]] Cheats all_cheats() const;
  /// Whether the tester kept up well enough for its figures to mean something.
  [[nodiscard]] bool valid() const;
};

std::string progress_line(const Report& report);
std::string summary(const Report& report);
std::string to_json(const Report& report);

}  // namespace riposte::sim
