#include "support/arena.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::SizeIs;

class Resuming : public ::testing::Test {
 protected:
  /// The test room's clock for tokens stands at 1000.
  [[nodiscard]] client::Join vouched(const std::string& player, double issued = 0) const {
    return {.token = mint_token({.player = player,
                                 .room = "table",
                                 .archetype = "knight",
                                 .expires = 2000,
                                 .issued = issued},
                                key)};
  }
  Player& join(const std::string& player) {
    harness.keys = {key};
    return harness.join(vouched(player));
  }
  [[nodiscard]] bool exists(const Player& player) {
    return harness.room().world().find(player.session.id()).has_value();
  }

  /// What the backend has been told that players said.
  [[nodiscard]] std::vector<std::string> said() const {
    std::vector<std::string> messages;
    const auto held = feed->copy(0, SIZE_MAX);
    for (const std::string& bytes : std::get<0>(held)) {
      const auto results = journal::Codec(*duel()).decode_results(bytes);
      for (const journal::Note& note : results->notes) {
        if (const auto* message = std::get_if<journal::Said>(&note))
          messages.push_back(message->data);
      }
    }
    return messages;
  }

  TokenKey key = TokenKey::parse(std::string(32, 'k')).value();
  std::shared_ptr<Feed> feed = std::make_shared<Feed>(SIZE_MAX, 0, false);
  TestRoom harness{duel(), {.grace = 5s}, {.feed = feed}};
  Player& ann = join("ann");
  Player& bob = join("bob");
};

TEST_F(Resuming, KeepsTheEntityAndItsCooldownsAndDeliversWhatWasMissed) {
  const EntityId id = ann.session.id();
  ann.cast("cleave");
  harness.step(10);
  ann.events.clear();
  harness.cut(ann);
  bob.cast("jab");
  harness.ask("/batch", R"({"items": [{"player": "ann", "message": {"text": "psst"}}]})");
  bob.cast("smash");
  harness.step();

  // Its token is no longer good.
  harness.keys = {TokenKey::parse(std::string(32, 'x')).value()};
  harness.reconnect(ann);
  EXPECT_EQ(ann.session.id(), id);
  EXPECT_THAT(ann.resumes, ElementsAre(false));
  EXPECT_THAT(ann.all<Hit>(), ElementsAre(HitOn(id, 15), HitOn(id, 5)));
  EXPECT_THAT(ann.messages, ElementsAre(Pair(1, "psst")));
  harness.step(20);
  ann.cast("cleave");
  harness.step();
  EXPECT_EQ(ann.all<CastRefused>().at(0).reason, Refusal::cooldown);
}

TEST_F(Resuming, DeliversEachEventOnceWhereverTheLinkIsCut) {
  std::mt19937_64 random(1);
  std::vector<std::string> sent;
  for (int i = 0; i < 300; ++i) {
    harness.ask("/batch", R"({"items": [{"player": "ann", "message": {"text": ")" +
                              sent.emplace_back(std::to_string(i)) + "\"}}]}");
    const std::uint64_t draw = random() % 8;
    if (!ann.session.joined()) {
      if (draw < 3) harness.reconnect(ann);
    } else if (draw == 0) {
      harness.cut(ann, random() % 2 == 0);
    } else if (draw == 1) {
      ann.pipe->reading = false;  // Updates are lost before either end knows.
    } else {
      ann.session.send({});
    }
  }
  harness.cut(ann);
  harness.reconnect(ann);
  std::vector<std::string> received;
  received.reserve(sent.size());
  for (const auto& [events, text] : ann.messages) received.push_back(text);
  EXPECT_EQ(received, sent);
  EXPECT_GT(std::ranges::count(ann.resumes, false), 20);
}

TEST_F(Resuming, PassesEachMessageToTheBackendOnce) {
  ann.session.send({.message = "taken, and confirmed"});
  harness.step();
  ann.session.send({.message = "taken"});
  ann.pipe->reading = false;
  harness.step();
  ann.session.send({.message = "queued"});
  harness.cut(ann);
  harness.reconnect(ann);
  harness.step();
  EXPECT_THAT(said(), ElementsAre("taken, and confirmed", "taken", "queued"));
}

