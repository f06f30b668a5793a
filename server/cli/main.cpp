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
#include "review/audit.hpp"
#include "review/explain.hpp"
#include "review/replay.hpp"

namespace riposte {
namespace {

/// Null if there are mistakes, which it prints. The built-in game if there is no file.
std::shared_ptr<const Game> load_or_report(const std::optional<std::string>& file,
                                           LoadNotes notes = {}) {
  const LoadedGame game =
      file ? load_game(*file, notes) : parse_game(default_arena(), "arena.toml", notes);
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
  ServedGame game;
  game.game = load_or_report(file, {.files = &game.files});
  if (!game.game) return exit_status::unusable_input;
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

void add_journal_flags(CLI::App& app, journal::Options& options) {
  const auto add_size = [&](const char* flag, std::uint64_t& size, const char* help,
                            const char* usual) {
    app.add_option(flag, size, help)
        ->transform(CLI::AsSizeValue(false).description(""))
        ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{1} << 62U).description(""))
        ->type_name("SIZE")
        ->default_str(usual);
  };
  app.add_option("--journal", options.folder, "Record every room in this folder")
      ->type_name("DIR")
      ->default_str("");
  add_size("--journal-size", options.max_size, "Past it, the oldest segments are deleted", "10GB");
  add_size("--journal-segment", options.segment_size, "Past it, a room starts a new file", "16MB");
  add_size("--journal-backlog", options.max_backlog, "What a room holds while the disk fails",
           "16MB");
  add_duration(app, "--checkpoint-interval", options.checkpoint_interval,
               "Between a room's checkpoints in the journal");
}

/// The flags of `replay`, `audit` and `explain`.
struct Review {
  review::Selection selection;
  bool verify = false;
  std::string events;
  std::string sort = "violations";
  bool json = false;
  review::Question question;

  CLI::App& add(CLI::App& app, const char* name, const char* help) {
    CLI::App& command = *app.add_subcommand(name, help);
    command.add_option("DIR", selection.folder, "A journal, or one room's folder in it")
        ->required();
    command.add_option("--room", selection.room, "Only this room, by its name or its folder's");
    return command;
  }

  void add_to(CLI::App& app) {
    CLI::App& replay = add(app, "replay", "Check a journal, run it again, or export its events");
    replay.add_flag("--verify", verify, "Run every tick again, and name the first that differs");
    replay
        .add_option("--events", events,
                    "Write the results there as JSON Lines; - is standard output")
        ->type_name("FILE");

    CLI::App& audit = add(app, "audit", "Rank a journal's players");
    audit.add_option("--sort", sort, "What they are ranked by")
        ->check(CLI::IsMember({"violations", "hit-rate", "rewind"}));
    audit.add_flag("--json", json, "Write JSON instead of a table");

    CLI::App& explain = add(app, "explain", "Say why a cast hit, missed or was refused");
    explain.add_option("--victim", question.victim, "The last hit on this player, or on #ENTITY");
    explain.add_option("--caster", question.caster, "The last cast by this player, or by #ENTITY");
    explain.add_option("--tick", question.tick, "The last one at or before this tick");
    explain.add_option("--result", question.result, "The result with this sequence number")
        ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{1} << 62U).description(""));
    explain.add_option("--svg", question.svg, "Draw it there too")->type_name("FILE");
  }
};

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
  add_journal_flags(serve, options.journal);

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

  Review asked;
  asked.add_to(app);

  if (const auto status = parse_command_line(app, argc, argv)) return *status;
  if (serve.parsed())
    return run_serve(serve.count("GAME") > 0 ? std::optional(game) : std::nullopt, options,
                     logging);
  if (check.parsed()) return run_check(game);
  if (test.parsed()) return run_test(paths, verbose);
  if (judge.parsed()) return run_judge(cases);
  if (app.got_subcommand("replay"))
    return review::run_replay(asked.selection, asked.verify, asked.events);
  if (app.got_subcommand("audit"))
    return review::run_audit(asked.selection, asked.sort, asked.json);
  if (app.got_subcommand("explain")) return review::run_explain(asked.selection, asked.question);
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
