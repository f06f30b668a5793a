#include "tools/judge.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace riposte::test {
namespace {

using ::testing::HasSubstr;

std::string line_with(const std::string& area, const std::string& body = R"("shape":"point")") {
  return R"({"id":7,"area":{)" + area + R"(},"body":{)" + body + "}}";
}

std::string error_of(const std::string& line) {
  const Answer answer = judge_line(line, 3);
  return answer.bad ? nlohmann::json::parse(answer.json).at("error").get<std::string>()
                    : "no error";
}

TEST(Judge, GivesGapsInMetres) {
  const std::string line = line_with(R"("shape":"Circle","radius":5,"height":[0,2])",
                                     R"("shape":"point","at":[0,2.5,6.25])");
  EXPECT_EQ(judge_line(line, 1).json, R"({"id":7,"hit":false,"gap":1.25,"gap_y":0.5})");
}

TEST(Judge, GivesThePointOfImpact) {
  EXPECT_EQ(judge_line(line_with(R"("shape":"ray","length":9,"pitch":90)",
                                 R"("shape":"capsule","radius":0.5,"at":[-1,4,0],"to":[1,4,0])"),
                       1)
                .json,
            R"({"id":7,"hit":true,"gap":0,"gap_y":0,"impact":[0,3.5,0]})");
}

TEST(Judge, AgreesWithEveryShot) {
  const std::vector<std::string> lines =
      lines_of(contents_of(source_file("tests/data/shots.jsonl")));
  EXPECT_EQ(lines.size(), 600);
  for (const std::string& line : lines) {
    const auto expected = nlohmann::json::parse(line).at("expect");
    const auto answer = nlohmann::json::parse(judge_line(line, 1).json);
    ASSERT_EQ(answer.at("hit"), expected.at("hit")) << line;
    ASSERT_NEAR(answer.at("gap").get<double>(), expected.at("gap").get<double>(), 0.000'15) << line;
  }
}

TEST(Judge, RepeatsAnyIdAsItWasWritten) {
  const std::string rest = R"("area":{"shape":"circle","radius":1},"body":{"shape":"point"}})";
  for (const std::string id :
       {"18446744073709551615", "123456789012345678901234567890", "1.50", R"("騎士 \"a\"")"}) {
    EXPECT_THAT(judge_line(fmt::format(R"({{"id":{},{})", id, rest), 1).json,
                HasSubstr(fmt::format(R"({{"id":{},"hit":true)", id)));
  }
  EXPECT_THAT(judge_line("{" + rest, 1).json, HasSubstr(R"({"id":null,"hit":true)"));
}

TEST(Judge, NamesTheLineAndTheFieldOfAMistake) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {line_with(R"("shape":"circle","raduis":5)"),
       R"(area: unknown key "raduis"; did you mean "radius"?)"},
      {line_with(R"("shape":"circel","radius":5)"),
       R"(area.shape: unknown shape "circel"; did you mean "circle"?)"},
      {line_with(R"("shape":"circle","radius":1,"yaw":null)"),
       "area.yaw must be a number, not a null or a date"},
      {line_with(R"("shape":"circle")"), "area.radius is missing"},
      {line_with(R"("shape":"circle","radius":-5)"), "area.radius must be at least 1 mm"},
      {line_with(R"("shape":"circle","radius":"5")"),
       R"(area.radius must be a number, not the text "5")"},
      {line_with(R"("shape":"circle","radius":1,"radius":2)"), "area.radius is given twice"},
      {line_with(R"("shape":"circle","radius":1e999)"), "area.radius must be a finite number"},
      {line_with(R"("shape":"circle","radius":NaN)"),
       "area.radius is not valid JSON at column 43: NaN and Infinity are not allowed"},
      {line_with(R"("shape":"circle","radius":1,"at":[1,2])"),
       "area.at must be [x, y, z], not a list of 2"},
      {line_with(R"("shape":"circle","radius":1)", R"("shape":"point","at":[3e6,0,0])"),
       "body.at is out of range: 3000000 is beyond 1000000 m"},
      {R"({"area":{"shape":"circle","radius":1}})", "body is missing"},
      {"[1]", "it must be a table of keys and values, not a list of 1"},
      {"\xFF", "the line is not valid JSON at column 1"},
      {std::string(100'000, '['), "the line is nested more than 32 deep"},
      {std::string(max_json_line + 1, 'x'), "the line is longer than the limit of 1 MiB"}};
  for (const auto& [line, error] : cases) EXPECT_EQ(error_of(line), "line 3: " + error);
}

TEST(Judge, TakesAPolygonThatRepeatsItsFirstPoint) {
  EXPECT_EQ(error_of(line_with(R"("shape":"polygon","points":[[0,0],[1,0],[0,1],[0,0]])")),
            "no error");
}

}  // namespace
}  // namespace riposte::test
