#include "game_file/game_file.hpp"

#include <set>

#include "support/arena.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view knight = R"([archetype.knight]
health = 100
speed = 6
body = { shape = "cylinder", radius = 0.4, height = 1.8 }
skills = ["cleave"]

[skill.cleave]
)";

std::vector<std::string> mistakes_in(std::string_view text) {
  const LoadedGame game = parse_game(text, "arena.toml");
  std::vector<std::string> lines;
  if (game) return lines;
  for (const Mistake& mistake : game.error()) lines.push_back(describe(mistake));
  return lines;
}

/// The text starts on line 8.
std::vector<std::string> mistakes_in_skill(const std::string& text) {
  return mistakes_in(std::string(knight) + text);
}

TEST(GameFile, TheBuiltInArenaHasASkillOfEachShape) {
  std::set<std::size_t> shapes;
  const auto arena = game_of(default_arena());
  for (const Skill& skill : arena->skills) {
    if (const auto* area = std::get_if<Area>(&skill.strikes.at(0).delivery))
      shapes.insert(area->shape.index());
  }
  EXPECT_EQ(shapes.size(), std::variant_size_v<AreaShape>);
}

TEST(GameFile, AMisspeltKeyIsOneMistakeWithItsMend) {
  EXPECT_THAT(mistakes_in_skill("\narea = { shape = \"sector\", raduis = 5, angle = 60 }"),
              ElementsAre(R"(arena.toml:9: unknown key "raduis"; did you mean "radius"?)"));
}

TEST(GameFile, AllMistakesAreListedAtOnceInOrder) {
  EXPECT_THAT(
      mistakes_in_skill(R"(area = { shape = "sector", radius = -5, angle = 60 }
cooldown = 1.5
damage = 2.5
aim = "pont"
[game]
tick_rate = 500
[[spawn]]
at = [nan, 0, 0]
team = "green")"),
      ElementsAre("arena.toml:8: skill.cleave.area.radius must be at least 1 mm",
                  HasSubstr("arena.toml:9: skill.cleave.cooldown must be a time with a unit"),
                  "arena.toml:10: skill.cleave.damage must be a whole number, not 2.5",
                  R"(arena.toml:11: unknown aim "pont"; did you mean "point"?)",
                  "arena.toml:13: game.tick_rate must be 1 to 128",
                  "arena.toml:15: spawn.0.at must be a finite number, not nan",
                  R"(arena.toml:16: unknown team "green"; there are none)"));
}

TEST(GameFile, ASwingNeedsItsHitboxes) {
  EXPECT_THAT(mistakes_in_skill("hitboxes = [\"axe\"]\nactive = \"1s\""),
              ElementsAre(HasSubstr("arena.toml:5: ")));
}

TEST(GameFile, WhatIsNoGameAtAllGetsAMessage) {
  EXPECT_THAT(mistakes_in(""), ElementsAre(HasSubstr("archetype is missing")));
  EXPECT_THAT(mistakes_in("\n[game"), ElementsAre(HasSubstr("arena.toml:2: not valid TOML")));
  EXPECT_THAT(mistakes_in("\xFF\xFE["),
              ElementsAre("arena.toml: is saved as UTF-16; save it as UTF-8"));
  EXPECT_THAT(mistakes_in("a = " + std::string(100'000, '[')),
              ElementsAre(HasSubstr("not valid TOML")));
  std::string deep_key;
  for (int i = 0; i < 100'000; ++i) deep_key += "a.";
  EXPECT_THAT(mistakes_in(deep_key + "a = 1"),
              ElementsAre("arena.toml:1: a key has more than 256 parts"));
}

TEST(GameFile, OrdinaryVariationsLoadTheSame) {
  const auto game = game_of(
      "\xEF\xBB\xBF[archetype.\"騎士\"]\r\nhealth = 100.0\r\nspeed = 6\r\nskills = \"Удар\"\r\n"
      "body = { shape = \"Cylinder\", radius = 1, height = 2 }\r\n"
      "[skill.\"Удар\"]\r\narea = { shape = \"SECTOR\", radius = 5, angle = 60.0 }\r\ncooldown = "
      "\"1.5 S\"\r\nwindup = 0");
  EXPECT_EQ(game->archetypes.at(0).name, "騎士");
  EXPECT_THAT(game->archetypes.at(0).skills, ElementsAre(SkillId{0}));
  EXPECT_EQ(game->skills.at(0).cooldown, 1500ms);
  EXPECT_EQ(
      std::get<Sector>(std::get<Area>(game->skills.at(0).strikes.at(0).delivery).shape).radius,
      5_m);
}

TEST(GameFile, ALongListOfDecimalsIsNoDeepKey) {
  std::string points;
  for (int i = 0; i < 200; ++i)
    points += "[" + std::to_string(i * 0.5) + ", " + std::to_string(i * i * 0.01) + "],";
  EXPECT_THAT(mistakes_in_skill("area = { shape = \"polygon\", points = [" + points + "] }"),
              IsEmpty());
}

}  // namespace
}  // namespace riposte::test
