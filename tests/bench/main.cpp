// riposte-bench: Google Benchmark's own command line, then each time as a ratio to Riposte's.
#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <string_view>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "bench/collision.hpp"
#include "bench/handlers.hpp"
#include "bench/network.hpp"
#include "bench/paths.hpp"
#include "bench/pile.hpp"
#include "bench/referee.hpp"
#include "bench/step.hpp"
#include "bench/targets.hpp"
#include "bench/walls.hpp"

namespace {

/// Passes everything on to the usual display, and keeps the times.
class Recorder final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override { return display_->ReportContext(context); }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      failed_ |= run.error_occurred;
      // With repetitions, the median comes last.
      if (!run.error_occurred &&
          (run.run_type == Run::RT_Iteration || run.aggregate_name == "median")) {
        auto& figures = figures_[run.run_name.function_name];
        figures["time"] = run.GetAdjustedCPUTime();
        for (const auto& [name, counter] : run.counters) figures[name] = counter;
      }
    }
    display_->ReportRuns(runs);
  }

  void Finalize() override { display_->Finalize(); }

  /// Returns whether every target that was measured holds.
  [[nodiscard]] bool print_ratios() const {
    fmt::print(stderr, "\n{:<44}{:>10}{:>10}\n", "thread CPU time", "ms", "ratio");
    for (const auto& [name, figures] : figures_) {
      const auto own = figures_.find(name.substr(0, name.rfind('/')) + "/riposte");
      if (own == figures_.end()) continue;
      fmt::print(stderr, "{:<44}{:>10.3f}{:>10.1f}\n", name, figures.at("time"),
                 figures.at("time") / own->second.at("time"));
    }
    return riposte::bench::print_targets(figures_);
  }

  [[nodiscard]] bool failed() const { return failed_; }

 private:
  benchmark::BenchmarkReporter* display_ = benchmark::CreateDefaultDisplayReporter();
  riposte::bench::Figures figures_;
  bool failed_ = false;
};

void print_help() {
  fmt::print(
      "riposte-bench [--check] [--sweep] [--map=FILE] [benchmark options]\n"
      "  --check  exit with 1 if a measured target is missed\n"
      "  --sweep  also run each peer under other settings\n"
      "  --map    search for paths on that map, and not on one that it makes\n\n");
  benchmark::PrintDefaultHelp();
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, print_help);
  const auto take_flag = [&](std::string_view flag) {
    const int before = argc;
    argc = static_cast<int>(std::remove(argv + 1, argv + argc, flag) - argv);
    return argc != before;
  };
  const bool check = take_flag("--check");
  const bool sweep = take_flag("--sweep");
  const auto* const map_flag = std::find_if(
      argv + 1, argv + argc, [](std::string_view flag) { return flag.starts_with("--map="); });
  const std::string map_file = map_flag != argv + argc ? *map_flag + std::strlen("--map=") : "";
  take_flag("--map=" + map_file);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
#ifndef RIPOSTE_WITH_JOLT
  fmt::print(stderr, "Built without Jolt. `./dev bench` installs it.\n");
#endif

  riposte::bench::register_collision(sweep);
  riposte::bench::register_step();
  riposte::bench::register_network();
  riposte::bench::register_pile();
  riposte::bench::register_walls();
  riposte::bench::register_paths(map_file);
  riposte::bench::register_chases();
  riposte::bench::register_handlers();
  riposte::bench::register_referee();
  Recorder recorder;
  if (benchmark::RunSpecifiedBenchmarks(&recorder) == 0) return 2;
  const bool targets_hold = recorder.print_ratios();
  return recorder.failed() || (check && !targets_hold) ? 1 : 0;
}
