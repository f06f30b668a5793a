// A room that stops between a decision about a player and the tick that carries it out.
#include "support/journaled_room.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;

class PendingDeparture : public ::testing::Test {
 protected:
  Player& join() {
    harness->keys = {key};
    return harness->join(
        {.token =
             mint_token({.player = "ann", .room = "table", .expires = 2000, .issued = 1}, key)});
  }

  void cheat() {
    const Player& ann = join();
    harness->room().order(Accuse{ann.session.id(), Offence::replay});
    harness->step();
    ASSERT_EQ(ann.ending(), "cheating");
  }

  /// Why each player left. The first one's entity has gone.
  std::vector<std::string> departures() {
    harness->step();
    EXPECT_FALSE(harness->room().world().find(EntityId{1}));
    const Replayed replayed = harness.close();
    EXPECT_THAT(replayed.differences, ::testing::IsEmpty());
    std::vector<std::string> reasons;
    for (const journal::Entry& entry : replayed.entries) {
      for (const journal::Note& note : entry.results.notes) {
        if (const auto* left = std::get_if<journal::Left>(&note)) reasons.push_back(left->reason);
      }
    }
    return reasons;
  }

  TokenKey key = TokenKey::parse(std::string(32, 'k')).value();
  JournaledRoom harness{{{"game.toml", R"(
    conduct = { log = 1, warn = 1, kick = 2 }
    archetype.monk = { health = 9, body.shape = "point" })"}},
                        0,
                        {}};
};

TEST_F(PendingDeparture, OutlivesStopsWithNoTickBetween) {
  join().session.leave();
  harness.stop_and_recover();
  harness.stop_and_recover();
  harness.crash_and_recover();
  EXPECT_TRUE(harness->room().empty());
  EXPECT_THAT(departures(), ElementsAre("left"));
}

TEST_F(PendingDeparture, OfACheatBarsItAfterAStop) {
  cheat();
  harness.stop_and_recover();
  EXPECT_EQ(join().ending(), "unauthorized");
  EXPECT_THAT(departures(), ElementsAre("cheating"));
}

TEST_F(PendingDeparture, OfACheatBarsItAfterACrash) {
  cheat();
  harness.crash_and_recover();
  harness->step();
  EXPECT_EQ(join().ending(), "unauthorized");
  EXPECT_THAT(departures(), ElementsAre("cheating"));
}

}  // namespace
}  // namespace riposte::test
