// Lets an environment variable stand in for each of a command's flags.
#pragma once

#include <algorithm>
#include <cstdlib>

#include <CLI/CLI.hpp>

namespace riposte {

inline std::string variable_of(const CLI::Option& option) {
  const std::string& name = option.get_single_name();
  if (name == "agones-port") return "AGONES_SDK_HTTP_PORT";  // Agones sets it.
  // Without the ending, these two variables hold the secrets themselves.
  const bool secret = name == "token-key" || name == "admin-key";
  std::string variable = "RIPOSTE_" + name + (secret ? "_FILE" : "");
  std::ranges::transform(variable, variable.begin(), [](unsigned char letter) {
    return static_cast<char>(letter == '-' ? '_' : std::toupper(letter));
  });
  return variable;
}

inline void give_variables(CLI::App& program, CLI::App& command) {
  // Only once it is chosen, since CLI11 would hold them against every other command too.
  command.preparse_callback([&command](std::size_t /*arguments*/) {
    for (CLI::Option* option : command.get_options()) {
      if (option != command.get_help_ptr()) option->envname(variable_of(*option));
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

}  // namespace riposte