TEST_F(Resuming, RefusesMessagesPastTheirRate) {
  for (int i = 0; i < 20; ++i) ann.session.send({.message = std::string(4000, 'x')});
  harness.step();
  EXPECT_THAT(said(), SizeIs(16));
  EXPECT_THAT(ann.all<CommandRefused>(), SizeIs(4));
}

TEST_F(Resuming, SaysSoWhenTooMuchWasMissed) {
  harness.cut(ann);
  for (int i = 0; i < 10; ++i)
    harness.ask("/batch", R"({"items": [{"player": "ann", "message": {"text": ")" +
                              std::string(30'000, 'x') + "\"}}]}");
  harness.reconnect(ann);
  EXPECT_THAT(ann.resumes, ElementsAre(true));
  EXPECT_THAT(ann.messages, SizeIs(8));
}

TEST_F(Resuming, StopsAWalkerAndEndsWithTheGrace) {
  ann.session.send({.walk = 0_deg});
  harness.step(5);
  harness.cut(ann);
  harness.step(149);
  EXPECT_EQ(bob.session.find(ann.session.id())->pose.at, at(0, 1));
  harness.step(3);
  EXPECT_FALSE(exists(ann));
  harness.reconnect(ann);
  EXPECT_EQ(ann.ending(), "no_session");
}

TEST_F(Resuming, ByANewTokenReplacesTheOldConnectionAndItsTicket) {
  Player& again = join("ann");
  EXPECT_EQ(again.session.id(), ann.session.id());
  EXPECT_EQ(ann.ending(), "replaced");
  harness.cut(again);
  Player& third = join("ann");
  harness.reconnect(again);
  EXPECT_EQ(again.ending(), "no_session");
  third.cast("jab");
  harness.step();
  EXPECT_THAT(bob.all<Hit>(), SizeIs(1));
}

TEST_F(Resuming, IsNotForOneWhoLeftOrWasKicked) {
  bob.session.leave();
  harness.cut(ann);
  harness.ask("/batch", R"({"items": [{"player": "ann", "kick": {}}]})");
  EXPECT_FALSE(exists(ann) || exists(bob));
  harness.reconnect(ann);
  EXPECT_EQ(ann.ending(), "no_session");
  EXPECT_EQ(join("ann").ending(), "unauthorized");
  EXPECT_EQ(join("bob").ending(), "none");
  EXPECT_TRUE(harness.join(vouched("ann", 1000)).session.joined());
}

TEST_F(Resuming, OutranksAStormOfJoinsWhichTakesManyTicks) {
  harness.cut(ann);
  std::deque<Player> storm;
  for (int i = 0; i < 200; ++i)
    harness.connect(storm.emplace_back(vouched(std::to_string(i))).session);
  const auto joined = [&] {
    return std::ranges::count_if(storm,
                                 [](const Player& player) { return player.session.joined(); });
  };
  harness.reconnect(ann);
  EXPECT_TRUE(ann.session.joined());
  EXPECT_EQ(joined(), 31);
  harness.step(6);
  EXPECT_EQ(joined(), 200);
}

TEST_F(Resuming, WorksInAPauseWhichUsesUpNoGrace) {
  harness.ask("/pause");
  const Tick paused = ann.session.tick();
  harness.cut(bob);
  ann.session.send({.cast = {{SkillId{0}}}, .message = "ready"});
  harness.step(900);
  harness.reconnect(bob);
  EXPECT_TRUE(bob.session.joined() && bob.session.paused() && ann.session.joined());
  EXPECT_EQ(bob.session.tick(), paused);
  EXPECT_EQ(ann.all<CastRefused>().at(0).reason, Refusal::paused);
  EXPECT_THAT(said(), ElementsAre("ready"));
  EXPECT_THAT(ann.resumes, IsEmpty());

  harness.ask("/unpause");
  harness.step();
  EXPECT_EQ(ann.session.tick(), paused + Tick{1});
}

}  // namespace
}  // namespace riposte::test
