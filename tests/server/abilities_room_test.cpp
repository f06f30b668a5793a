// What players and backends get of summons, swapped skills and scripts.
#include "support/files.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;

class Kennel : public ::testing::Test {
 protected:
  EntityId call_wolf(Player& keeper) {
    keeper.cast("call_wolf");
    harness.step(3);
    return keeper.session.kit().summons.at(0).entity;
  }

  TestRoom harness{game_of(contents_of(source_file("tests/data/kennel.toml")))};
  Player& ann = harness.join({.name = "ann", .team = "red"});
};

TEST_F(Kennel, APlayerCommandsItsSummonAndGetsTheKill) {
  const EntityId wolf = call_wolf(ann);
  EXPECT_THAT(ann.session.kit().summons[0].skills,
              ElementsAre(Field(&SkillView::skill, ann.session.game().find_skill("bite"))));
  const Pose before = ann.session.predicted();
  ann.session.stride({.walk = client::Destination{at(0, 18), true}, .summon = wolf});
  harness.step(90);
  EXPECT_THAT(ann.all<Died>(), ElementsAre(Field(&Died::killer, ann.session.id())));
  EXPECT_EQ(ann.session.predicted(), before);
  EXPECT_EQ(ann.session.find(wolf)->pose.at, at(0, 18));
}

TEST_F(Kennel, NobodyElseCanCommandItOrLearnWhoseItIs) {
  const EntityId wolf = call_wolf(ann);
  Player& bob = harness.join({.name = "bob", .team = "red"});
  const Position before = ann.session.find(wolf)->pose.at;
  bob.session.send({.walk = 90_deg, .summon = wolf});
  harness.step(10);
  EXPECT_EQ(bob.session.find(wolf)->pose.at, before);
  EXPECT_EQ(bob.session.find(wolf)->owner, EntityId::none);
  EXPECT_THAT(bob.session.kit().summons, IsEmpty());
  EXPECT_EQ(bob.all<CommandRefused>().size(), 1);
}

TEST_F(Kennel, ASummonSeesForItsOwnerAndLeavesWithIt) {
  const EntityId wolf = call_wolf(ann);
  harness.ask("/batch", R"({"items": [{"spawn": {"archetype": "hare", "at": [90, 0, 0]}}]})");
  const EntityId hare = harness.entities().back().id;
  EXPECT_EQ(ann.session.find(hare), nullptr);
  ann.session.send({.walk = client::Destination{at(15, 0)}, .summon = wolf});
  harness.step(60);
  EXPECT_NE(ann.session.find(hare), nullptr);
  ann.session.leave();
  harness.step(3);
  EXPECT_EQ(harness.room().world().find(wolf), std::nullopt);
}

TEST_F(Kennel, ADeadSummonSeesNothing) {
  const EntityId wolf = call_wolf(ann);
  harness.ask("/batch", R"({"items": [{"spawn": {"archetype": "hare", "at": [90, 0, 0]}}]})");
  const EntityId hare = harness.entities().back().id;
  ann.session.send({.walk = client::Destination{at(15, 0)}, .summon = wolf});
  harness.step(60);
  ASSERT_NE(ann.session.find(hare), nullptr);
  harness.ask("/batch", R"({"items": [{"damage": {"amount": 50}, "entity": )" +
                            std::to_string(static_cast<std::uint64_t>(wolf)) + "}]}");
  harness.step();
  EXPECT_EQ(ann.session.find(wolf)->health, 0_hp);
  EXPECT_EQ(ann.session.find(hare), nullptr);
}

TEST(NpcTeams, AreNeitherFilledNorChosen) {
  TestRoom harness(game_of(R"(game = { teams = ["red"], npc_teams = ["wild"] }
    archetype.monk = { health = 100, body.shape = "point" })"));
  harness.join({});
  const Player& second = harness.join({});
  EXPECT_EQ(second.session.find(second.session.id())->team, red);
  EXPECT_EQ(harness.join({.team = "wild"}).ending(), "bad_hello");
}

constexpr std::string_view shifters = R"(
  game.teams = ["red", "blue"]
  brush = [{ shape = "circle", radius = 2, at = [30, 0] }]
  archetype.shifter = { health = 100, body.shape = "point", skills = ["shift", "wall"] }
  skill.shift = { aim = "self", status = "bear" }
  skill.maul = { aim = "self" }
  status.bear.swap.shift = "maul"
  skill.wall = { aim = "two_point", range = 10, area = { shape = "rect", length = 5, width = 1 }, damage = 7 })";

class Shifters : public ::testing::Test {
 protected:
  TestRoom harness{game_of(shifters, R"(
    function room.on_message(e)
      e.self:set_property("said", e.text)
      if e.text == "gg" then end_match("blue") end
    end)")};
  Player& ann = harness.join({.name = "ann", .team = "red"});
  Player& bob = harness.join({.name = "bob", .team = "blue"});
};

TEST_F(Shifters, AreToldOfASwappedBarAndOfBrush) {
  const client::GameInfo& game = ann.session.game();
  EXPECT_EQ(game.brush.size(), 1);
  ann.cast("shift");
  harness.step(2);
  EXPECT_EQ(ann.session.kit().skills.at(0).skill, game.find_skill("maul"));
  EXPECT_EQ(ann.session.kit().skills.at(0).replaces, game.find_skill("shift"));
  harness.ask("/batch", R"({"items": [{"player": "bob", "teleport": {"at": [30, 0, 0]}}]})");
  harness.step();
  EXPECT_EQ(ann.session.find(bob.session.id()), nullptr);
  EXPECT_NE(bob.session.find(ann.session.id()), nullptr);
}

TEST_F(Shifters, AimFromOnePointAlongAYaw) {
  harness.ask("/batch", R"({"items": [{"player": "bob", "teleport": {"at": [4, 0, 8]}}]})");
  const SkillId wall = ann.session.game().find_skill("wall").value_or(no_skill);
  EXPECT_TRUE(ann.session.game()[wall].two_point);
  ann.session.send({.cast = {{wall, at(0, 8)}}});
  harness.step(2);
  ann.session.send({.cast = {{wall, at(0, 8), {}, 90_deg}}});
  harness.step(2);
  EXPECT_THAT(ann.all<Hit>(), ElementsAre(HitOn(bob.session.id(), 7)));
}

TEST_F(Shifters, TalkToTheScriptWhichSetsPropertiesAndEndsTheMatch) {
  ann.session.send({.message = "gg"});
  harness.step(3);
  EXPECT_EQ(ann.session.property(ann.session.id(), "said"), "gg");
  EXPECT_EQ(bob.session.property(ann.session.id(), "said"), std::nullopt);
  EXPECT_THAT(bob.all<MatchEnded>(), ElementsAre(MatchEnded{blue}));
}

TEST_F(Shifters, PlayOnAfterAMessageThatIsNoText) {
  ann.session.send({.message = std::string("\xFF\0\xFE", 3)});
  harness.step(3);
  EXPECT_EQ(ann.session.property(ann.session.id(), "said"), std::nullopt);
  EXPECT_EQ(ann.ending(), "none");
}

}  // namespace
}  // namespace riposte::test
