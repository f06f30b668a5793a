#include "config/node.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/match.hpp"
#include "config/spelling.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

std::string summary_of(const Value& value) {
  constexpr std::size_t longest = 40;
  return match(
      value.data, [](std::monostate) -> std::string { return "a null or a date"; },
      [](const std::string& text) {
        return text.size() > longest ? "a long text" : "the text " + in_quotes(text);
      },
      [](const Value::List& list) { return fmt::format("a list of {}", list.size()); },
      [](const Value::Table&) -> std::string { return "a table"; },
      [](auto plain) { return fmt::to_string(plain); });
}

template <class Unit>
void read_scaled(const Node& node, Unit& out, double scale, double limit, std::string_view unit) {
  if (const auto count = node.scaled(scale, limit, unit))
    out.count = static_cast<decltype(out.count)>(*count);
}

std::optional<std::int64_t> whole_number(const Node& node, double limit) {
  const auto number = node.number();
  if (!number) return std::nullopt;
  if (*number == std::trunc(*number)) return node.scaled(1, limit, "");
  node.expected("a whole number");
  return std::nullopt;
}

}  // namespace

std::string Node::path_to(std::string_view key) const {
  return path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key);
}

Node Node::child(std::string_view key, const Value& value) const {
  return {*reading_, value, path_to(key)};
}

void Node::fail(const std::string& problem) const {
  reading_->add(value_->place, path_, (path_.empty() ? "it" : printable(path_)) + " " + problem);
  reading_->give_up_on(path_);
}

void Node::expected(std::string_view kind) const {
  fail(fmt::format("must be {}, not {}", kind, summary_of(*value_)));
}

std::optional<double> Node::number() const {
  if (const auto* integer = std::get_if<std::int64_t>(&value_->data))
    return static_cast<double>(*integer);
  const auto* real = std::get_if<double>(&value_->data);
  if (real != nullptr && std::isfinite(*real)) return *real;
  expected(real != nullptr ? "a finite number" : "a number");
  return std::nullopt;
}

std::optional<std::int64_t> Node::scaled(double scale, double limit, std::string_view unit) const {
  const auto amount = number();
  if (!amount) return std::nullopt;
  if (std::abs(*amount) <= limit) return std::llround(*amount * scale);
  fail(fmt::format("is out of range: {} is beyond {}{}", *amount, std::copysign(limit, *amount),
                   unit));
  return std::nullopt;
}

std::vector<Node> Node::items() const {
  std::vector<Node> nodes;
  if (const auto* list = std::get_if<Value::List>(&value_->data)) {
    for (const Value& item : *list) nodes.push_back(child(std::to_string(nodes.size()), item));
  } else if (reading_->writer() == Writer::person) {
    if (is<Value::Table>()) reading_->rename(path_to("0"), path_);
    nodes.push_back(*this);
  } else {
    expected("a list");
  }
  return nodes;
}

std::vector<Node> Node::items(std::size_t count, std::string_view form) const {
  const auto* list = std::get_if<Value::List>(&value_->data);
  if (list == nullptr || list->size() != count) {
    expected(form);
    return {};
  }
  // The parts share the whole's path: "at" says more than "at.2".
  std::vector<Node> nodes;
  for (const Value& item : *list) nodes.push_back({*reading_, item, path_});
  return nodes;
}

std::vector<std::pair<std::string, Node>> Node::named() const {
  std::vector<std::pair<std::string, Node>> nodes;
  if (const auto* table = std::get_if<Value::Table>(&value_->data)) {
    for (const Member& member : *table)
      nodes.emplace_back(member.key, child(member.key, member.value));
  } else {
    expected(fmt::format("a table of names, such as [{}.NAME]", printable(path_)));
  }
  return nodes;
}

std::optional<std::size_t> Node::one_of(std::string_view what,
                                        std::span<const std::string_view> words) const {
  const auto* text = std::get_if<std::string>(&value_->data);
  if (text == nullptr) {
    expected("a name in quotes");
    return std::nullopt;
  }
  auto found = std::ranges::find(words, *text);
  if (found == words.end()) found = std::ranges::find(words, lower_case(*text), lower_case);
  if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
  report_unknown(what, *text, words);
  return std::nullopt;
}

void Node::report_unknown(std::string_view what, std::string_view word,
                          std::span<const std::string_view> known) const {
  std::string message = fmt::format("unknown {} {}", what, in_quotes(word));
  if (reading_->take_hint(known.size())) message += "; " + suggestion(word, known);
  reading_->add(value_->place, path_, std::move(message));
  reading_->give_up_on(path_);
}

void read(const Node& node, bool& out) {
  if (node.is<bool>()) {
    out = std::get<bool>(node.value().data);
  } else {
    node.expected("true or false");
  }
}

void read(const Node& node, std::string& out) {
  if (node.is<std::string>()) {
    out = std::get<std::string>(node.value().data);
  } else {
    node.expected("text in quotes");
  }
}

void read(const Node& node, int& out) {
  out = static_cast<int>(whole_number(node, 1e9).value_or(out));
}
void read(const Node& node, double& out) { out = node.number().value_or(out); }
void read(const Node& node, Health& out) {
  out.count = whole_number(node, 1e15).value_or(out.count);
}
void read(const Node& node, Length& out) { read_scaled(node, out, 1000, 1e6, " m"); }
void read(const Node& node, Speed& out) { read_scaled(node, out, 1000, 1e6, " m/s"); }
void read(const Node& node, Angle& out) { read_scaled(node, out, 100, 1e6, " degrees"); }

void read_yaw(const Node& node, Angle& out) {
  if (const auto yaw = node.number()) out = normalized(degrees(std::fmod(*yaw, 360)));
}

void read(const Node& node, Duration& out) {
  const auto parsed = parse_duration(
      node.is<std::string>() ? std::get<std::string>(node.value().data) : summary_of(node.value()));
  if (parsed) {
    out = *parsed;
  } else {
    node.fail(parsed.error());
  }
}

void read(const Node& node, GroundPoint& out) {
  const auto parts = node.items(2, "[x, z]");
  if (parts.empty()) return;
  read(parts.front(), out.x);
  read(parts.back(), out.z);
}

void read(const Node& node, Position& out) {
  const auto* list = std::get_if<Value::List>(&node.value().data);
  const bool by_person = node.reading().writer() == Writer::person;
  const bool flat = by_person && list != nullptr && list->size() == 2;
  const auto parts = node.items(flat ? 2 : 3, by_person ? "[x, y, z] or [x, z]" : "[x, y, z]");
  if (parts.empty()) return;
  read(parts.front(), out.x);
  if (!flat) read(parts[1], out.y);
  read(parts.back(), out.z);
}

}  // namespace riposte
