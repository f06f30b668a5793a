#include <gmock/gmock.h>

#include "support/files.hpp"
#include "tools/scenario/scenario.hpp"

namespace riposte::test {
namespace {

/// A test room of keys follows a comment that names its section, and has them in its first column.
KeyLog documented_keys() {
  const std::string marker = "<!-- keys: ";
  KeyLog keys;
  for (const char* page : {"docs/game-file.md", "docs/geometry.md", "docs/scenarios.md"}) {
    std::string section;
    for (const std::string& line : lines_of(contents_of(source_file(page)))) {
      if (line.starts_with('#')) section.clear();
      if (line.starts_with(marker))
        section = line.substr(marker.size(), line.find(" -->") - marker.size());
      if (!section.empty() && line.starts_with("| `"))
        keys.emplace(section, line.substr(3, line.find('`', 3) - 3));
    }
  }
  return keys;
}

/// The loader looks for every key that a test room could have, whether or not it is there.
KeyLog keys_that_the_loader_knows() {
  KeyLog keys;
  for (const char* folder : {"examples", "tests/scenarios"}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(source_file(folder))) {
      if (scenario::is_scenario(file)) scenario::run(file, &keys);
    }
  }
  Folder folder;
  scenario::run(
      folder.write("shapes.toml", "include = ['" + source_file("examples/arena/game.toml") +
                                      "']\nconduct.weights = {}"),
      &keys);
  return keys;
}

TEST(Reference, ListsExactlyTheKeysThatTheLoaderKnows) {
  const KeyLog known = keys_that_the_loader_knows();
  EXPECT_GT(known.size(), 200);
  EXPECT_THAT(documented_keys(), ::testing::ContainerEq(known));
}

}  // namespace
}  // namespace riposte::test
