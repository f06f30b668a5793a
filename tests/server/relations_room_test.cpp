// What relations let a player see, and what its client is told of them.
#include <fmt/format.h>

#include "support/test_room.hpp"

namespace riposte::test {
namespace {

class RelatedPlayers : public ::testing::TestWithParam<bool> {
 protected:
  void order(const std::string& items) {
    const v1::Response response = harness.ask("/batch", R"({"items": [)" + items + "]}");
    for (const v1::ItemAnswer& answer : response.batch().items())
      ASSERT_TRUE(answer.ok()) << answer.error().message();
    harness.step(2);
  }

  /// The client, the world and targeting must all agree.
  bool sees(Player& player, const Player& other) {
    const bool shown = player.session.find(other.session.id()) != nullptr;
    std::vector<Sighting> sightings;
    harness.room().world().look(player.session.id(), sightings);
    EXPECT_EQ(std::ranges::count(sightings, other.session.id(), &Sighting::entity), shown ? 1 : 0);
    const v1::Response cast = harness.ask(
        "/batch",
        fmt::format(
            R"({{"items": [{{"entity": {}, "cast": {{"skill": "point", "target": {}}}}}]}})",
            static_cast<int>(player.session.id()), static_cast<int>(other.session.id())));
    EXPECT_EQ(cast.batch().items(0).ok(), shown);
    return shown;
  }

  TestRoom harness{game_of(fmt::format(R"(
    game = {{ teams = ["red", "blue"], shared_vision = {} }}
    status.hidden.traits = ["stealth"]
    skill.point = {{ aim = "unit", range = 30, targets = ["allies", "enemies"] }}
    archetype.hero = {{ health = 100, body.shape = "point", skills = ["point"] }})",
                                       GetParam()))};
  Player& ann = harness.join({.name = "ann", .team = "red"});
  Player& bob = harness.join({.name = "bob", .team = "red"});
  Player& eve = harness.join({.name = "eve", .team = "blue"});
};

TEST_P(RelatedPlayers, ADuellistCanHideFromItsTeammateAlone) {
  order(R"({"player": "bob", "add_status": {"status": "hidden"}})");
  EXPECT_TRUE(sees(ann, bob));
  order(R"({"player": "ann", "set_relation": {"target": 2, "stance": "hostile"}})");
  EXPECT_FALSE(sees(ann, bob));
  EXPECT_TRUE(sees(bob, ann));
  EXPECT_EQ(bob.session.stance_of(ann.session.id()), Stance::hostile);
  order(R"({"player": "bob", "set_relation": {"target": 1}})");
  EXPECT_TRUE(sees(ann, bob));
  EXPECT_EQ(bob.session.stance_of(ann.session.id()), Stance::friendly);
}

TEST_P(RelatedPlayers, APartyMemberIsSeenInStealthButNotByTheRestOfTheTeam) {
  order(R"({"player": "eve", "add_status": {"status": "hidden"}})");
  EXPECT_FALSE(sees(ann, eve));
  order(
      R"({"player": "ann", "join_group": {"group": "party"}}, {"player": "eve", "join_group": {"group": "party"}})");
  EXPECT_TRUE(sees(ann, eve));
  EXPECT_FALSE(sees(bob, eve));
  EXPECT_EQ(ann.session.stance_of(eve.session.id()), Stance::friendly);
  EXPECT_EQ(eve.session.stance_of(bob.session.id()), Stance::hostile);
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutSharedVision, RelatedPlayers, ::testing::Bool());

}  // namespace
}  // namespace riposte::test
