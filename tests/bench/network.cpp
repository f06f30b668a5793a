#include "bench/network.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <deque>
#include <random>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "bench/callers.hpp"
#include "bench/floor.hpp"
#include "bench/local_server.hpp"
#include "bench/memory.hpp"
#include "common/descriptors.hpp"
#include "riposte/client/session.hpp"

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

struct Counts {
  double sent = 0;
  double received = 0;  ///< With the seals of datagrams.
  double datagrams = 0;
  double updates = 0;
  double seen = 0;
  double hits = 0;
};

/// Runs about its disc, turns about once in two seconds, and casts once a second.
class Runner {
 public:
  Runner(const Scene& scene, std::size_t number, std::uint16_t port, double radius, Counts& counts)
      : counts_(counts),
        radius_(radius),
        tick_rate_(static_cast<std::size_t>(scene.tick_rate)),
        random_(static_cast<std::uint32_t>(number) + 1),
        stream_(SOCK_STREAM, port),
        session_(
            {fmt::format("bot-{}", number), std::to_string(number / scene.room_size)},
            {.on_event =
                 [this](const Event& event) {
                   counts_.hits += std::holds_alternative<Hit>(event) ? 1 : 0;
                 },
             .on_tick =
                 [this] {
                   ++counts_.updates;
                   counts_.seen += static_cast<double>(session_.entities().size());
                 },
             .on_end = [](const client::Ending& why) { throw std::runtime_error(why.detail); }}) {
    const auto sender = [this](const Socket& socket) {
      return [this, &socket](std::string_view bytes) {
        counts_.sent += static_cast<double>(bytes.size());
        socket.send(bytes);
      };
    };
    client::Carrier carrier{sender(stream_)};
    if (scene.udp) carrier.datagram = sender(lane_.emplace(SOCK_DGRAM, port));
    session_.open(std::move(carrier));
  }

  void act() {
    if (!session_.on_lane() || acts_ % 4 == 0) session_.receive(counted(stream_.receive()));
    for (std::string_view bytes; lane_ && !(bytes = lane_->receive()).empty(); ++counts_.datagrams)
      session_.receive_datagram(counted(bytes));
    const Position at = session_.predicted().at;
    const bool outside = std::hypot(at.x.count, at.z.count) > radius_ * 1000;
    if (random_() % (2 * tick_rate_) == 0)
      heading_ = Angle(static_cast<std::int32_t>(random_() % 36'000));
    if (outside)
      heading_ = bearing(at, {}) + Angle(static_cast<std::int32_t>(random_() % 16'000) - 8000);
    client::Input input{.walk = heading_, .face = heading_};
    if (++acts_ % tick_rate_ == phase_) input.cast = {static_cast<SkillId>(random_() % 4)};
    session_.advance();
    session_.stride(input);
  }

  [[nodiscard]] bool joined() const { return session_.joined(); }

 private:
  std::string_view counted(std::string_view bytes) {
    counts_.received += static_cast<double>(bytes.size());
    return bytes;
  }

  Counts& counts_;
  double radius_;
  std::size_t tick_rate_;
  std::mt19937 random_;
  std::size_t acts_ = 0;
  std::size_t phase_ = random_() % tick_rate_;
  Angle heading_{static_cast<std::int32_t>(random_() % 36'000)};
  Socket stream_;
  std::optional<Socket> lane_;
  client::Session session_;
};

/// Gives the traffic for a floor to match.
Traffic measure_server(const Scene& scene, benchmark::UserCounters& figures) {
  const double radius =
      std::sqrt(25 * static_cast<double>(scene.room_size) / std::numbers::pi);  // 25 m² each.
  const auto journal =
      std::filesystem::temp_directory_path() / fmt::format("riposte-bench-{}", getpid());
  auto server = start_local_server(radius, scene.tick_rate, scene.journal ? journal : "");
  Counts counts;
  std::deque<Runner> runners;
  const auto act = [&](std::size_t client) { runners[client].act(); };
  while (runners.size() < scene.clients || !std::ranges::all_of(runners, &Runner::joined)) {
    for (int i = 0; i < 200 && runners.size() < scene.clients; ++i)
      runners.emplace_back(scene, runners.size(), server->game_address().port, radius, counts);
    drive({runners.size(), scene.tick_rate}, 1, act);
  }
  const Load load{scene.clients, scene.tick_rate};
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
