// What the programs' command lines have in common.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include "common/exit_status.hpp"
#include "common/text.hpp"

namespace riposte {

/// It takes 0 only if that is its default, or if it is told to.
inline CLI::Option* add_duration(CLI::App& app, const std::string& flag,
                                 std::chrono::milliseconds& value, const std::string& help,
                                 bool takes_zero = false) {
  const auto store = [&value, flag,
                      can_be_zero = takes_zero || value.count() == 0](const std::string& text) {
    const auto parsed = parse_duration(text);
    if (!parsed) throw CLI::ValidationError(flag, parsed.error());
    if (parsed->count() == 0 && !can_be_zero)
      throw CLI::ValidationError(flag, "must be more than 0");
    value = *parsed;
  };
  return app.add_option_function<std::string>(flag, store, help)
      ->type_name("TIME")
      ->default_str(format_duration(value));
}

/// A flag that can be repeated, with one file each time.
inline void add_files(CLI::App& app, const std::string& flag, std::vector<std::string>& files,
                      const std::string& help) {
  app.add_option(flag, files, help)->type_name("FILE")->allow_extra_args(false)->default_str("");
}

/// Gives an exit status if the program has nothing more to do.
inline std::optional<int> parse_command_line(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_status::done : exit_status::unusable_input;
  }
}

}  // namespace riposte
