#include "config/fields.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "config/spelling.hpp"
#include "text/text.hpp"

namespace riposte {

Fields::Fields(Node node, std::string_view section) : node_(std::move(node)), section_(section) {
  if (const auto* table = std::get_if<Value::Table>(&node_.value().data)) {
    members_ = *table;
  } else {
    node_.expected("a table of keys and values");
  }
}

const Member* Fields::member(std::string_view key) const {
  const auto found = std::ranges::find(members_, key, &Member::key);
  return found == members_.end() ? nullptr : &*found;
}

std::optional<Node> Fields::find(std::string_view key) {
  if (std::ranges::find(asked_, key) == asked_.end()) asked_.push_back(key);
  node_.reading().note_key(section_, key);
  const Member* found = member(key);
  if (found == nullptr) return std::nullopt;
  Node child = node_.child(key, found->value);
  if (std::ranges::count(members_, key, &Member::key) > 1) child.fail("is given twice");

  return child;
}

std::optional<Node> Fields::require(std::string_view key) {
  auto found = find(key);
  if (!found && node_.is<Value::Table>()) missing_.push_back(key);
  return found;
}

std::vector<Node> Fields::items(std::string_view key) {
  const auto found = find(key);
  return found ? found->items() : std::vector<Node>{};
}

std::vector<std::pair<std::string, Node>> Fields::named(std::string_view key) {
  const auto found = find(key);
  if (!found) return {};
  return found->named();
}

void Fields::finish() {
  Reading& reading = node_.reading();
  for (const Member& written : members_) {
    if (reading.full()) break;
    if (others_allowed_ || std::ranges::find(asked_, written.key) != asked_.end()) continue;
    reading.add(
        written.value.place, node_.path(),
        fmt::format("unknown key {}; {}", in_quotes(written.key), suggestion(written.key, asked_)));
    if (const auto meant = closest(written.key, asked_)) {
      std::erase(missing_, *meant);
      reading.give_up_on(node_.path_to(*meant));
    }
  }
  for (const std::string_view key : missing_) node_.child(key, node_.value()).fail("is missing");
}

}  // namespace riposte
