// The `riposte` program's command line.
#include <cstdio>
#include <exception>

#include <fmt/format.h>

#include "cli/judge.hpp"
#include "cli/test.hpp"
#include "common/command_line.hpp"
#include "game_file/game_file.hpp"
#include "log/log.hpp"
#include "net/server.hpp"

namespace riposte {
namespace {

/// Null if there are mistakes, which it prints. The built-in game if there is no file.
std::shared_ptr<const Game> load_or_report(const std::optional<std::string>& file) {
  const LoadedGame game = file ? load_game(*file) : parse_game(default_arena(), "arena.toml");
  if (game) return *game;
  for (const Mistake& mistake : game.error()) fmt::print(stderr, "{}\n", describe(mistake));
  return nullptr;
}

int run_check(const std::string& file) {
  const auto game = load_or_report(file);
  if (!game) return exit_status::unusable_input;
  fmt::print("{}: ok (archetypes: {}, skills: {})\n", printable(file), game->archetypes.size(),
             game->skills.size());
  return exit_status::done;
}

int run_serve(const std::optional<std::string>& file, const ServerOptions& options,
              const log::Options& logging) {
  const auto game = load_or_report(file);
  if (!game) return exit_status::unusable_input;
  hold_stop_signals();
  const log::Output output(logging);
  return serve(game, options) ? exit_status::done : exit_status::unusable_input;
}

void add_serve_flags(CLI::App& app, ServerOptions& options, log::Options& logging) {
  const CLI::Range at_least_one(1, 1'000'000'000);
  Limits& limits = options.limits;
  app.add_option("--bind", options.bind, "The address to listen on");
  app.add_option("--port", options.port, "The players' TCP port; 0 picks a free one");
  app.add_option("--threads", options.threads, "Threads that step rooms")
      ->check(CLI::Range(1, 1024));
  app.add_option("--seed", options.seed, "Makes every room's random draws repeatable");
  app.add_option("--max-clients", limits.max_clients, "Connections in all")->check(at_least_one);
  app.add_option("--max-rooms", limits.max_rooms, "Rooms open at once")->check(at_least_one);
  app.add_option("--max-room-size", limits.max_room_size, "Players in one room")
      ->check(CLI::Range(1, 100'000));
  app.add_option("--max-backlog", limits.max_backlog, "Bytes that a client may leave unread")
      ->check(at_least_one);
  add_duration(app, "--idle-timeout", limits.idle_timeout,
               "Drop a client that sends nothing for this long");
  app.add_option("--log-format", logging.format, "Of the log on standard error")
      ->check(CLI::IsMember({"text", "json"}));
  app.add_option("--log-level", logging.level, "The least that is logged")
      ->check(CLI::IsMember({"debug", "info", "warning", "error"}));
}

int run(int argc, char** argv) {
  CLI::App app("Riposte, an authoritative combat server.", "riposte");
  app.set_version_flag("--version", "riposte " RIPOSTE_VERSION);
  app.require_subcommand(0, 1)->option_defaults()->always_capture_default();

  std::string game;
  ServerOptions options;
  log::Options logging;
  CLI::App& serve = *app.add_subcommand("serve", "Run the server");
  serve.add_option("GAME", game, "A game file; the built-in arena if left out");
  add_serve_flags(serve, options, logging);

  CLI::App& check = *app.add_subcommand("check", "List the mistakes in a game file");
  check.add_option("GAME", game, "A game file")->required();

  std::vector<std::string> paths;
  bool verbose = false;
  CLI::App& test = *app.add_subcommand("test", "Run scenario tests");
  test.add_option("PATH", paths, "Scenario files, or folders of them")->required()->default_str("");
  test.add_flag("-v,--verbose", verbose, "Show the timeline of those that pass too");

  std::string cases = "-";
  CLI::App& judge = *app.add_subcommand("judge", "Judge areas against bodies, given as JSON Lines");
  judge.add_option("FILE", cases, "One case on each line; - is standard input");

  if (const auto status = parse_command_line(app, argc, argv)) return *status;
  if (serve.parsed())
    return run_serve(serve.count("GAME") > 0 ? std::optional(game) : std::nullopt, options,
                     logging);
  if (check.parsed()) return run_check(game);
  if (test.parsed()) return run_test(paths, verbose);
  if (judge.parsed()) return run_judge(cases);
  fmt::print(stderr, "{}", app.help());
  return exit_status::unusable_input;
}

}  // namespace
}  // namespace riposte

int main(int argc, char** argv) {
  try {
    return riposte::run(argc, argv);
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "riposte: %s\n", error.what()));
    return riposte::exit_status::unusable_input;
  }
}
