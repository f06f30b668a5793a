#include "config/toml.hpp"

#include <algorithm>

#include <toml++/toml.h>

#include "text/text.hpp"

namespace riposte {
namespace {

constexpr std::size_t max_key_depth = 256;

Value convert(const toml::node& node, std::string_view file);

Value::Table convert_table(const toml::table& table, std::string_view file) {
  std::vector<std::pair<const toml::key*, const toml::node*>> written;
  for (const auto& [key, node] : table) written.emplace_back(&key, &node);
  std::ranges::sort(
      written, [](auto a, auto b) { return a.first->source().begin < b.first->source().begin; });
  Value::Table members;
  for (const auto& [key, node] : written)
    members.push_back({std::string(key->str()), convert(*node, file)});
  return members;
}

Value convert(const toml::node& node, std::string_view file) {
  Value value{.place = {file, node.source().begin.line}};
  if (const auto* table = node.as_table()) {
    value.data = convert_table(*table, file);
  } else if (const auto* array = node.as_array()) {
    auto& items = value.data.emplace<Value::List>();
    for (const toml::node& item : *array) items.push_back(convert(item, file));
  } else if (const auto* text = node.as_string()) {
    value.data = text->get();
  } else if (const auto* integer = node.as_integer()) {
    value.data = integer->get();
  } else if (const auto* real = node.as_floating_point()) {
    value.data = real->get();
  } else if (const auto* boolean = node.as_boolean()) {
    value.data = boolean->get();
  }
  return value;
}

/// toml++ limits the nesting of values, but recurses once for each part of a dotted key. This finds
/// the first line that could hold too many parts: a key cannot span lines, nor hold a bare comma.
std::uint64_t line_with_deep_key(std::string_view text) {
  std::uint64_t line = 1;
  std::size_t dots = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\n') {
      ++line;
      dots = 0;
      quote = 0;
    } else if (quote != 0) {
      if (letter == quote) quote = 0;
      if (letter == '\\' && quote == '"' && text.substr(i + 1, 1) != "\n") ++i;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else if (letter == ',' || letter == '=') {
      dots = 0;
    } else if (letter == '.' && text.substr(i + 1, 1) != "." && ++dots >= max_key_depth) {
      return line;
    }
  }
  return 0;
}

/// For characters that look right, as a word processor or a web page leaves them.
std::string hint_for(std::string_view text, std::uint64_t line) {
  for (; line > 1 && text.find('\n') != std::string_view::npos; --line)
    text.remove_prefix(text.find('\n') + 1);
  text = text.substr(0, text.find('\n'));
  const auto holds = [&](std::string_view part) {
    return text.find(part) != std::string_view::npos;
  };
  if (holds("\u00A0")) return "; this line has a no-break space, so type its spaces again";
  if (holds("\u201C") || holds("\u201D")) return "; this line has curly quotes, so type plain ones";
  if (text.find('\r') + 1 < text.size() && holds("\r")) return "; lines must end in LF or CRLF";
  return "";
}

}  // namespace

tl::expected<Value, Mistake> parse_toml(std::string_view text, std::string_view file) {
  const auto failure = [&](std::uint64_t line, std::string message) {
    return tl::unexpected(Mistake{std::string(file), line, "", std::move(message)});
  };
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return failure(0, "is saved as UTF-16; save it as UTF-8");
  }
  if (const std::uint64_t line = line_with_deep_key(text); line != 0) {
    return failure(line, "a key has more than 256 parts");
  }
  try {
    return convert(toml::parse(text), file);
  } catch (const toml::parse_error& error) {
    std::string message = printable(error.description());
    if (message.find("utf-8") != std::string::npos) message += "; save the file as UTF-8";
    return failure(error.source().begin.line,
                   "not valid TOML: " + message + hint_for(text, error.source().begin.line));
  }
}

}  // namespace riposte
