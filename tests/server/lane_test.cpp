#include "client_sim/network_simulator.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::SizeIs;

constexpr std::string_view sparring = R"(
[archetype.monk]
health = 400
speed = 4
respawn = "100ms"
body = { shape = "cylinder", radius = 0.4, height = 1.8 }
skills = ["tap", "dart"]

[skill.tap]
area = { shape = "circle", radius = 30 }
cooldown = "60ms"
damage = 7

[skill.dart]
projectile = { speed = 10, range = 8, radius = 0.2 }
cooldown = "200ms"
damage = 3
)";

/// Ann plays over a lane, behind a poor link. Bob's stream is flawless.
class LaneMatch {
 public:
  explicit LaneMatch(sim::LinkFaults faults = {}, std::uint64_t seed = 1)
      : link(ann.session, faults, seed, [this] { return harness.now(); }) {
    harness.lanes = true;
    ann.pipe = harness.connect(link);
    play(60);
  }

  void play(int ticks, const std::function<void(int tick)>& act = {}) {
    for (int tick = 0; tick < ticks; ++tick) {
      harness.step_in_parts(8, [&](std::size_t part) {
        link.deliver();
        if (part == 3 && act) act(tick);
      });
    }
  }

  /// Both cast on most ticks, and ann walks and tells the backend her tick.
  void spar(int ticks) {
    play(ticks, [&](int tick) {
      const SkillId skill{tick % 7 == 0 ? 1U : 0U};
      ann.session.advance();
      sent.push_back(std::to_string(sent.size()));
      ann.session.stride({.walk = Angle(tick * 500), .cast = {{skill}}, .message = sent.back()});
      if (tick % 3 != 0) bob.session.send({.cast = {{skill}}});
    });
  }

  /// As the backend has them.
  [[nodiscard]] std::vector<journal::Results> results() {
    const journal::Codec codec(harness.room().world().game());
    std::vector<journal::Results> all;
    const auto held = feed->copy(0, SIZE_MAX);
    for (const std::string& bytes : std::get<0>(held))
      all.push_back(codec.decode_results(bytes).value());
    return all;
  }

  [[nodiscard]] bool is_reliable(const Event& event) const {
    const auto* hit = std::get_if<Hit>(&event);
    const CastId* cast = journal::cast_of(event);
    return (cast != nullptr && cast->caster == ann.session.id()) ||
           (hit != nullptr && hit->victim == ann.session.id()) ||
           std::holds_alternative<Died>(event) || std::holds_alternative<Respawned>(event);
  }

  /// Lets all arrive, and holds both ends to the record.
  void expect_all_once_and_in_order() {
    play(90);
    std::vector<Event> happened;
    std::vector<std::string> said;
    for (const journal::Results& tick : results()) {
      std::ranges::copy_if(tick.events, std::back_inserter(happened),
                           std::bind_front(&LaneMatch::is_reliable, this));
      for (const journal::Note& note : tick.notes) {
        if (const auto* message = std::get_if<journal::Said>(&note)) said.push_back(message->data);
      }
      for (const Event& event : tick.events) {
        if (const auto* violation = std::get_if<Violation>(&event))
          ADD_FAILURE() << name_of(violation->offence) << " by " << violation->excess << " on tick "
                        << tick.tick.count;
      }
    }
    std::vector<Event> heard;
    std::ranges::copy_if(ann.events, std::back_inserter(heard),
                         std::bind_front(&LaneMatch::is_reliable, this));
    EXPECT_GT(happened.size(), sent.size());
    EXPECT_TRUE(heard == happened) << heard.size() << " heard of " << happened.size();
    EXPECT_TRUE(said == sent) << said.size() << " said of " << sent.size();
    EXPECT_THAT(ann.session.entities(), ElementsAreArray(harness.entities()));
    EXPECT_THAT(ann.session.hazards(), IsEmpty());
    EXPECT_EQ(ann.session.predicted(), ann.session.find(ann.session.id())->pose);
    EXPECT_LT(ann.pipe->channel->longest, 1200);
  }

  std::shared_ptr<Feed> feed = std::make_shared<Feed>(SIZE_MAX, 0, false);
  TestRoom harness{game_of(sparring), {}, {.feed = feed}};
  Player& bob = harness.join({.name = "bob"});
  Player ann{{.name = "ann"}};
  sim::NetworkSimulator link;
  std::vector<std::string> sent;
};

class Lanes : public ::testing::TestWithParam<std::uint64_t> {};

TEST_P(Lanes, DeliverEveryReliableEventAndInputOnceAndInOrderUnderLossDuplicationAndReordering) {
  LaneMatch match({100ms, 90ms, 0.05, 0.05}, GetParam());
  const int writes = match.ann.pipe->writes;
  match.spar(1800);
  EXPECT_LT(match.ann.pipe->writes - writes, 40) << "the stream should carry little but pongs";
  match.expect_all_once_and_in_order();
}

TEST_P(Lanes, LoseNothingWhenMostDatagramsAreLost) {
  LaneMatch match({60ms, 50ms, 0.7, 0.3}, GetParam());
  match.spar(600);
  match.expect_all_once_and_in_order();
}

