#include "bench/referee.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <stdexcept>

#include "bench/backend.hpp"
#include "bench/scripts.hpp"
#include "support/files.hpp"

namespace riposte::bench {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;
using Stopwatch = std::chrono::steady_clock;

constexpr std::size_t crowd = 10'000;
/// Enough to fill a referee's history.
constexpr int first_ticks = 75;
constexpr int ticks_between_checkpoints = 300;

/// Its backlog has room for a run at full speed, so that it never saves time by leaving a gap.
journal::Options journal_in(const std::string& folder, Duration checkpoint_interval) {
  return {.folder = folder,
          .max_backlog = std::uint64_t{1} << 32U,
          .checkpoint_interval = checkpoint_interval};
}

void begin(Backend& backend, Script& script) {
  backend.ask(script.creation());
  for (int i = 0; i < first_ticks; ++i) backend.ask(script.tick(0));
}

/// Times each request from its first byte to its answer's last.
class Verdicts {
 public:
  Verdicts(Backend& backend, benchmark::State& state) : backend_(backend), state_(state) {}

  void ask(const v1::Request& request) {
    const std::string frame = frame_of(request);
    const auto start = Stopwatch::now();
    const std::string_view bytes = backend_.exchange(frame);
    state_.SetIterationTime(times_.emplace_back(Seconds(Stopwatch::now() - start).count()));
    const v1::Response response = response_in(bytes);
    for (const v1::ItemAnswer& answer : response.batch().items()) {
      if (answer.ruling().verdict() == "cannot_judge") throw std::runtime_error("no verdict");
      verdicts_ += answer.has_ruling() ? 1 : 0;
      hits_ += answer.ruling().targets_size();
    }
  }

  void report() {
    std::ranges::sort(times_);
    state_.counters["verdicts"] = {verdicts_, benchmark::Counter::kIsRate};
    state_.counters["hits_each"] = hits_ / verdicts_;
    state_.counters["p50_ms"] = 1000 * times_[times_.size() / 2];
    state_.counters["p99_ms"] = 1000 * times_[times_.size() * 99 / 100];
    state_.counters["max_ms"] = 1000 * times_.back();
  }

 private:
  Backend& backend_;
  benchmark::State& state_;
  std::vector<double> times_;
  double verdicts_ = 0;
  double hits_ = 0;
};

void ask_referee(benchmark::State& state, bool singly, bool journal) {
  const test::Folder folder;
  Backend backend(journal_in(journal ? folder / "journal" : "", 2s), scripted_game());
  Script script(Script::Mode::referee, crowd);
  begin(backend, script);
  Verdicts verdicts(backend, state);
  std::size_t asked = 0;
  for ([[maybe_unused]] auto turn : state) {
    if (singly && asked++ % (crowd / 10) == 0) backend.ask(script.tick(0));
    verdicts.ask(singly ? script.question() : script.tick(crowd / 10));
  }
  verdicts.report();
}

/// Leaves in `copy` what a crash would, just before a room's next checkpoint.
void crash(Script::Mode mode, const std::string& folder, const std::string& copy) {
  Script script(mode, crowd);
  {
    // A clean stop ends with a checkpoint.
    Backend backend(journal_in(folder, 24h), scripted_game());
    begin(backend, script);
  }
  Backend backend(journal_in(folder, 24h), scripted_game());
  if (mode == Script::Mode::referee) script = Script(mode, crowd);  // A restart empties a referee.
  for (int tick = 1; tick <= ticks_between_checkpoints; ++tick) {
    v1::Request request = script.tick(crowd / 10);
    request.mutable_batch()->set_epoch(1);
    if (tick == ticks_between_checkpoints) request.mutable_batch()->set_results_after(0);
    backend.ask(request);
  }
  std::filesystem::copy(folder, copy, std::filesystem::copy_options::recursive);
}

void restart(benchmark::State& state, Script::Mode mode) {
  for ([[maybe_unused]] auto turn : state) {
    const test::Folder folder;
    crash(mode, folder / "before", folder / "after");
    v1::Request inspect;
    inspect.set_room(Script::room);
    inspect.mutable_inspect_room()->set_limit(0);

    v1::Request refill = Script(mode, crowd).tick(0);
    refill.mutable_batch()->set_epoch(2);
    const int refills = mode == Script::Mode::referee ? 1 : 0;

    const auto start = Stopwatch::now();
    Backend backend(journal_in(folder / "after", 24h), scripted_game());
    if (refills > 0) backend.ask(refill);
    const v1::RoomInfo room = backend.ask(inspect).room();
    state.SetIterationTime(Seconds(Stopwatch::now() - start).count());
    if (room.state() != "running" || room.entities() != crowd ||
        std::cmp_not_equal(room.tick(), first_ticks + ticks_between_checkpoints + refills))
      throw std::runtime_error("the room did not come back whole");
  }
}

template <class Body, class... Arguments>
void register_run(const std::string& name, int iterations, Body body, Arguments... arguments) {
  const auto guarded = [=](benchmark::State& state) {
    try {
      body(state, arguments...);
    } catch (const std::runtime_error& failure) {
      state.SkipWithError(failure.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), guarded)
      ->UseManualTime()
      ->Iterations(iterations)
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

void register_referee() {
  for (const bool journal : {false, true}) {
    const std::string kept = journal ? "/journal" : "/memory";
    register_run("referee/10000/ticks" + kept, 300, ask_referee, false, journal);
    register_run("referee/10000/singly" + kept, 30'000, ask_referee, true, journal);
  }
  register_run("recovery/10000/referee", 1, restart, Script::Mode::referee);
  register_run("recovery/10000/game", 1, restart, Script::Mode::game);
}

}  // namespace riposte::bench
