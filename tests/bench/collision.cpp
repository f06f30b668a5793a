#include "bench/collision.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

namespace riposte::bench {
namespace {

/// More than any peer's lookahead or time between rebuilds, so each is timed in its steady state.
constexpr int checked_ticks = 40;

std::uint64_t sum_of(std::span<const PairKey> keys) {
  std::uint64_t sum = 0;
  for (const PairKey key : keys) sum += scramble(key);
  return sum;
}

std::vector<Digest> digest_ticks(CollisionRun& run) {
  std::vector<Digest> digests(checked_ticks);
  for (Digest& digest : digests) digest = run.digest_tick();
  return digests;
}

std::unique_ptr<Engine> make_riposte(const Workload& workload) {
  return make_grid(workload, simd_kernels());
}

struct Case {
  Layout layout;
  std::size_t bodies;
  MakeEngine make;
  std::shared_ptr<CollisionRun> run;  ///< Kept from one repetition to the next.

  void operator()(benchmark::State& state) {
    if (!run) {
      CollisionRun reference(layout, bodies, make_riposte);
      run = std::make_shared<CollisionRun>(layout, bodies, make);
      if (digest_ticks(*run) != digest_ticks(reference)) {
        run.reset();
        state.SkipWithError("its hits, pairs, enters or exits differ from riposte's");
        return;
      }
    }
    std::size_t hits = 0;
    for ([[maybe_unused]] auto iteration : state) {
      run->tick([&](std::size_t, const SimdBuffer<std::uint32_t>& found) { hits += found.size(); });
    }
    state.counters["hits"] = {static_cast<double>(hits), benchmark::Counter::kAvgIterations};
    state.counters["pairs"] = static_cast<double>(run->pair_count());
  }
};

using Engines = std::vector<std::pair<std::string, MakeEngine>>;

void add_jolt([[maybe_unused]] Engines& engines, [[maybe_unused]] Layout layout,
              [[maybe_unused]] bool sweep) {
#ifdef RIPOSTE_WITH_JOLT
  const auto with = [](int lookahead, int rebuild_every) {
    return [=](const Workload& workload) { return make_jolt(workload, lookahead, rebuild_every); };
  };
  engines.emplace_back("jolt", layout == Layout::field ? with(16, 16) : with(10, 6));
  if (!sweep) return;
  for (const int lookahead : {6, 10, 16, 24, 36}) {
    for (const int rebuild : {4, 8, 16, 32}) {
      engines.emplace_back(fmt::format("jolt:{}:{}", lookahead, rebuild), with(lookahead, rebuild));
    }
  }
#endif
}

void add_chipmunk([[maybe_unused]] Engines& engines, [[maybe_unused]] Layout layout,
                  [[maybe_unused]] bool sweep) {
#ifdef RIPOSTE_WITH_CHIPMUNK
  const auto with = [](int cell, int buckets) {
    return [=](const Workload& workload) { return make_chipmunk(workload, cell, buckets); };
  };
  engines.emplace_back("chipmunk", layout == Layout::field ? with(8000, 2) : with(3000, 4));
  if (!sweep) return;
  for (const int cell : {2000, 3000, 4000, 6000, 8000, 12'000}) {
    for (const int buckets : {1, 2, 4, 10}) {
      engines.emplace_back(fmt::format("chipmunk:{}:{}", cell, buckets), with(cell, buckets));
    }
  }
#endif
}

Engines engines_for(Layout layout, std::size_t bodies, bool sweep) {
  Engines engines;
  engines.emplace_back("riposte", make_riposte);
  engines.emplace_back(
      "scalar", [](const Workload& workload) { return make_grid(workload, scalar_kernels()); });
  add_jolt(engines, layout, sweep);
  add_chipmunk(engines, layout, sweep);
  if (bodies <= 10'000) engines.emplace_back("naive", make_naive);
  return engines;
}

}  // namespace

Digest CollisionRun::digest_tick() {
  Digest digest;
  tick([&](std::size_t cast, const SimdBuffer<std::uint32_t>& hits) {
    for (const std::uint32_t id : hits) digest.hits += scramble((cast << 32U) + id + 1);
  });
  digest.pairs = sum_of(pairs_);
  digest.enters = sum_of(tracker_.enters());
  digest.exits = sum_of(tracker_.exits());
  return digest;
}

void register_collision(bool sweep) {
  for (const Layout layout : {Layout::field, Layout::siege, Layout::towns}) {
    for (const std::size_t bodies : {1'000U, 10'000U, 100'000U}) {
      if (layout == Layout::towns && bodies != 100'000) continue;
      for (auto& [engine, make] : engines_for(layout, bodies, sweep)) {
        const std::string name = fmt::format("collision/{}/{}/{}", name_of(layout), bodies, engine);
        benchmark::RegisterBenchmark(name.c_str(), [run = std::make_shared<Case>(
                                                        Case{layout, bodies, std::move(make)})](
                                                       benchmark::State& state) {
          (*run)(state);
        })->Unit(benchmark::kMillisecond);
      }
    }
  }
}

}  // namespace riposte::bench
