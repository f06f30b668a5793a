#include "game_file/names.hpp"

#include "text/text.hpp"

namespace riposte {

void NameList::add(const std::string& name, const Node& where) {
  constexpr std::size_t max_name = 128;
  if (name.empty() || name.size() > max_name) {
    where.fail("needs a name of 1 to 128 bytes");
  } else if (has(name)) {
    where.fail("repeats the name " + in_quotes(name));
  }
  add(name);
}

void NameList::add(std::string_view name) {
  const std::size_t place = size();
  places_.emplace(views_.emplace_back(names_.emplace_back(name)), place);
  lower_case_places_.emplace(lower_case(name), place);
}

std::optional<std::size_t> NameList::look_up(const Node& node) const {
  const auto* name = std::get_if<std::string>(&node.value().data);
  if (name == nullptr) return node.one_of(what_, {});
  if (const auto exact = places_.find(*name); exact != places_.end()) return exact->second;
  if (const auto loose = lower_case_places_.find(lower_case(*name));
      loose != lower_case_places_.end())
    return loose->second;
  node.report_unknown(what_, *name, views_);
  return std::nullopt;
}

void NameList::add_each(const std::vector<Node>& nodes) {
  for (const Node& node : nodes) {
    std::string name;
    read(node, name);
    if (node.is<std::string>()) add(name, node);
  }
}

}  // namespace riposte
