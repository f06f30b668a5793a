#include "game_file/game_file.hpp"

#include <set>

#include "support/arena.hpp"
#include "support/files.hpp"
#include "support/grid_map.hpp"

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

// A ray or a sphere would shut release 1's clients out of it.
TEST(GameFile, TheBuiltInArenaHasASkillOfEachFlatShape) {
  std::set<std::size_t> shapes;
  const auto arena = game_of(default_arena());
  for (const Skill& skill : arena->skills) {
    for (const Area& area : outline_of(skill, *arena).areas) shapes.insert(area.shape.index());
  }
  EXPECT_THAT(shapes, ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST(GameFile, SaysWhatAKeyOfHeightLacks) {
  EXPECT_THAT(mistakes_in_skill("knock_up = 2\naim = 'self'"),
              ElementsAre("arena.toml:8: skill.cleave.knock_up needs game.gravity or game.map"));
  EXPECT_THAT(mistakes_in_skill("aim = 'self'\n[[link]]\nfrom = [0, 0]\nto = [1, 0]"),
              ElementsAre(HasSubstr("link needs game.map")));
  EXPECT_THAT(mistakes_in_skill("area = { shape = 'ray', length = 5, height = [0, 1] }"),
              ElementsAre(HasSubstr("height does not go with a ray or a sphere")));
}

TEST(GameFile, KeepsItsMapAmongItsFilesAndNamesABadOne) {
  Folder folder;
  const std::string bytes(grid_map({.cells = 4})->bytes());
  const std::string game =
      folder.write("game.toml", std::string(knight) + "aim = 'self'\n[game]\nmap = 'level.map'");
  const auto mistake = [&] { return describe(load_game(game).error().at(0)); };
  EXPECT_THAT(mistake(), AllOf(HasSubstr("game.toml:10: game.map"), HasSubstr("No such file")));
  folder.write("level.map", "v 0 0 0");
  EXPECT_THAT(mistake(), HasSubstr("is not a map; make one with `riposte map import`"));
  folder.write("level.map", bytes.substr(0, bytes.size() - 4));
  EXPECT_THAT(mistake(), HasSubstr("is damaged or cut short"));

  std::vector<SourceFile> files;
  folder.write("level.map", bytes);
  const auto loaded = load_game(game, {.files = &files}).value();
  EXPECT_EQ(loaded->gravity, Speed(9810));
  std::filesystem::remove(folder / "level.map");
  EXPECT_EQ(restore_game(files).value()->map, loaded->map) << "it is decoded only once";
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

TEST(GameFile, MistakesInFormulasStrikesAndEffectsAreFoundWhereTheyAreWritten) {
  const std::string area = "area = { shape = 'circle', radius = 1 }\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {area + "damage = { base = 1, sped = 2 }",
       R"(9: unknown attribute "sped"; did you mean "speed"?)"},
      {area + "damage = [1, -2]", "9: skill.cleave.damage must be 0 to 10^15"},
      {area + "cooldown = { target.speed = '1s' }",
       "9: skill.cleave.cooldown cannot use a target's attributes"},
      {"area = { shape = 'sector', radius = 1, angle = [90, 400] }",
       "8: skill.cleave.area.angle must be more than 0 and at most 360"},
      {area + "damage = 1\neffects = [\n{ heal = 1 },\n{ heal = 1, chance = 30 }]",
       "12: skill.cleave.effects.1.chance must be 0 to 1"},
      {area + "status = 'stunn'", R"(9: unknown status "stunn"; did you mean "stun"?)"},
      {area + "lasts = '3s'", "7: skill.cleave.pulse is needed"},
      {area + "active = '3s'", "9: skill.cleave.active only goes with hitboxes"},
      {area + "projectile = { speed = 1, range = 1 }",
       R"(9: skill.cleave.projectile cannot go with "area")"},
      {area + "aim = 'point'\nrange = 1\nfollows = true",
       "11: skill.cleave.follows has nobody to follow"},
      {area + "falloff = { from = 3, to = 2, factor = 0 }",
       "9: skill.cleave.falloff.from must not be beyond"},
      {"projectile = { speed = 1, range = 1 }\ntargets = 'self'",
       "9: skill.cleave.targets must name more than the caster"},
      {"projectile = { speed = 1, range = 1 }\nat_caster = true",
       "9: skill.cleave.at_caster only goes with"},
      {"damage = 5", "7: skill.cleave can reach nobody"},
      {"[[skill.cleave.strike]]\n" + area + "[[skill.cleave.strike]]\n" + area + "times = 3",
       "10: skill.cleave.strike.1.interval is needed"},
      {area + "cast = 'b'\n[skill.b]\nprojectile = { speed = 1, range = 1, then = 'cleave' }",
       "7: skill.cleave starts itself again: cleave -> b -> cleave"},
      {area + "[[wall]]\npoints = [[-1, 0], [1, 0]]\n[[npc]]\narchetype = 'knight'",
       "11: npc.0.at is in a wall"}};
  for (const auto& [text, mistake] : cases)
    EXPECT_THAT(mistakes_in_skill(text), ElementsAre(HasSubstr("arena.toml:" + mistake))) << text;
}

TEST(GameFile, AnyValueOfAnotherKindIsAMistakeAndNeverACrash) {
  int refused = 0;
  for (const char* file :
       {"examples/moba/skills.toml", "examples/raid/boss.toml", "examples/brawler/game.toml"}) {
    const std::string text = contents_of(source_file(file));
    std::mt19937_64 random(1);
    for (std::size_t at = text.find(" = "); at != std::string::npos;
         at = text.find(" = ", at + 1)) {
      const std::array values{"[]",   "{}",   "-1",         "1e300", "\"\"",
                              "[[]]", "[{}]", "1979-05-27", "true"};
      refused += mistakes_in(text.substr(0, at + 3) + values.at(random() % values.size()) +
                             text.substr(text.find('\n', at)))
                         .empty()
                     ? 0
                     : 1;
    }
  }
  EXPECT_GT(refused, 300);
}

TEST(Includes, MergeTablesJoinListsAndGiveWayToTheirIncluder) {
  Folder folder;
  folder.write("parts/base.toml",
               std::string(knight) + "aim = 'self'\n[[wall]]\npoints = [[5, 5]]");
  folder.write("parts/more.toml", "include = 'base.toml'\n[[wall]]\npoints = [[6, 6]]");
  const auto game =
      load_game(folder.write("game.toml", R"(include = ['parts\more.toml', "parts/base.toml"]
    archetype.knight.health = 7)"))
          .value();
  EXPECT_EQ(game->walls.size(), 2);
  EXPECT_EQ(game->archetypes.at(0).health, 7_hp);
  EXPECT_EQ(game->archetypes.at(0).speed, Speed{6000});
}

TEST(Includes, NameACycleAClashAMissingFileAndTheFileOfAMistake) {
  Folder folder;
  const auto mistake_of = [&](const std::string& text) {
    return describe(load_game(folder.write("a.toml", text)).error().at(0));
  };
  const std::string a = folder / "a.toml";
  const std::string b = folder.write("b.toml", "include = ['a.toml']");
  const std::string c = folder.write("c.toml", "\ngame.tick_rate = 0");
  const std::string d = folder.write("d.toml", "game.tick_rate = 1");
  EXPECT_EQ(mistake_of("include = ['b.toml']"),
            b + ":1: these files include each other: " + a + " -> " + b + " -> " + a);
  EXPECT_EQ(mistake_of("include = ['c.toml', 'd.toml']"),
            d + ":1: game.tick_rate is also set at " + c + ":2");
  EXPECT_THAT(mistake_of("include = ['e.toml']"),
              AllOf(HasSubstr(a + ":1: "), HasSubstr("e.toml\" cannot be read")));
  EXPECT_EQ(mistake_of("include = ['c.toml']\n" + std::string(knight) + "aim = 'self'"),
            c + ":2: game.tick_rate must be 1 to 128");
}

TEST(GameFile, WhatIsNoGameAtAllGetsAMessage) {
  EXPECT_THAT(mistakes_in(""), ElementsAre(HasSubstr("archetype is missing")));
  EXPECT_THAT(mistakes_in("\n[game"), ElementsAre(HasSubstr("arena.toml:2: not valid TOML")));
  EXPECT_THAT(mistakes_in("\xFF\xFE["),
              ElementsAre("arena.toml: is saved as UTF-16; save it as UTF-8"));
  EXPECT_THAT(mistakes_in("a = " + std::string(100'000, '[')),
              ElementsAre(HasSubstr("not valid TOML")));
  EXPECT_THAT(mistakes_in("\ngame.name\u00A0= 'a'"), ElementsAre(HasSubstr("no-break space")));
  EXPECT_THAT(mistakes_in("game.name = \u201Ca\u201D"), ElementsAre(HasSubstr("curly quotes")));
  EXPECT_THAT(mistakes_in("# a\rgame.name = 'a'\r"), ElementsAre(HasSubstr("LF or CRLF")));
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
  EXPECT_EQ(game->archetypes.at(0).skills.size(), 1);
  const SkillOutline skill = outline_of(game->skills.at(0), *game);
  EXPECT_EQ(skill.cooldown, Tick{45});
  EXPECT_EQ(std::get<Sector>(skill.areas.at(0).shape).radius, 5_m);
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
