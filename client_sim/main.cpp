// The `riposte-sim` program.
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <thread>

#include "client_sim/capacity.hpp"
#include "client_sim/flags.hpp"
#include "client_sim/report_html.hpp"
#include "client_sim/report_json.hpp"
#include "client_sim/shard.hpp"
#include "config/read_file.hpp"
#include "config/toml.hpp"
#include "wire/framing.hpp"

namespace riposte::sim {
namespace {

std::atomic<bool> interrupted = false;

/// Where a report goes.
struct Outputs {
  std::string json;
  std::string html;

  void add_to(CLI::App& app) {
    app.add_option("--json", json, "Write the report there too; - is standard output")
        ->type_name("FILE");
    app.add_option("--html", html, "The same, as one page with charts")->type_name("FILE");
  }

  [[nodiscard]] std::FILE* for_words() const {
    return json == "-" || html == "-" ? stderr : stdout;
  }

  /// Tried first, so that a long run is not lost to a mistyped path.
  void check() const {
    if (!json.empty() && json == html) throw CLI::ValidationError("--json and --html must differ");
    for (const std::string& file : {json, html}) write(file, "", std::ios::app);
  }

  /// Gives the exit status.
  [[nodiscard]] int deliver(const Report& report) const {
    fmt::print(for_words(), "{}", summary(report));
    if (!json.empty()) write(json, to_json(report), std::ios::trunc);
    if (!html.empty()) write(html, to_html(report), std::ios::trunc);
    return report.status();
  }

  static void write(const std::string& file, const std::string& text, std::ios::openmode mode) {
    if (file == "-") {
      fmt::print("{}", text);
    } else if (!file.empty() && !(std::ofstream(file, mode) << text << std::flush)) {
      throw CLI::ValidationError(
          fmt::format("cannot write {}: {}", in_quotes(file), system_message(errno)));
    }
  }
};

Report run_in_terminal(const Plan& plan, bool show_hits, std::FILE* words) {
  for (const int signal : {SIGINT, SIGTERM})
    static_cast<void>(std::signal(signal, [](int) { interrupted = true; }));
  LiveView view;
  Watcher watcher{.interrupted = [] { return interrupted.load(); }};
  watcher.each_second = [&](const Progress& progress) {
    if (show_hits) return;
    winsize size{};
    const bool live = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0;
    fmt::print(stderr, "{}",
               live ? view.draw(progress, size.ws_col > 0 ? size.ws_col : 80)
                    : progress_line(progress) + "\n");
  };
  if (show_hits) {
    watcher.show_hit = [words](const std::string& line) {
      fmt::print(words, "{}\n", line);
      static_cast<void>(std::fflush(words));
    };
  }
  if (const double wait = plan.shard.start.value_or(0) - seconds_since_1970(); wait > 0)
    fmt::print(stderr, "Starting in {:.0f} s.\n", wait);
  Report report = run_shard(plan, watcher);
  fmt::print(stderr, "{}", view.erase());
  return report;
}

Report run_trial(Plan plan, bool chooses_threads) {
  const std::uint32_t clients = plan.most_clients();
  if (chooses_threads) plan.threads = usual_threads(clients);
  std::this_thread::sleep_for(std::chrono::seconds(1));  // For the last trial's clients to be gone.
  fmt::print(stderr, "Trying {} clients.\n", clients);
  const auto shortage = check_descriptors(plan);
  Report report = shortage ? Report{.doubts = {*shortage}} : run_in_terminal(plan, false, stderr);
  fmt::print(stderr, "{} clients: {}.\n", clients,
             report.status() == exit_status::done ? "passed" : objections(report));
  return report;
}

Report merge_files(const std::vector<std::string>& files) {
  std::vector<std::pair<std::string, Report>> shards;
  for (const std::string& file : files) {
    const auto text = read_file(file);
    if (!text) throw CLI::ValidationError(describe(text.error()));
    const auto shard = from_json(*text);
    if (!shard) throw CLI::ValidationError(printable(file), printable(shard.error()));
    shards.emplace_back(file, *shard);
  }
  const auto whole = merge(shards);
  if (!whole) throw CLI::ValidationError(whole.error());
  return *whole;
}

int run(int argc, char** argv) {
  CLI::App app("Plays a Riposte server with bots, and reports how it went.", "riposte-sim");
  app.set_version_flag("--version", fmt::format("riposte-sim {} (protocol {})", RIPOSTE_VERSION,
                                                wire::protocol_version));
  app.option_defaults()->always_capture_default();
  const PlanFlags flags(app);
  Outputs outputs;
  outputs.add_to(app);
  app.add_flag("--show-hits")->description("Print each hit instead of the progress");
  app.add_flag("--find-capacity")
      ->description("Search from --clients for the most that meet the thresholds")
      ->excludes("--shard", "--start-at", "--show-hits");
  CLI::App& merging = *app.add_subcommand("merge", "Join the JSON reports of a run's shards");
  std::vector<std::string> shards;
  merging.add_option("REPORT", shards, "One from each shard")->required()->default_str("");
  outputs.add_to(merging);
  app.footer(R"(Examples:
  riposte-sim --clients 20 --duration 10s --show-hits
  riposte-sim --clients 500 --transport udp --rtt 80ms --require cast_p99=150ms --html report.html
  riposte-sim plan.toml --find-capacity)");
  merging.footer("Examples:\n  riposte-sim merge 1.json 2.json --html report.html");
  if (const auto status = parse_command_line(app, argc, argv)) return *status;
  if (merging.parsed()) return outputs.deliver(merge_files(shards));

  const Plan plan = flags.plan();
  if (const auto shortage = check_descriptors(plan)) throw std::runtime_error(*shortage);
  outputs.check();
  if (!flags.has("--find-capacity"))
    return outputs.deliver(run_in_terminal(plan, flags.has("--show-hits"), outputs.for_words()));
  const bool chooses_threads =
      !flags.has("--threads") && plan.threads == usual_threads(plan.most_clients());
  return outputs.deliver(
      find_capacity(plan, [&](const Plan& trial) { return run_trial(trial, chooses_threads); }));
}

}  // namespace
}  // namespace riposte::sim

int main(int argc, char** argv) {
  try {
    return riposte::sim::run(argc, argv);
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "riposte-sim: %s\n", error.what()));
    const bool users = dynamic_cast<const CLI::ValidationError*>(&error) != nullptr;
    return users ? riposte::exit_status::unusable_input : riposte::exit_status::invalid_run;
  }
}
