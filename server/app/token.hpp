// `riposte token`, which mints a join token for trials.
#pragma once

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "config/command_line.hpp"
#include "crypto/token.hpp"

namespace riposte {

class TokenCommand {
 public:
  explicit TokenCommand(CLI::App& parent) {
    CLI::App& app = *parent.add_subcommand("token", "Mint a token with which a player can join");
    app.add_option("--player", claims_.player, "The backend's id for the player")->required();
    app.add_option("--room", claims_.room, "The room that it lets the player into");
    app.add_option("--name", claims_.name, "What other players see; the id if left out");
    app.add_option("--team", claims_.team, "The smallest if left out");
    app.add_option("--archetype", claims_.archetype, "The room chooses if it is left out");
    app.add_option_function<std::vector<std::string>>(
           "--attribute", [this](const auto& pairs) { read_attributes(pairs); },
           "In place of the archetype's, such as speed=7")
        ->type_name("NAME=NUMBER")
        ->default_str("");
    add_duration(app, "--expires", lifetime_, "How long it is good for");
    add_files(app, "--token-key", key_files_,
              "A secret, or a private key in PEM; also RIPOSTE_TOKEN_KEY");
  }

  int run() {
    const auto key = read_signing_key(key_files_);
    if (!key) {
      fmt::print(stderr, "riposte: {}\n", key.error());
      return exit_status::unusable_input;
    }
    const double now = seconds_since_1970();
    claims_.issued = now;
    claims_.expires = now + std::chrono::duration<double>(lifetime_).count();
    fmt::print("{}\n", mint_token(claims_, *key));
    return exit_status::done;
  }

 private:
  void read_attributes(const std::vector<std::string>& pairs) {
    for (const std::string_view pair : pairs) {
      const std::size_t mark = pair.rfind('=');
      double value = NAN;
      if (mark == std::string_view::npos ||
          std::from_chars(pair.begin() + mark + 1, pair.end(), value).ptr != pair.end() ||
          !std::isfinite(value))
        throw CLI::ValidationError("--attribute", "must be NAME=NUMBER, not " + in_quotes(pair));
      claims_.attributes[std::string(pair.substr(0, mark))] = value;
    }
  }

  Claims claims_{.room = "main"};
  std::chrono::milliseconds lifetime_ = std::chrono::hours(1);
  std::vector<std::string> key_files_;
};

}  // namespace riposte
