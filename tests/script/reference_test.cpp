#include <regex>
#include <set>

#include <gmock/gmock.h>

#include "script/program.hpp"
#include "support/files.hpp"

namespace riposte::test {
namespace {

std::vector<std::string> matches_in(const std::string& text, const char* pattern) {
  const std::regex regex(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), regex, 1), {}};
}

/// Of one row, in a table that follows a comment such as "api: Unit".
void add_names(const std::string& table, const std::string& row, std::set<std::string>& names) {
  const std::vector<std::string> cells = matches_in(row, R"(\|((?:\\\||[^|])*))");
  const std::vector<std::string> first = matches_in(cells.at(0), "`([a-z_]+\\(?)");
  if (table == "handlers" && !first.empty()) {
    for (const std::string& owner : matches_in(cells.at(1), "([a-z]+)")) {
      for (const std::string& each : owner == "unit"
                                         ? std::vector<std::string>{"status", "archetype", "room"}
                                         : std::vector{owner})
        names.insert({each, each + "." + first[0]});
    }
  } else if (table == "library") {
    const std::vector<std::string> library = matches_in(cells.at(0), "([a-z]+)");
    for (const std::string& name : matches_in(cells.at(1), "`([a-z]+)`"))
      names.insert(library.empty() ? name : library[0] + "." + name);
  } else if (table.starts_with("api: ") && !first.empty()) {
    const bool call = first[0].ends_with('(');
    const std::string name = first[0].substr(0, first[0].find('('));
    names.insert(table == "api: globals" ? name : table.substr(5) + (call ? ":" : ".") + name);
  }
}

TEST(ScriptReference, ListsExactlyTheNamesThatAScriptHas) {
  std::set<std::string> documented{"timer"};
  std::string table;
  for (const std::string& line : lines_of(contents_of(source_file("docs/script-reference.md")))) {
    if (line.starts_with("<!-- ")) table = matches_in(line, "<!-- (.*) -->").at(0);
    if (line.starts_with('|')) add_names(table, line, documented);
  }
  const std::vector<std::string> known = script::api_names();
  EXPECT_GT(known.size(), 200);
  EXPECT_THAT(documented, ::testing::ContainerEq(std::set(known.begin(), known.end())));
}

}  // namespace
}  // namespace riposte::test
