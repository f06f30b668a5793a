// The server's log: an event's name and its fields, as text or JSON, on standard error. A thread of
// its own writes it, and drops the oldest lines when it falls behind, so no caller ever waits.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace riposte::log {

struct Options {
  std::string format = "text";
  std::string level = "info";
};

/// Nothing is logged unless one of these exists.
class Output {
 public:
  explicit Output(const Options& options);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  /// Writes what is left, for up to a second.
  ~Output();
};

struct Field {
  Field(std::string_view name, std::string_view text) : key(name), value(text) {}
  Field(std::string_view name, std::integral auto number)
      : key(name), value(std::to_string(number)), is_number(true) {}

  std::string_view key;
  std::string value;
  bool is_number = false;
};

enum class Level : std::uint8_t { debug = 1, info, warning, error };

void write(Level level, std::string_view event, std::initializer_list<Field> fields);

inline void info(std::string_view event, std::initializer_list<Field> fields) {
  write(Level::info, event, fields);
}
inline void warning(std::string_view event, std::initializer_list<Field> fields) {
  write(Level::warning, event, fields);
}
inline void error(std::string_view event, std::initializer_list<Field> fields) {
  write(Level::error, event, fields);
}

}  // namespace riposte::log
