// Lets an environment variable stand in for each of a command's flags.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include <CLI/CLI.hpp>

#include "config/spelling.hpp"
#include "ops/log.hpp"

namespace riposte {

inline constexpr std::string_view variable_prefix = "RIPOSTE_";

/// `read_secrets` reads their variables, and not CLI11.
inline bool takes_secrets(const CLI::Option& option) {
  return option.check_name("--token-key") || option.check_name("--admin-key");
}

inline std::string variable_of(const CLI::Option& option) {
  const std::string& name = option.get_single_name();
  if (name == "agones-port") return "AGONES_SDK_HTTP_PORT";  // Agones sets it.
  std::string variable =
      std::string(variable_prefix) + name + (option.get_type_name() == "FILE" ? "_FILE" : "");
  std::ranges::transform(variable, variable.begin(), [](unsigned char letter) {
    return static_cast<char>(letter == '-' ? '_' : std::toupper(letter));
  });
  return variable;
}

inline void give_variables(CLI::App& program, CLI::App& command) {
  // Only once it is chosen, since CLI11 would hold them against every other command too.
  command.preparse_callback([&command](std::size_t /*arguments*/) {
    for (CLI::Option* option : command.get_options()) {
      if (option != command.get_help_ptr() && !takes_secrets(*option))
        option->envname(variable_of(*option));
    }
  });
  program.failure_message([&command](const CLI::App* app, const CLI::Error& error) {
    std::string message = CLI::FailureMessage::simple(app, error);
    for (const CLI::Option* option : command.get_options()) {
      const std::string name = option->get_name();
      const bool named = message.find(name + ":") != std::string::npos ||
                         message.find(name + " ") != std::string::npos;
      // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets a variable.
      if (named && std::getenv(option->get_envname().c_str()) != nullptr)
        message += option->get_envname() + " is set, and stands in for " + name + ".\n";
    }
    return message;
  });
}

/// A misspelt variable would otherwise leave its setting as it was, without a word.
inline void warn_of_unknown_variables(const CLI::App& command) {
  std::vector<std::string> names{"TOKEN_KEY", "ADMIN_KEY"};
  for (const CLI::Option* option : command.get_options()) {
    if (const std::string name = variable_of(*option); name.starts_with(variable_prefix))
      names.push_back(name.substr(variable_prefix.size()));
  }
  const std::vector<std::string_view> known(names.begin(), names.end());
  for (const char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    const std::string_view variable = setting.substr(0, setting.find('='));
    if (!variable.starts_with(variable_prefix)) continue;
    const std::string name(variable.substr(variable_prefix.size()));
    if (std::ranges::count(known, name) > 0) continue;
    // Kubernetes sets many that are like none of ours, for a service called riposte.
    const auto file = std::ranges::find(known, name + "_FILE");
    if (const auto meant = file != known.end() ? *file : closest(name, known))
      log::warning("unknown_variable",
                   {{"name", variable}, {"nearest", std::string(variable_prefix).append(*meant)}});
  }
}

}  // namespace riposte
