#include "game_file/names.hpp"

#include <algorithm>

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

bool NameList::has(std::string_view name) const {
  return std::ranges::find(views_, name) != views_.end();
}

void NameList::add_each(const std::vector<Node>& nodes) {
  for (const Node& node : nodes) {
    std::string name;
    read(node, name);
    if (node.is<std::string>()) add(name, node);
  }
}

}  // namespace riposte
