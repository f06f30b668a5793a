#include "tools/scenario/scenario.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Ann pokes Bob for 10 at time 0.
scenario::Result run_with(const std::string& expect, const std::string& more_commands = "") {
  Folder folder;
  folder.write("game.toml", contents_of(source_file("tests/scenarios/game.toml")));
  return scenario::run(folder.write("a.toml", R"(entity.ann = { archetype = "hero", at = [0, 0] }
entity.bob = { archetype = "hero", at = [0, 5] }
commands = [{ who = "ann", cast = "poke", aim = "bob" }, )" +
                                                  more_commands + "]\nexpect = [" + expect + "]"));
}

TEST(Scenarios, ShowMovesMissesAndCancelsOnTheirTimelines) {
  Folder folder;
  const scenario::Result result = scenario::run(folder.write("a.toml", R"(
    skill.nova = { area = { shape = "circle", radius = 2 }, windup = "200ms", damage = 1 }
    skill.hex = { aim = "unit", range = 9, status = "hexed" }
    status.hexed.duration = "1s"
    archetype.hero = { health = 9, speed = 3, body.shape = "point", skills = ["nova", "hex"] }
    entity.ann = { archetype = "hero", at = [0, 0] }
    entity.bob = { archetype = "hero", at = [0, 5] }
    commands = [
      { who = "ann", cast = "nova" },
      { time = "1s", who = "ann", cast = "nova" },
      { time = "1100ms", who = "ann", cancel = true },
      { time = "2s", who = "ann", cast = "hex", aim = "bob" },
      { time = "2s", who = "bob", walk = 90 }]
    expect = [{ hit = "bob" }])"));
  ASSERT_THAT(result.mistakes, ::testing::IsEmpty()) << describe(result.mistakes.front());
  for (const char* line : {"ann's nova hits nobody: bob is 3 m outside", "ann cancels nova",
                           "ann hits bob with hex", "bob moves from [0, 5]"})
    EXPECT_THAT(result.timeline, ::testing::Contains(::testing::EndsWith(line)));
}

TEST(Scenarios, FailForEachKindOfExpectationThatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"hit = 'bob', damage = 11", "0 of those; compare: 0s ann hits bob with poke: 10 damage"},
      {"hit = 'bob', time = '1s'", "0 of those"},
      {"hit = 'bob', count = 0", "1 of those"},
      {"hit = 'ann'", "0 of those"},
      {"died = 'bob'", "0 of those"},
      {"refused = 'ann'", "0 of those"},
      {"entity = 'bob', health = 100", "bob: health = 90"},
      {"entity = 'bob', shield = 1", "bob: shield = 0"},
      {"entity = 'bob', at = [0, 5.02]", "bob: at = [0, 5]"},
      {"entity = 'bob', yaw = 1", "bob: yaw = 0"},
      {"entity = 'bob', statuses = ['stun']", "bob: statuses = []"},
      {"entity = 'bob', staggered = true", "bob: staggered = false"},
      {"entity = 'bob', attributes.power = 1", "bob: power = 10"},
      {"entity = 'bob', resources.mana = 1", "bob: mana = 100"},
      {"entity = 'bob', cannot_see = ['ann']", "bob: sees ann = true"}};
  for (const auto& [expect, actual] : cases)
    EXPECT_THAT(run_with("{" + expect + "}").failures, ElementsAre(HasSubstr(actual))) << expect;
}

TEST(Scenarios, FailOnARefusalThatNothingExpects) {
  EXPECT_THAT(run_with("{ hit = 'bob' }", "{ who = 'bob', guard = true }").failures,
              ElementsAre(HasSubstr("bob's command is refused: cannot_guard")));
}

TEST(Scenarios, NameWhatIsWrongWithABackendsAction) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{ who = 'bob', action.damgae.amount = 1 }", R"(did you mean "damage"?)"},
      {"{ who = 'bob', action.damage.amount = 'lots' }", "action.damage.amount: must be a whole"},
      {"{ who = 'bob', action.damage.amount = -1 }", "action.damage.amount: must be 0 to"},
      {"{ who = 'bob', action.heal.source = 'an' }", R"(unknown entity "an")"},
      {"{ who = 'bob', action.add_status.status = 'x' }", R"(unknown status "x")"},
      {"{ who = 'bob', action.kick = {} }", "action.kick: needs a server"},
      {"{ who = 'bob', action.entity = 1 }", "is no action"},
      {"{ action.heal.amount = 1 }", "who"}};
  for (const auto& [command, mistake] : cases) {
    EXPECT_THAT(run_with("{ hit = 'bob' }", command).mistakes,
                ElementsAre(::testing::Field(&Mistake::message, HasSubstr(mistake))))
        << command;
  }
}

TEST(Scenarios, CannotPassByMistake) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "expect must not be empty"},
      {"{ hit = 'bbo', count = 0 }", R"(unknown entity "bbo"; did you mean "bob"?)"},
      {"{ hit = 'bob', skill = 'pok', count = 0 }", R"(unknown skill "pok")"},
      {"{ refused = 'bob', reason = 'cooldwn', count = 0 }", R"(did you mean "cooldown"?)"},
      {"{ hit = 'bob', damgae = 1 }", R"(did you mean "damage"?)"},
      {"{ entity = 'bob' }", "expects nothing"},
      {"{ damage = 10 }", "must have one of the keys"}};
  for (const auto& [expect, mistake] : cases) {
    EXPECT_THAT(run_with(expect).mistakes,
                ElementsAre(::testing::Field(&Mistake::message, HasSubstr(mistake))))
        << expect;
  }
}

}  // namespace
}  // namespace riposte::test
