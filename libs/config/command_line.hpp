// What the programs' command lines have in common.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include "config/exit_status.hpp"
#include "text/text.hpp"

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

/// Left to itself, CLI11 reads 010 as 8, wraps -1 round, and lets "nan" into any range.
inline std::string plain_number(std::string text) {
  if (text.find_first_of("0123456789.") != 0 || text.find_first_of("xX") != std::string::npos)
    throw CLI::ValidationError("must be a decimal number of 0 or more, not " + in_quotes(text));
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  if (digits > 1) text.erase(0, std::min(text.find_first_not_of('0'), digits - 1));
  return text;
}

inline void want_plain_numbers(CLI::App& app) {
  for (CLI::Option* option : app.get_options()) {
    const std::string type = option->get_type_name();
    for (const char* number : {"INT", "UINT", "FLOAT", "SIZE"}) {
      if (type.starts_with(number) && option->get_expected() > 0) option->transform(plain_number);
    }
  }
  for (CLI::App* command : app.get_subcommands({})) want_plain_numbers(*command);
}

/// Gives an exit status if the program has nothing more to do.
inline std::optional<int> parse_command_line(CLI::App& app, int argc, char** argv) {
  want_plain_numbers(app);
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_status::done : exit_status::unusable_input;
  }
}

}  // namespace riposte
