// The `riposte-sim` program's command line.
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <fstream>

#include <fmt/format.h>

#include <iterator>
#include <sstream>
#include "client_sim/swarm.hpp"
#include "common/address.hpp"
#include "common/command_line.hpp"
#include "common/descriptors.hpp"
#include "common/secrets.hpp"
#include "common/tls.hpp"

namespace riposte::sim {
namespace {

constexpr std::uint64_t own_descriptors = 16;

volatile std::sig_atomic_t interrupted = 0;

Watcher watch_in_terminal(bool show_hits, std::FILE* results) {
  for (const int signal : {SIGINT, SIGTERM})
    static_cast<void>(std::signal(signal, [](int) { interrupted = 1; }));
  Watcher watcher{.interrupted = [] { return interrupted != 0; }};
  const bool live = isatty(STDERR_FILENO) == 1 && !show_hits;
  watcher.each_second = [=](const Report& report) {
    if (!show_hits) fmt::print(stderr, "{}{}", progress_line(report), live ? "\x1b[K\r" : "\n");
  };
  if (show_hits) {
    watcher.show_hit = [results](const std::string& line) {
      fmt::print(results, "{}\n", line);
      static_cast<void>(std::fflush(results));
    };
  }
  return watcher;
}

int refuse(int status, const std::string& why) {
  fmt::print(stderr, "riposte-sim: {}\n", why);
  return status;
}

int run_plan(const Plan& plan, const std::string& json_file, bool show_hits) {
  if (const auto address = parse_address(plan.address); !address) {
    return refuse(exit_status::unusable_input, "--connect: " + address.error());
  }
  if (plan.cheaters > plan.clients)
    return refuse(exit_status::unusable_input,
                  "--cheaters: must be at most --clients, which counts them");
  const std::uint64_t sockets = plan.connect.transport == client::Transport::udp ? 2 : 1;
  const std::uint64_t needed = (plan.clients * sockets) + own_descriptors;
  if (const std::uint64_t limit = raise_descriptor_limit(); limit < needed) {
    return refuse(
        exit_status::invalid_run,
        fmt::format("{} clients need {} file descriptors, and the limit is {} (ulimit -n)",
                    plan.clients, needed, limit));
  }
  // Tried first, so that a long run is not lost to a mistyped path.
  const bool to_file = !json_file.empty() && json_file != "-";
  const auto cannot_write = [&] {
    return refuse(exit_status::unusable_input,
                  fmt::format("cannot write {}: {}", in_quotes(json_file), system_message(errno)));
  };
  if (to_file && !std::ofstream(json_file, std::ios::app)) return cannot_write();

  Report report;
  std::FILE* results = json_file == "-" ? stderr : stdout;
  run_swarm(plan, watch_in_terminal(show_hits, results), report);
  if (isatty(STDERR_FILENO) == 1) fmt::print(stderr, "\r\x1b[K");
  fmt::print(results, "{}", summary(report));
  if (json_file == "-") fmt::print("{}", to_json(report));
  if (to_file && !(std::ofstream(json_file) << to_json(report) << std::flush))
    return cannot_write();
  if (!report.valid()) return exit_status::invalid_run;
  return report.errors() + report.honest_flagged + report.all_cheats().landed == 0
             ? exit_status::done
             : exit_status::check_failed;
}

/// The flags by which bots get into a server that is not open.
struct Entry {
  std::vector<std::string> key_files;
  std::string token_file;
  bool tls = false;
  std::string authorities;

  void add_to(CLI::App& app) {
    add_files(app, "--token-key", key_files,
              "Mint the bots' tokens with it; also RIPOSTE_TOKEN_KEY");
    app.add_option("--tokens", token_file, "A token for each bot, one on each line")
        ->type_name("FILE")
        ->excludes("--token-key");
    app.add_flag("--tls", tls, "Connect with TLS");
    app.add_option("--tls-ca", authorities, "The same, trusting these certificates")
        ->type_name("FILE");
  }

