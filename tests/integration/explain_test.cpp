// `riposte explain` where height, a map or a wall's history decided.
#include <fmt/format.h>

#include "support/process.hpp"
#include "support/test_journal.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// Ann casts once, near Bob.
class ExplainInYard : public ::testing::Test {
 protected:
  void order(const std::string& item) {
    const v1::Response answer = harness.ask("/batch", R"({"items": [)" + item + "]}");
    ASSERT_EQ(answer.batch().items_size(), 1) << answer.DebugString();
    ASSERT_TRUE(answer.batch().items(0).ok()) << answer.DebugString();
  }

  void place(std::string_view ann_at, std::string_view bob_at) {
    order(fmt::format(R"({{"player": "ann", "teleport": {{"at": {}, "yaw": 0}}}})", ann_at));
    order(fmt::format(R"({{"player": "bob", "teleport": {{"at": {}}}}})", bob_at));
    for (int tick = 0; tick < 10; ++tick) {
      ann.session.advance();
      ann.session.stride({});
      harness.step();
    }
  }

  void explain(std::string_view skill, const AimedAt& aim = {}, Angle pitch = {}) {
    const SkillId id = ann.session.game().find_skill(skill).value_or(no_skill);
    ann.session.stride({.cast = {{id, aim, pitch}}});
    harness.step(10);
    harness.close();
    test_journal.finish();
    const Folder folder;
    Process process(
        riposte({"explain", test_journal.folder(), "--caster", "ann", "--svg", folder / "a.svg"}));
    ASSERT_EQ(process.wait(), 0) << process.err();
    words = process.out();
    const std::string svg = contents_of(folder / "a.svg");
    const std::size_t split = std::min(svg.find("From the side"), svg.size());
    above = svg.substr(0, split);
    side = svg.substr(split);
  }

  static auto draws(std::string_view name) { return HasSubstr(fmt::format(R"(class="{}")", name)); }

  TestJournal test_journal{"tests/data/yard_shots.toml"};
  TestRoom harness{test_journal.game, {}, test_journal.recording()};
  Player& ann = harness.join({.name = "ann", .archetype = "archer"});
  Player& bob = harness.join({.name = "bob", .archetype = "archer"});
  std::string words;
  std::string above;
  std::string side;
};

TEST_F(ExplainInYard, NamesThePitchTheHurtboxAndTheImpact) {
  place("[-1.5, 0, 3]", "[-1.5, 2.6, -5]");
  explain("rifle", 180_deg, 21_deg);
  EXPECT_THAT(words, AllOf(HasSubstr("a ray 40 m long at [-1.5, 1.3, 3], yaw 180°, pitch 21°"),
                           HasSubstr("bob (archer): hit on its head at [-1.5, 4.297, -4.807]")));
  EXPECT_THAT(above, AllOf(draws("floor"), draws("edge"), draws("ledge"), draws("impact")));
  EXPECT_THAT(side, AllOf(draws("floor"), draws("solid"), draws("area"), draws("impact")));
}

TEST_F(ExplainInYard, ShowsARayThatPassesOverhead) {
  place("[0, 0, 0]", "[0, 0, 5]");
  explain("rifle", 0_deg, 30_deg);
  // The head's centre is 5 m along and 0.45 m up: 5 sin 30° - 0.45 cos 30° - 0.2.
  EXPECT_THAT(words, HasSubstr("missed by height, 1.91 m outside"));
  EXPECT_THAT(side, AllOf(draws("seen"), draws("caster"), Not(draws("impact"))));
}

TEST_F(ExplainInYard, HasNoSideViewOfAMissThatShowsFromAbove) {
  place("[0, 0, 0]", "[1, 0, 5]");
  explain("rifle", 0_deg);
  EXPECT_THAT(words, HasSubstr("missed, 0.651 m outside"));
  EXPECT_EQ(side, "");
}

TEST_F(ExplainInYard, ShowsABandThatIsTooLow) {
  place("[-1.5, 0, -10]", "[-1.5, 2.6, -7]");
  explain("sweep");
  EXPECT_THAT(words, AllOf(HasSubstr("from 0 m to 2 m above that"),
                           HasSubstr("missed by height, 0.6 m outside")));
  EXPECT_THAT(side, draws("area"));
}

TEST_F(ExplainInYard, ShowsABridgeThatShieldsFromASphere) {
  place("[2.5, 0, -7]", "[2.5, 2.6, -6]");
  explain("blast");
  EXPECT_THAT(words,
              AllOf(HasSubstr("a sphere of radius 4.5 m"), HasSubstr("shielded by the map")));
  EXPECT_THAT(side, draws("solid"));
}

TEST_F(ExplainInYard, ShowsAProjectileThatTheMapStops) {
  place("[-1.5, 0, -11]", "[-1.5, 0, -3.5]");
  explain("arrow", 0_deg);
  EXPECT_THAT(words, HasSubstr("missed, as the map stopped the projectile"));
  EXPECT_THAT(side, draws("solid"));
}

TEST_F(ExplainInYard, ShowsARangeThatCountsHeight) {
  place("[-1.5, 0, -10.9]", "[-1.5, 2.6, -6]");
  explain("curse", bob.session.id());
  EXPECT_THAT(words, AllOf(HasSubstr("out_of_range"), HasSubstr("missed by height")));
  EXPECT_THAT(side, draws("area"));
}

TEST_F(ExplainInYard, ShowsALowWallThatIsCleared) {
  place("[1, 0, 3]", "[1, 0, 10]");
  explain("rifle", 0_deg);
  EXPECT_THAT(words, AllOf(HasSubstr("hit on its body at"), HasSubstr("clear of a wall")));
  EXPECT_THAT(side, draws("wall"));
}

TEST_F(ExplainInYard, ShowsALowWallThatShields) {
  place("[1, 0, 3]", "[1, 0, 10]");
  explain("low_shot", 0_deg);
  EXPECT_THAT(words, HasSubstr("shielded by a wall"));
  EXPECT_THAT(side, draws("wall"));
}

TEST_F(ExplainInYard, DrawsADoorThatWasShutAtTheRewoundMoment) {
  place("[9, 0, 4.5]", "[9, 0, 7]");
  order(R"({"remove_wall": {"name": "door"}})");
  explain("rifle", 0_deg);
  EXPECT_THAT(
      words,
      AllOf(
          HasSubstr("shielded by a wall"),
          HasSubstr(
              R"(The wall "door" counted as it stood at that moment, though it has gone since)")));
  EXPECT_THAT(above, draws("wall"));
  EXPECT_EQ(side, "");
}

TEST_F(ExplainInYard, LeavesOutADoorThatShutAfterTheRewoundMoment) {
  order(R"({"remove_wall": {"name": "door"}})");
  place("[9, 0, 4.5]", "[9, 0, 7]");
  order(R"({"set_wall": {"name": "door", "points": [{"x": 6, "z": 6}, {"x": 10, "z": 6}]}})");
  explain("rifle", 0_deg);
  EXPECT_THAT(words, AllOf(HasSubstr("bob (archer): hit"), HasSubstr(R"("door" did not count)")));
  EXPECT_THAT(above, Not(draws("wall")));
}

}  // namespace
}  // namespace riposte::test
