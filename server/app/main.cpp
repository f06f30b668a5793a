// The `riposte` program's command line.
#include <cstdio>
#include <exception>

#include <fmt/format.h>

#include "app/examples.hpp"
#include "app/serve.hpp"
#include "app/token.hpp"
#include "app/view.hpp"
#include "config/command_line.hpp"
#include "game_file/game_file.hpp"
#include "journal/entry.hpp"
#include "tools/judge.hpp"
#include "tools/map/command.hpp"
#include "tools/path.hpp"
#include "tools/review/audit.hpp"
#include "tools/review/case.hpp"
#include "tools/review/explain.hpp"
#include "tools/review/replay.hpp"
#include "tools/review/resume.hpp"
#include "tools/review/unpacked_case.hpp"
#include "tools/scenario/scenario.hpp"
#include "tools/test.hpp"
#include "wire/framing.hpp"

namespace riposte {
namespace {

int check_scenario(const std::string& file) {
  const std::vector<Mistake> mistakes = scenario::run(file).mistakes;
  if (!mistakes.empty()) return report_mistakes(mistakes);
  fmt::print("{}: ok (a scenario, which `riposte test` runs)\n", printable(file));
  return exit_status::done;
}

int run_check(const std::string& file) {
  std::vector<Mistake> warnings;
  const LoadedGame game = load_game(file, {.warnings = &warnings});
  if (!game)
    return scenario::has_scenario_keys(file) ? check_scenario(file) : report_mistakes(game.error());
  for (Mistake& warning : warnings) {
    warning.message.insert(0, "warning: ");
    fmt::print(stderr, "{}\n", describe(warning));
  }
  fmt::print("{}: ok (archetypes: {}, skills: {})\n", printable(file), (*game)->archetypes.size(),
             (*game)->skills.size());
  return exit_status::done;
}

/// The flags of `replay`, `audit`, `case`, `explain`, `view` and `resume`.
struct Review {
  review::Selection selection;
  bool verify = false;
  std::string events;
  std::string sort = "violations";
  bool json = false;
  std::string player;
  std::string html;
  review::Question question;
  std::uint16_t port = 0;
  review::ResumeOptions resuming;

  CLI::App& add(CLI::App& app, const char* name, const char* help) {
    CLI::App& command = *app.add_subcommand(name, help);
    command
        .add_option("DIR", selection.folder, "A journal, one room's folder in it, or a case file")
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

    CLI::App& one = add(app, "case", "Look one player up, across all of a journal's rooms");
    one.add_option("PLAYER", player, "Its id or its name")->required();
    one.add_option("--html", html, "Export the case there, with its evidence")->type_name("FILE");

    CLI::App& explain = add(app, "explain", "Give the evidence of a cast, a violation or a ruling");
    explain.add_option("--victim", question.victim, "The last hit on this player, or on #ENTITY");
    explain.add_option("--caster", question.caster, "The last cast by this player, or by #ENTITY");
    explain.add_option("--tick", question.tick, "The last one at or before this tick");
    explain.add_option("--result", question.result, "The result with this sequence number")
        ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{1} << 62U).description(""));
    explain.add_option("--svg", question.svg, "Draw it there too")->type_name("FILE");

    add(app, "view", "Show a journal in the browser")
        .add_option("--port", port, "On loopback; 0 picks a free one");

    CLI::App& resume =
        add(app, "resume", "Put a failed or damaged room back to its last good checkpoint");
    CLI::Option* tick =
        resume.add_option("--tick", resuming.tick, "Use a checkpoint at or before this tick")
            ->default_str("");
    resume.add_flag("--retry", resuming.retry, "Undo nothing, and let the next server try again")
        ->excludes(tick);
  }
};

int run(int argc, char** argv) {
  CLI::App app("Riposte, an authoritative combat server.", "riposte");
  app.set_version_flag(
      "--version", fmt::format("riposte {} (protocol {}, journal {}, rules {})", RIPOSTE_VERSION,
                               wire::protocol_version, journal::format_version, rules_version));
  app.require_subcommand(0, 1)->option_defaults()->always_capture_default();

  ServeCommand serve(app);
  TokenCommand token(app);

  std::string game;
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

  CLI::App& path = *app.add_subcommand("path", "Find the shortest paths, asked as JSON Lines");
  path.add_option("GAME", game, "A game file")->required();
  path.add_option("FILE", cases, "One question on each line; - is standard input");

  MapCommand map(app);
  Review asked;
  asked.add_to(app);
  add_examples(app);

  if (const auto status = parse_command_line(app, argc, argv)) return *status;
  if (app.got_subcommand("serve")) return serve.run();
  if (app.got_subcommand("token")) return token.run();
  if (app.got_subcommand("map")) return map.run();
  if (check.parsed()) return run_check(game);
  if (test.parsed()) return run_test(paths, verbose);
  if (judge.parsed()) return run_judge(cases);
  if (path.parsed()) {
    const LoadedGame loaded = load_game(game);
    return loaded ? run_path(*loaded, cases) : report_mistakes(loaded.error());
  }
  review::UnpackedCase unpacked;
  if (const auto opened = unpacked.open(asked.selection); !opened) {
    fmt::print(stderr, "{}\n", opened.error());
    return exit_status::unusable_input;
  }
  if (app.got_subcommand("case"))
    return review::run_case(asked.selection, asked.player, asked.html);
  if (app.got_subcommand("replay"))
    return review::run_replay(asked.selection, asked.verify, asked.events);
  if (app.got_subcommand("audit"))
    return review::run_audit(asked.selection, asked.sort, asked.json);
  if (app.got_subcommand("explain")) return review::run_explain(asked.selection, asked.question);
  if (app.got_subcommand("view")) return run_view(asked.selection, asked.port);
  if (app.got_subcommand("resume")) return review::run_resume(asked.selection, asked.resuming);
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