  tl::expected<void, std::string> apply_to(Plan& plan) const {
    if (tls || !authorities.empty()) {
      plan.connect.tls = client::Tls{authorities};
      if (const auto trusted = client_tls(authorities); !trusted)
        return tl::unexpected("--tls-ca: " + trusted.error());
    }
    if (!token_file.empty()) {
      const auto secrets = read_secrets("--tokens", {&token_file, 1}, nullptr);
      if (!secrets) return tl::unexpected(secrets.error());
      std::istringstream words(secrets->front().text);
      plan.tokens.assign(std::istream_iterator<std::string>(words), {});
      if (plan.tokens.size() >= plan.clients) return {};
      return tl::unexpected(fmt::format("--tokens: holds {}, and there are {} --clients",
                                        plan.tokens.size(), plan.clients));
    }
    if (const auto keys = read_token_keys(key_files); keys && keys->empty()) return {};
    const auto key = read_signing_key(key_files);
    if (!key) return tl::unexpected(key.error());
    plan.token_key = *key;
    return {};
  }
};

double read_percent(std::string_view text) {
  double percent = -1;
  const char* end = std::from_chars(text.begin(), text.end(), percent).ptr;
  const bool whole =
      std::string_view(end, text.end()) == "%" || (end == text.end() && percent == 0);
  if (whole && 0 <= percent && percent <= 100) return percent / 100;
  throw CLI::ValidationError("--loss", "must be 0% to 100%, such as 2%, not " + in_quotes(text));
}

int run(int argc, char** argv) {
  CLI::App app("Plays a Riposte server with bots, and reports how it went.", "riposte-sim");
  app.set_version_flag("--version", "riposte-sim " RIPOSTE_VERSION);
  app.option_defaults()->always_capture_default();
  Plan plan;
  std::string json_file;
  bool show_hits = false;
  app.add_option("--connect", plan.address,
                 "The server; its port is 7777 if left out, or 7778 with ws")
      ->type_name("HOST:PORT");
  std::string transport = "tcp";
  app.add_option("--transport", transport, "With udp, bots fall back on TCP when they must")
      ->transform(CLI::IsMember({"tcp", "ws", "udp"}, CLI::ignore_case));
  app.add_option("--clients", plan.clients, "Bots")->check(CLI::Range(1, 1'000'000));
  app.add_option("--cheaters", plan.cheaters, "How many of them cheat");
  app.add_option("--room", plan.room, "The room to join; with --rooms, the start of their names");
  app.add_option("--rooms", plan.rooms, "Rooms to spread them over")
      ->check(CLI::Range(1, 1'000'000));
  add_duration(app, "--duration", plan.duration, "How long to play; Ctrl-C ends it early");
  add_duration(app, "--rtt", plan.faults.round_trip, "A round trip to add to each bot's link");
  add_duration(app, "--jitter", plan.faults.jitter, "How far that varies, either way");
  app.add_option_function<std::string>(
         "--loss", [&](const std::string& text) { plan.faults.loss = read_percent(text); },
         "The share of datagrams and writes that are lost, such as 2%")
      ->type_name("PERCENT");
  Entry entry;
  entry.add_to(app);
  app.add_flag("--resume", plan.resume, "Resume when a connection is lost, and count no error");
  app.add_option("--seed", plan.seed, "For the bots' choices");
  app.add_option("--json", json_file, "Write the report there too; - is standard output")
      ->type_name("FILE");
  app.add_flag("--show-hits", show_hits, "Print each hit instead of the progress line");
  if (const auto status = parse_command_line(app, argc, argv)) return *status;

  if (transport == "ws") plan.connect.transport = client::Transport::websocket;
  if (transport == "udp") plan.connect.transport = client::Transport::udp;
  if (const auto applied = entry.apply_to(plan); !applied)
    return refuse(exit_status::unusable_input, applied.error());
  return run_plan(plan, json_file, show_hits);
}

}  // namespace
}  // namespace riposte::sim

int main(int argc, char** argv) {
  try {
    return riposte::sim::run(argc, argv);
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "riposte-sim: %s\n", error.what()));
    return riposte::exit_status::invalid_run;
  }
}