INSTANTIATE_TEST_SUITE_P(Seeds, Lanes, ::testing::Values(1, 2, 3));

TEST(Lane, FallsBackWhileEitherWayIsBlockedAndThenOpensAgain) {
  for (const auto blocks : {&DatagramChannel::blocks_up, &DatagramChannel::blocks_down}) {
    LaneMatch match({50ms});
    match.spar(30);
    EXPECT_TRUE(match.ann.session.on_lane());
    (*match.ann.pipe->channel).*blocks = true;
    match.spar(30);
    EXPECT_FALSE(match.ann.session.on_lane());
    EXPECT_LE(match.harness.room().world().tick() - match.ann.session.tick(), Tick{2});
    match.spar(90);
    (*match.ann.pipe->channel).*blocks = false;
    match.spar(45);
    EXPECT_TRUE(match.ann.session.on_lane());
    match.expect_all_once_and_in_order();
  }
}

TEST(Lane, SendsANewAddressNothingButChallengesUntilItAnswers) {
  LaneMatch match;
  DatagramChannel& channel = *match.ann.pipe->channel;
  match.spar(10);
  channel.moves = channel.blocks_down = true;
  channel.longest = 0;
  match.spar(30);
  EXPECT_FALSE(match.ann.session.on_lane());
  channel.longest = 0;
  match.spar(40);
  EXPECT_EQ(channel.longest, 64);
  channel.blocks_down = false;
  match.spar(40);
  EXPECT_TRUE(match.ann.session.on_lane());
  match.expect_all_once_and_in_order();
}

TEST(Lane, LeavesWhatIsTooLongForADatagramToTheStream) {
  LaneMatch match({80ms, 40ms, 0.05});
  const std::string letter(3000, 'x');
  match.spar(20);
  match.ann.session.send({.message = match.sent.emplace_back(letter)});
  for (const std::string& text : {std::string("before"), letter, std::string("after")}) {
    match.harness.ask("/batch",
                      R"({"items": [{"player": "ann", "message": {"text": ")" + text + R"("}}]})");
    match.spar(1);
  }
  match.spar(20);
  match.expect_all_once_and_in_order();
  ASSERT_THAT(match.ann.messages, SizeIs(3));
  EXPECT_EQ(match.ann.messages[1].second, letter);
  EXPECT_EQ(match.ann.messages[2].second, "after");
  EXPECT_TRUE(match.ann.session.on_lane());
}

TEST(Lane, StaysOpenForAClientThatSendsNothingAndInAPausedRoom) {
  LaneMatch match({50ms, 0ms, 0.05});
  match.harness.ask("/pause");
  match.play(400);
  match.ann.cast("tap");
  match.play(30);
  EXPECT_TRUE(match.ann.session.on_lane());
  ASSERT_THAT(match.ann.all<CastRefused>(), SizeIs(1));
  EXPECT_EQ(match.ann.all<CastRefused>()[0].reason, Refusal::paused);
}

TEST(Lane, ComesBackWithNewKeysOnResumingAndLosesNoEvent) {
  LaneMatch match({50ms, 20ms, 0.05});
  match.spar(60);
  const std::string key = match.ann.pipe->channel->keys.client_key();
  match.ann.pipe->reading = false;
  match.link.lose({"lost"});
  match.bob.cast("tap");
  match.play(10);
  match.ann.pipe = match.harness.connect(match.link);
  match.play(30);
  match.spar(60);
  EXPECT_NE(match.ann.pipe->channel->keys.client_key(), key);
  EXPECT_THAT(match.ann.resumes, ElementsAre(false));
  EXPECT_TRUE(match.ann.session.on_lane());
  match.expect_all_once_and_in_order();
}

TEST(Lane, LosesNoEventToAFarewell) {
  LaneMatch match;
  match.harness.ask("/batch", R"({"items": [{"player": "ann", "message": {"text": "round 1"}}]})");
  match.ann.pipe->channel->blocks_down = true;
  match.harness.ask("/batch", R"({"items": [{"player": "ann", "message": {"text": "you won"}}]})");
  match.harness.close();
  match.link.receive(match.ann.pipe->unread);
  EXPECT_THAT(match.ann.messages, ElementsAre(Pair(0, "round 1"), Pair(0, "you won")));
  EXPECT_EQ(match.ann.ending(), "room_closed");
}

TEST(Lane, DropsAClientThatSealsNonsenseOrFloodsIt) {
  for (const auto& [content, reason] : {std::pair("\xFF\xFF", "malformed"), {"", "flooding"}}) {
    LaneMatch match;
    match.play(60, [&](int) {
      Inbox& up = match.ann.pipe->channel->up;
      while (up.size() < max_waiting_datagrams) up.add(content, {}, false);
    });
    EXPECT_EQ(match.ann.ending(), reason);
    EXPECT_EQ(match.bob.ending(), "none");
  }
}

}  // namespace
}  // namespace riposte::test
