#include "bench/network.hpp"

#include <unistd.h>

#include <deque>
#include <random>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "bench/callers.hpp"
#include "bench/floor.hpp"
#include "bench/local_server.hpp"
#include "bench/memory.hpp"
#include "bench/player.hpp"
#include "geometry/plane.hpp"
#include "transport/descriptors.hpp"

namespace riposte::bench {
namespace {

constexpr int measured_seconds = 4;

struct Scene {
  std::string name;
  std::size_t clients = 1000;
  std::size_t room_size = 1000;
  int tick_rate = 30;
  bool udp = false;
  bool journal = false;
};

/// Runs about its disc, turns about once in two seconds, and casts once a second.
class Runner {
 public:
  Runner(const Scene& scene, std::size_t number, std::uint16_t port, double radius, Counts& counts)
      : player_(port, std::to_string(number / scene.room_size), scene.udp, counts),
        radius_(radius * 1000),
        tick_rate_(static_cast<std::size_t>(scene.tick_rate)),
        random_(static_cast<std::uint32_t>(number) + 1) {}

  void act() {
    player_.read();
    if (!joined()) return;
    const Position at = shifted(player_.spawned_at, walked_);
    if (random_() % (2 * tick_rate_) == 0) heading_ = any_yaw();
    if (length(offset({}, at)) > radius_)
      heading_ = bearing(at, {}) + Angle(static_cast<std::int32_t>(random_() % 16'000) - 8000);
    walked_ = walked_ + rotation(heading_).forward() * (6000 / static_cast<double>(tick_rate_));
    const bool casts = ++acts_ % tick_rate_ == phase_;
    player_.stride(heading_,
                   casts ? std::optional(static_cast<SkillId>(random_() % 4)) : std::nullopt);
  }

  [[nodiscard]] bool joined() const { return player_.joined(); }

 private:
  Angle any_yaw() { return Angle(static_cast<std::int32_t>(random_() % 36'000)); }

  Player player_;
  double radius_;
  std::size_t tick_rate_;
  std::mt19937 random_;
  std::size_t acts_ = 0;
  std::size_t phase_ = random_() % tick_rate_;
  Angle heading_ = any_yaw();
  Vec walked_;
};

/// Gives the traffic for a floor to match.
Traffic measure_server(const Scene& scene, benchmark::UserCounters& figures) {
  const double radius =
      std::sqrt(25 * static_cast<double>(scene.room_size) / std::numbers::pi);  // 25 m² each.
  const auto journal =
      std::filesystem::temp_directory_path() / fmt::format("riposte-bench-{}", getpid());
  auto server = start_local_server(radius, scene.tick_rate, scene.journal ? journal : "");
  Counts counts;
  const Load load{scene.clients, scene.tick_rate};
  std::deque<Runner> runners;
  const auto act = [&](std::size_t client) { runners[client].act(); };
  while (runners.size() < scene.clients || !std::ranges::all_of(runners, &Runner::joined)) {
    for (int i = 0; i < 200 && runners.size() < scene.clients; ++i)
      runners.emplace_back(scene, runners.size(), server->game_address().port, radius, counts);
    std::ranges::for_each(runners, &Runner::act);
    std::this_thread::sleep_for(load.period());
  }
  drive(load, 3 * scene.tick_rate, act);
  counts = {};
  const std::chrono::duration<double> cpu = drive(load, measured_seconds * scene.tick_rate, act);

  const double turns = load.turns_in(measured_seconds);
  if (counts.updates < 0.97 * turns || (scene.udp && counts.datagrams < 0.97 * turns))
    throw std::runtime_error("the server did not keep its tick, or left its lanes");
  constexpr double seal_bytes = 56;  // With half a block of padding.
  figures["server_us"] = cpu.count() * 1e6 / turns;
  figures["kB_s"] =
      (counts.received - (seal_bytes * counts.datagrams)) / counts.updates * scene.tick_rate / 1000;
  figures["seen"] = counts.seen / counts.updates;
  figures["hits_s"] = counts.hits / counts.updates * scene.tick_rate;
  const std::size_t with_server = heap_bytes();
  server.reset();
  figures["KiB_each"] =
      static_cast<double>(with_server - heap_bytes()) / 1024 / static_cast<double>(scene.clients);
  std::filesystem::remove_all(journal);
  return {load, scene.udp, static_cast<std::size_t>(counts.sent / turns),
          static_cast<std::size_t>(counts.received / turns)};
}

void measure_scene(benchmark::State& state, const Scene& scene) {
  for ([[maybe_unused]] auto once : state) {
    try {
      const Traffic traffic = measure_server(scene, state.counters);
      const double floor = measure_floor(traffic, measured_seconds).count() * 1e6 /
                           traffic.load.turns_in(measured_seconds);
      state.counters["floor_us"] = floor;
      state.counters["ratio"] = state.counters["server_us"] / floor;
    } catch (const std::runtime_error& error) {
      state.SkipWithError(error.what());
    }
  }
}

}  // namespace

void register_network() {
  raise_descriptor_limit();
  for (const Scene& scene :
       {Scene{"tcp"}, Scene{.name = "udp", .udp = true}, Scene{.name = "journal", .journal = true},
        Scene{.name = "100_rooms", .room_size = 10},
        // At 30 Hz, the sockets of this one and of its clients would alone fill three cores.
        Scene{.name = "500_rooms", .clients = 5000, .room_size = 10, .tick_rate = 5}}) {
    benchmark::RegisterBenchmark(("network/" + scene.name).c_str(), measure_scene, scene)
        ->Iterations(1)
        ->Repetitions(3)
        ->Unit(benchmark::kSecond);
  }
}

}  // namespace riposte::bench
