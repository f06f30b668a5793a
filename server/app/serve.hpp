// `riposte serve` and its flags. It is a header so that CLI11, which is slow to compile, is read
// once.
#pragma once

#include <fmt/format.h>

#include "app/lifetime.hpp"
#include "app/variables.hpp"
#include "config/command_line.hpp"
#include "ops/log.hpp"

namespace riposte {

/// Gives the exit status.
inline int report_mistakes(const std::vector<Mistake>& mistakes) {
  for (const Mistake& mistake : mistakes) fmt::print(stderr, "{}\n", describe(mistake));
  return exit_status::unusable_input;
}

class ServeCommand {
 public:
  explicit ServeCommand(CLI::App& parent)
      : app_(*parent.add_subcommand("serve", "Run the server")) {
    app_.add_option("GAME", options_.game_file, "A game file; the built-in arena if left out");
    add_port_flags();
    add_limit_flags();
    add_journal_flags();
    add_lifetime_flags();
    app_.add_option("--threads", options_.threads, "Threads that step rooms")
        ->check(CLI::Range(1, 1024));
    app_.add_option("--seed", options_.seed, "Makes every room's random draws repeatable");
    app_.add_option("--log-format", logging_.format, "Of the log on standard error")
        ->check(CLI::IsMember({"text", "json"}));
    app_.add_option("--log-level", logging_.level, "The least that is logged")
        ->check(CLI::IsMember({"debug", "info", "warning", "error"}));
    give_variables(parent, app_);
  }

  int run() {
    if (options_.game.port == 0 && app_.count("--admin-port") == 0) options_.admin.port = 0;
    if (options_.game.port == 0 && app_.count("--web-port") == 0) options_.web_port = 0;
    if (options_.watch && !options_.game_file) {
      fmt::print(stderr, "--watch requires a game file\n");
      return exit_status::unusable_input;
    }
    if (options_.keep_results && options_.journal.folder.empty()) {
      fmt::print(stderr, "--keep-results requires --journal\n");
      return exit_status::unusable_input;
    }
    auto game = load_served_game(options_.game_file);
    if (!game) return report_mistakes(game.error());
    hold_signals();
    const log::Output output(logging_);
    warn_of_unknown_variables(app_);
    return serve(options_, std::move(*game));
  }

 private:
  void add_port_flags() {
    app_.add_option("--bind", options_.game.host, "The address to listen on for players");
    app_.add_option("--port", options_.game.port,
                    "The players' TCP and UDP port; 0 picks free ones for all");
    app_.add_option("--web-port", options_.web_port,
                    "The players' WebSocket port; 0 picks a free one");
    app_.add_option(
            "--web-address", options_.web_address,
            "Where the arena reaches that port behind a mapping or a proxy: HOST:PORT[/PATH]")
        ->check([](const std::string& text) {
          const auto parsed = parse_server_address(text, true);
          return parsed ? "" : parsed.error();
        });
    app_.add_flag("--no-udp", options_.no_udp, "Keep every player on its stream");
    app_.add_option("--admin-bind", options_.admin.host,
                    "The address to listen on for the backend");
    app_.add_option("--admin-port", options_.admin.port,
                    "The port of the control API and the arena; 0 picks a free one");
    CredentialFiles& files = options_.credentials;
    add_files(
        app_, "--token-key", files.token_keys,
        "Checks players' tokens (Env:RIPOSTE_TOKEN_KEY_FILE, or the key in RIPOSTE_TOKEN_KEY)");
    add_files(app_, "--admin-key", files.admin_keys,
              "The backend's secret (Env:RIPOSTE_ADMIN_KEY_FILE, or the key in RIPOSTE_ADMIN_KEY)");
    CLI::Option* certificates = app_.add_option("--tls-cert", files.tls_certificates,
                                                "Serve TLS on every port, with this chain in PEM")
                                    ->type_name("FILE");
    app_.add_option("--tls-key", files.tls_key, "Its private key, unless that file holds it")
        ->type_name("FILE")
        ->needs(certificates);
    app_.add_flag("--insecure", options_.insecure,
                  "Let a port that has no key listen beyond loopback");
  }

