#include "text/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <system_error>
#include <utility>

#include <fmt/format.h>

namespace riposte {
namespace {

constexpr std::array<std::pair<std::string_view, double>, 8> time_units{{{"ms", 1},
                                                                         {"s", 1e3},
                                                                         {"sec", 1e3},
                                                                         {"m", 6e4},
                                                                         {"min", 6e4},
                                                                         {"h", 36e5},
                                                                         {"hr", 36e5},
                                                                         {"d", 864e5}}};
constexpr double max_milliseconds = 365 * 864e5;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// The length of the control character that the text starts with, or 0.
std::size_t control_length(std::string_view text) {
  const auto byte = [&](std::size_t i) {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
  };
  if (byte(0) < 0x20 || byte(0) == 0x7F) return 1;
  if (byte(0) == 0xC2 && 0x80 <= byte(1) && byte(1) <= 0x9F) return 2;
  // The line separators, and the marks that reorder the text after them.
  const bool separates = byte(1) == 0x80 && 0xA8 <= byte(2) && byte(2) <= 0xAE;
  const bool isolates = byte(1) == 0x81 && 0xA6 <= byte(2) && byte(2) <= 0xA9;
  return byte(0) == 0xE2 && (separates || isolates) ? 3 : 0;
}

}  // namespace

tl::expected<std::chrono::milliseconds, std::string> parse_duration(std::string_view text) {
  text = trimmed(text);
  double amount = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), amount);
  const std::string unit = lower_case(trimmed({rest, text.end()}));
  const auto* known = std::ranges::find(time_units, unit, [](auto row) { return row.first; });
  if (error == std::errc{} && amount == 0 && unit.empty()) return {};
  if (error != std::errc{} || known == time_units.end() || !std::isfinite(amount)) {
    return tl::unexpected(R"(must be a time with a unit, such as "250ms", "1.5s" or "2min", not )" +
                          in_quotes(text));
  }
  const double total = amount * known->second;
  if (total < 0 || total > max_milliseconds)
    return tl::unexpected<std::string>("must be 0 to 365 days");
  return std::chrono::milliseconds(std::llround(total));
}

std::string format_duration(std::chrono::milliseconds duration) {
  if (duration.count() < 1000) return fmt::format("{}ms", duration.count());
  return fmt::format("{}s", std::chrono::duration<double>(duration).count());
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if ('A' <= letter && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::size_t length = control_length(text);
    if (length == 0) out += text.front();
    for (const char byte : text.substr(0, length)) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

std::string in_quotes(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return '"' + printable(escaped) + '"';
}

std::string escaped_for_html(std::string_view text) {
  std::string out;
  for (const char letter : text) {
    const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    out += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return out;
}

std::string system_message(int error) { return std::generic_category().message(error); }

}  // namespace riposte
