#include "bench/pile.hpp"

#include <deque>

#include <benchmark/benchmark.h>

#include "bench/callers.hpp"
#include "bench/local_server.hpp"
#include "bench/player.hpp"

namespace riposte::bench {
namespace {

constexpr Load pile_load{1000};
constexpr int pile_seconds = 6;
constexpr double pile_radius = 2;

CastCounts sum_of(const std::deque<Player>& players) {
  CastCounts sum;
  for (const Player& player : players) {
    sum.casts += player.cast_counts.casts;
    sum.started += player.cast_counts.started;
    sum.dealt += player.cast_counts.dealt;
    sum.balance += player.cast_counts.balance;
  }
  return sum;
}

void play_pile(benchmark::UserCounters& figures) {
  const auto server = start_local_server(pile_radius, pile_load.tick_rate);
  Counts counts;
  std::deque<Player> players;
  while (players.size() < pile_load.clients)
    players.emplace_back(server->game_address().port, "", false, counts);
  std::size_t turn = 0;
  const auto play = [&](int seconds, bool casting) {
    return drive(pile_load, seconds * pile_load.tick_rate, [&](std::size_t client) {
      const auto tick = static_cast<int>((turn++ / pile_load.clients) + client);
      players[client].read();
      // Each shuffles round a small square, and takes the four casts in turn.
      const auto skill = static_cast<SkillId>(tick / pile_load.tick_rate % 4);
      players[client].stride(
          Angle((tick * 9000 % 36'000) + static_cast<int>(client)),
          casting && tick % pile_load.tick_rate == 0 ? std::optional(skill) : std::nullopt);
    });
  };
  while (!std::ranges::all_of(players, &Player::joined)) play(1, false);
  play(1, false);
  play(4, true);
  counts = {};
  const std::uint64_t first_tick = players.front().tick;
  figures["cores"] = play(pile_seconds, true).count() / pile_seconds;
  figures["ticks_s"] = static_cast<double>(players.front().tick - first_tick) / pile_seconds;
  figures["updates_s"] = counts.updates / pile_load.clients / pile_seconds;
  figures["kB_s"] = counts.received / pile_load.clients / pile_seconds / 1000;
  play(2, false);
  const CastCounts all = sum_of(players);
  if (all.balance != 0)
    throw std::runtime_error("a hit did not reach both its caster and its victim");
  figures["started"] = static_cast<double>(all.started) / static_cast<double>(all.casts);
  figures["hits_a_cast"] = static_cast<double>(all.dealt) / static_cast<double>(all.started);
}

void measure_pile(benchmark::State& state) {
  for ([[maybe_unused]] auto once : state) {
    try {
      play_pile(state.counters);
    } catch (const std::runtime_error& error) {
      state.SkipWithError(error.what());
    }
  }
}

}  // namespace

void register_pile() {
  benchmark::RegisterBenchmark("network/pile", measure_pile)
      ->Iterations(1)
      ->Repetitions(3)
      ->Unit(benchmark::kSecond);
}

}  // namespace riposte::bench
