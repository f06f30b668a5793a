// `riposte map import`, as a user runs it.
#include "maps/levels.hpp"
#include "support/process.hpp"

namespace riposte::test {
namespace {

class ImportCommand : public ::testing::Test {
 protected:
  int run(const Words& flags) {
    Words words{"map", "import", level};
    words.insert(words.end(), flags.begin(), flags.end());
    Process process(riposte(words));
    const int status = process.wait();
    out = process.out();
    err = process.err();
    return status;
  }

  [[nodiscard]] std::ptrdiff_t file_count() const {
    return std::distance(std::filesystem::directory_iterator(folder / ""), {});
  }

  Folder folder;
  std::string level =
      folder.write("level.obj", obj_floor(-5, -5, 5, 5) + obj_floor(9, 0, 12, 3, 2));
  std::string map = folder / "level.map";
  std::string out;
  std::string err;
};

TEST_F(ImportCommand, WritesAMapADrawingAndAReport) {
  ASSERT_EQ(run({"-o", map, "--svg", folder / "level.svg", "--spawn", "-1,0,-1", "--spawn", "0,4,0",
                 "--spawn", "10,0,1", "--spawn", "50, 0, 0"}),
            0)
      << err;
  EXPECT_TRUE(Map::decode(contents_of(map)));
  EXPECT_THAT(err, HasSubstr("Finding the floors"));
  EXPECT_THAT(out, HasSubstr("Islands: 2\n"));
  EXPECT_THAT(out, HasSubstr("Spawn points off the ground: 3 of 4\n"
                             "  [0, 4, 0] is 4 m above the floor\n"
                             "  [10, 0, 1] is 2 m below the floor\n"
                             "  [50, 0, 0] has no floor above or below it\n"));
  EXPECT_THAT(contents_of(folder / "level.svg"),
              ::testing::AllOf(::testing::StartsWith("<svg "), ::testing::EndsWith("</svg>\n")));
  EXPECT_EQ(file_count(), 3);
}

TEST_F(ImportCommand, RecordsItsFlags) {
  ASSERT_EQ(run({"-o", map, "--navmesh", "--radius", "0.35", "--step", "0.3", "--scale", "2"}), 0);
  const auto decoded = Map::decode(contents_of(map)).value();
  EXPECT_EQ(data_of(*decoded).radius, 0.35_m);
  EXPECT_EQ(data_of(*decoded).step, 0.3_m);
  EXPECT_EQ(floor_under(*decoded, point_at(23, 9, 5)), 4_m);
}

TEST_F(ImportCommand, AFailureLeavesTheOldMapAsItWas) {
  folder.write("level.map", "old");
  for (const auto& [flags, problem] : std::vector<std::pair<Words, std::string>>{
           {{"-o", map, "--up", "z"}, "has no floor"},
           {{"-o", map, "--svg", folder / "none/level.svg"}, "cannot be written"},
           {{"-o", folder / ""}, "cannot be written"},
           {{"-o", level}, "must be different files"},
           {{"-o", map, "--spawn", "1,2"}, "must be X,Y,Z"},
           {{"-o", map, "--scale", "0"}, "--scale"},
           {{"-o", map, "--step", "nan"}, "--step"},
           {{"-o", map, "--radius", "1"}, "--navmesh"}}) {
    EXPECT_EQ(run(flags), 2);
    EXPECT_THAT(err, HasSubstr(problem));
    EXPECT_EQ(contents_of(map), "old");
    EXPECT_EQ(file_count(), 2);
  }
}

TEST_F(ImportCommand, RefusesAHugeFileWithoutReadingIt) {
  std::filesystem::resize_file(level, (std::uintmax_t{512} << 20U) + 1);
  EXPECT_EQ(run({"-o", map}), 2);
  EXPECT_THAT(err, HasSubstr("level.obj: is larger than the limit of 512 MiB"));
}

}  // namespace
}  // namespace riposte::test
