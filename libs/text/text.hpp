// Reads and writes the small pieces of text that people type and read.
#pragma once

#include <chrono>
#include <concepts>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace riposte {

/// Such as "250ms" or "1.5 s", to the nearest millisecond. An error reads on from a field's name.
tl::expected<std::chrono::milliseconds, std::string> parse_duration(std::string_view text);
std::string format_duration(std::chrono::milliseconds duration);

/// Such as "1 room" or "3 rooms".
std::string pluralized(std::integral auto count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

/// Only ASCII letters change.
std::string lower_case(std::string_view text);

/// Escapes what could break a line or steer a terminal. Other letters stay as they are.
std::string printable(std::string_view text);
/// Printable, and in double quotes.
std::string in_quotes(std::string_view text);

/// For an element's text, or an attribute's value in quotes.
std::string escaped_for_html(std::string_view text);

/// The C library's words for an `errno`.
std::string system_message(int error);

}  // namespace riposte
