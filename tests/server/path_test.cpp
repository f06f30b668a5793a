#include "tools/path.hpp"

#include <nlohmann/json.hpp>

#include "support/arena.hpp"
#include "support/files.hpp"

namespace riposte::test {
namespace {

class PathCases : public ::testing::Test {
 protected:
  static Position position_in(const nlohmann::json& point) {
    return at(point.at(0).get<double>(), point.at(2).get<double>());
  }

  Arena arena{game_of(contents_of(source_file("tests/data/paths.toml")))};
  std::vector<std::string> lines = lines_of(contents_of(source_file("tests/data/paths.jsonl")));
};

TEST_F(PathCases, AreNearlyTheShortest) {
  double excess = 0;
  for (const std::string& line : lines) {
    const auto answer = nlohmann::json::parse(path_line(arena.world(), line, 1).json);
    const auto expected = nlohmann::json::parse(line).at("expect");
    ASSERT_EQ(answer.at("found"), !expected.is_null()) << line;
    if (expected.is_null()) continue;
    const double ratio = answer.at("length").get<double>() / expected.get<double>();
    EXPECT_THAT(ratio, ::testing::AllOf(::testing::Ge(0.999), ::testing::Le(1.03))) << line;
    excess += ratio - 1;
  }
  EXPECT_GT(lines.size(), 100);
  EXPECT_LE(excess / static_cast<double>(lines.size()), 0.005);
}

TEST_F(PathCases, ArriveWhenTheyAreWalked) {
  std::vector<std::pair<EntityId, Position>> goals;
  for (const std::string& line : lines) {
    const auto question = nlohmann::json::parse(line);
    if (question.at("expect").is_null()) continue;
    goals.emplace_back(
        arena.spawn(question.at("archetype").get<std::string>(), position_in(question.at("from"))),
        position_in(question.at("to")));
    arena.order(GoTo{goals.back().first, goals.back().second});
  }
  arena.run_for(40s);
  for (const auto& [walker, goal] : goals) EXPECT_EQ(arena[walker].pose.at, goal);
  EXPECT_EQ(arena.all<PathPlanned>().size(), goals.size()) << "one has had to look again";
}

TEST_F(PathCases, AreAnsweredInMetresOrWithTheirMistakes) {
  const auto answer = [&](std::string_view line) { return path_line(arena.world(), line, 4).json; };
  EXPECT_EQ(answer(R"({"id":"a","from":[100,0,100],"to":[103,0,104]})"),
            R"({"id":"a","found":true,"length":5,"points":[[100,0,100],[103,0,104]]})");
  EXPECT_EQ(answer(R"({"from":[100,0,100],"to":[130,0,100]})"),
            R"({"id":null,"found":false,"length":20,"points":[[100,0,100],[120,0,100]]})");
  EXPECT_THAT(answer(R"({"archetype":"oger","from":[0,0,0],"to":[1,0,0]})"),
              ::testing::HasSubstr(
                  R"(line 4: archetype: unknown archetype \"oger\"; did you mean \"ogre\"?)"));
  EXPECT_THAT(answer(R"({"from":[0,0,0]})"), ::testing::HasSubstr("to is missing"));
}

}  // namespace
}  // namespace riposte::test