  void add_limit_flags() {
    const CLI::Range at_least_one(1, 1'000'000'000);
    Limits& limits = options_.limits;
    app_.add_option("--max-clients", limits.max_clients, "Players' connections in all")
        ->check(at_least_one);
    app_.add_option("--max-rooms", limits.max_rooms, "Rooms open at once")->check(at_least_one);
    app_.add_option("--max-room-size", limits.max_room_size, "Players in one room")
        ->check(CLI::Range(1, 100'000));
    add_size("--max-backlog", limits.max_backlog, "What a client may leave unread", "1MiB");
    add_size("--client-budget", limits.client_budget,
             "What each client is sent in a second, in a crowd", "64KiB");
    add_size("--results-memory", options_.results_memory,
             "Of its latest results, what a room holds in memory", "2MiB");
    add_size("--room-memory", options_.room_memory, "A room that holds more is stopped",
             "half of the server's");
    app_.add_option("--player-results", limits.player_results,
                    "Results that a player's inputs may cause in a second")
        ->check(at_least_one);
    add_size("--player-journal", limits.player_journal,
             "What a player's inputs may add to the journal in a second", "32KiB");
    app_.add_option("--max-batch-targets", limits.max_batch_targets,
                    "Targets after which a referee refuses the rest of a batch's questions")
        ->check(at_least_one);
    add_duration(app_, "--idle-timeout", limits.idle_timeout,
                 "Drop a client that sends nothing for this long");
    add_duration(app_, "--grace", limits.grace, "How long a dropped player has to resume", true);
    app_.add_option("--max-load", options_.max_load,
                    "Past this share of their time, rooms take no new players; 0 for no limit")
        ->check(CLI::Range(0.0, 1.0));
  }

  void add_lifetime_flags() {
    app_.add_flag("--watch", options_.watch,
                  "Patch every open room whenever a file of the game is saved");
    add_duration(app_, "--drain", options_.drain, "How long matches can go on after SIGTERM", true);
    add_duration(app_, "--hang-timeout", options_.hang_timeout,
                 "A room with no tick for this long fails the health check");
    AgonesOptions& agones = options_.agones;
    app_.add_flag("--agones", agones.on, "Report to the Agones sidecar, and take its allocations");
    app_.add_option("--agones-port", agones.port, "The sidecar's HTTP port");
    add_duration(app_, "--agones-linger", agones.linger,
                 "How long an allocated room, and then the server, can stand empty");
  }

  void add_journal_flags() {
    journal::Options& journal = options_.journal;
    app_.add_option("--journal", journal.folder,
                    "Record every room in this folder, and take up those that it holds")
        ->type_name("DIR")
        ->default_str("");
    add_size("--journal-size", journal.max_size, "Past it, the oldest segments are deleted",
             "10GiB");
    add_size("--journal-segment", journal.segment_size, "Past it, a room starts a new file",
             "16MiB");
    add_size("--journal-backlog", journal.max_backlog, "What a room holds while the disk fails",
             "16MiB");
    add_duration(app_, "--checkpoint-interval", journal.checkpoint_interval,
                 "Between a room's checkpoints in the journal");
    app_.add_flag("--keep-results", options_.keep_results,
                  "Keep every room's results until the backend acknowledges them");
  }

  void add_size(const char* flag, std::uint64_t& size, const char* help, const char* usual) {
    app_.add_option(flag, size, help)
        ->transform(CLI::AsSizeValue(true).description(""))
        ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{1} << 62U).description(""))
        ->type_name("SIZE")
        ->default_str(usual);
  }

  CLI::App& app_;
  ServerOptions options_;
  log::Options logging_;
};

}  // namespace riposte
