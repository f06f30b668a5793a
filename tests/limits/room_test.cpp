// What a room allows its players and spectators, on a made-up clock.
#include "support/raw_client.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// A runner walks 1 m a tick.
std::shared_ptr<const Game> yard(const std::string& more = "") {
  return game_of(R"(
    archetype.runner = { health = 1000000, speed = 30, body.shape = "point", skills = ["poke"] }
    skill.poke = { area = { shape = "circle", radius = 6 }, damage = 1 }
  )" + more);
}

std::string runners(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += "[[npc]]\narchetype = 'runner'\n";
  return text;
}

std::vector<v1::ServerMessage> unread_in(const Pipe& pipe) {
  wire::Deframer deframer(wire::max_server_message);
  deframer.feed(pipe.unread);
  std::vector<v1::ServerMessage> messages;
  while (const auto bytes = deframer.next())
    EXPECT_TRUE(wire::parse(*bytes, messages.emplace_back()));
  return messages;
}

/// A player with no session at its end, so that what it is sent stays in its pipe.
std::shared_ptr<Pipe> bare_player(TestRoom& harness) {
  auto pipe = std::make_shared<Pipe>();
  pipe->seat =
      harness.room().join(pipe, {}, wire::Deframer(wire::max_client_message), harness.now());
  return pipe;
}

TEST(PlayerLimits, AClientSends300MessagesASecondAfterABurstOf1500) {
  for (const auto& [pause, allowed] : {std::pair(0s, 0), {1s, 300}}) {
    TestRoom harness(yard());
    const auto pipe = bare_player(harness);
    harness.stall(1s);
    const auto ping = [&](int times) {
      for (; times > 0; --times) harness.room().receive(pipe->seat, ping_frame(), harness.now());
    };
    ping(1500);
    harness.stall(pause);
    ping(allowed);
    EXPECT_FALSE(pipe->closed);
    ping(1);
    ASSERT_TRUE(pipe->closed);
    const v1::Farewell farewell = unread_in(*pipe).back().farewell();
    EXPECT_EQ(farewell.reason(), v1::Farewell::REASON_FLOODING);
    EXPECT_THAT(farewell.detail(), ::testing::HasSubstr("300 messages a second"));
  }
}

TEST(PlayerLimits, APlayerSays16KiBASecondAfterABurstOf64KiB) {
  TestRoom harness(yard());
  Player& ann = harness.join({});
  std::vector<CommandRefused> expected;
  for (const int kibibytes : {64, 16}) {
    for (int i = 0; i < kibibytes; ++i) ann.session.send({.message = std::string(1024, 'x')});
    expected.push_back({ann.session.send({.message = "x"}), Refusal::too_fast});
    harness.step();
    EXPECT_EQ(ann.all<CommandRefused>(), expected);
    harness.stall(1s - (std::chrono::nanoseconds(1s) / 30));
  }
}

client::Input bogus_claim(std::size_t targets) {
  return {.hits = client::HitClaim{1, std::vector(targets, EntityId{99})}};
}

TEST(PlayerLimits, APlayerCauses600ResultsASecondAfterABurstOf6000) {
  TestRoom harness(yard("conduct.warn = 1"));
  Player& ann = harness.join({});
  std::vector<CommandRefused> expected;
  std::size_t judged = 0;
  for (const std::size_t results : {6000U, 600U}) {
    for (std::size_t i = 0; i < results / 60; ++i) ann.session.send(bogus_claim(60));
    expected.push_back({ann.session.send(bogus_claim(1)), Refusal::too_fast});
    harness.step();
    EXPECT_EQ(ann.all<CommandRefused>(), expected);
    EXPECT_EQ(ann.all<HitJudged>().size(), judged += results);
    harness.stall(1s - (std::chrono::nanoseconds(1s) / 30));
  }
  EXPECT_EQ(ann.all<Flagged>().size(), 1);
}

TEST(PlayerLimits, RefusalsWithinTheBudgetAreNoOffence) {
  TestRoom harness(yard("conduct.warn = 0.01"));
  Player& ann = harness.join({});
  for (int tick = 0; tick < 600; ++tick) {
    ann.session.send(bogus_claim(12));
    for (int i = 0; i < 8; ++i) ann.session.send({.cast = client::CastOrder{SkillId{77}}});
    harness.step();
  }
  EXPECT_EQ(ann.all<CastRefused>().size(), 4800);
  EXPECT_EQ(ann.all<CommandRefused>().size() + ann.all<Flagged>().size(), 0);
}

TEST(PlayerLimits, APlayerAdds32KiBASecondToTheJournalAfterABurstOf320KiB) {
  TestRoom harness(yard("game.bounds = [[-9, -9], [9, 9]]"));
  Player& ann = harness.join({});
  for (int tick = 0; tick < 300; ++tick) {
    for (int i = 0; i < 8; ++i) ann.session.send({client::Waypoints(256, {900_m, 900_m})});
    harness.step();
  }
  // A route is reckoned at about 3 kB. Those that are past the budget never reach the world.
  const std::vector<CommandRefused> refused = ann.all<CommandRefused>();
  EXPECT_EQ(refused.size(), 2400);
  EXPECT_NEAR(static_cast<double>(
                  std::ranges::count(refused, Refusal::out_of_world, &CommandRefused::reason)),
              (320 + 320) * 1024 / 3096.0, 2);
}

TEST(PlayerLimits, StridesWaitFor120MsBeyondThoseSaved) {
  for (const int extra : {0, 1}) {
    TestRoom harness(yard());
    Player& ann = harness.join({});
    harness.step(30);
    // One is for the coming tick, and three more fit in 120 ms.
    const int allowed = 1 + 3 + harness.room().world().saved_strides(ann.session.id());
    for (int i = 0; i < extra; ++i) ann.session.stride({.walk = 90_deg});
    for (int i = 0; i < allowed; ++i) ann.session.stride({.walk = 0_deg});
    harness.step(30);
    EXPECT_EQ(ann.session.find(ann.session.id())->pose.at, at(0, allowed));
  }
}

TEST(PlayerLimits, AnInputWaitsASecondForASteppedRoom) {
  for (const int extra : {0, 1}) {
    TestRoom harness(World::create(yard()).value(), {}, {}, true);
    Player& ann = harness.join({});
    harness.ask("/batch");
    harness.step();
    ann.cast("poke");
    harness.step(30 + extra);
    harness.ask("/batch");
    harness.step();
    EXPECT_EQ(std::ssize(ann.all<CastStarted>()), 1 - extra);
    EXPECT_EQ(std::ranges::count(ann.all<CastRefused>(), Refusal::paused, &CastRefused::reason),
              extra);
  }
}

TEST(PlayerLimits, ATickSends4MiBOfWelcomes) {
  std::string triggers;
  for (int i = 0; i < 2000; ++i)
    triggers += "[trigger." + std::string(100, 'x') + std::to_string(i) + "]\nshape = 'point'\n";
  TestRoom harness(yard("spawn.at = [50, 50]\n" + triggers));
  std::vector<std::shared_ptr<Pipe>> pipes(25);
  for (auto& pipe : pipes) pipe = bare_player(harness);
  const auto welcomed = [&] {
    return static_cast<std::size_t>(
        std::ranges::count_if(pipes, [](const auto& pipe) { return pipe->writes > 0; }));
  };
  harness.step();
  EXPECT_EQ(welcomed(), 4 * mebibyte / unread_in(*pipes[0]).at(0).ByteSizeLong());
  EXPECT_LT(welcomed(), pipes.size());
  harness.step();
  EXPECT_EQ(welcomed(), pipes.size());
}

TEST(PlayerLimits, OthersHitsTake2KiBAndAThirdOfTheBudget) {
  // A quiet time saves a quarter of a second's budget.
  for (const auto& [budget, most] : {std::pair(65'536U, 2048U), {12'000U, 1000U}}) {
    TestRoom harness(yard("spawn.at = [0, 20]\n" + runners(30)), {.client_budget = budget});
    const auto pipe = bare_player(harness);
    harness.step(60);
    for (std::uint64_t id = 1; id <= 30; ++id) harness.room().order(Cast{EntityId{id}});
    harness.step();
    const v1::Update update = unread_in(*pipe).back().update();
    v1::Update events;
    *events.mutable_events() = update.events();
    // The one that reaches the limit is the last to be sent.
    EXPECT_GE(events.ByteSizeLong(), most);
    EXPECT_LT(events.ByteSizeLong(), most + 50);
    EXPECT_EQ(std::ranges::count_if(update.events(), &v1::Event::has_hit) + update.hits_left_out(),
              30 * 29);
  }
}

TEST(PlayerLimits, APlayerWhoIsAwayIsKept256KiBOfEvents) {
  // Each takes a little more than its text.
  for (const auto& [size, lost] : {std::pair(32'640U, false), {32'768U, true}}) {
    TestRoom harness(yard());
    Player& ann = harness.join({.name = "ann"});
    harness.cut(ann);
    for (char letter = 'a'; letter <= 'h'; ++letter) {
      harness.ask("/batch", R"({"items": [{"player": "ann", "message": {"text": ")" +
                                std::string(size, letter) + "\"}}]}");
    }
    harness.reconnect(ann);
    EXPECT_EQ(ann.resumes, std::vector{lost});
    EXPECT_EQ(ann.messages.at(0).second.front(), lost ? 'b' : 'a');
  }
}

TEST(LaneLimits, AnUpdateThatNeedsOver1184BytesGoesByTheStream) {
  TestRoom harness(yard());
  harness.lanes = true;
  const Player& ann = harness.join({.name = "ann"});
  harness.step(10);
  const int writes = ann.pipe->writes;
  for (std::size_t size = 1050; size < 1150; ++size) {
    harness.ask("/batch", R"({"items": [{"player": "ann", "message": {"text": ")" +
                              std::string(size, 'x') + "\"}}]}");
    harness.step(10);
  }
  EXPECT_EQ(ann.pipe->channel->longest, 1184);
  EXPECT_GT(ann.pipe->writes, writes);
  EXPECT_EQ(ann.messages.size(), 100);
}

TEST(LaneLimits, ItFallsBackWith64UpdatesUnacknowledged) {
  TestRoom harness(yard());
  harness.lanes = true;
  const Player& ann = harness.join({});
  harness.step(10);
  ASSERT_TRUE(ann.session.on_lane());
  ann.pipe->reading = false;
  harness.step();
  // It acknowledges too slowly to keep up, but too often for the lane to count as stalled.
  v1::ClientDatagram datagram;
  datagram.set_serial(
      harness.room().session_table().find(ann.session.id())->client()->lane()->acknowledged());
  for (int tick = 0; tick < 200 && ann.pipe->unread.empty(); ++tick) {
    if (tick % 4 == 0) datagram.set_serial(datagram.serial() + 1);
    ann.pipe->channel->up.add(datagram.SerializeAsString(), harness.now(), false);
    harness.step();
  }
  const v1::Update first = unread_in(*ann.pipe).at(0).update();
  EXPECT_FALSE(first.lane_open());
  EXPECT_EQ(first.serial(), datagram.serial() + 64 + 1);
}

TEST(SpectatorLimits, OneIsSent2MiBASecond) {
  // At one tick a second, each update has a second's bytes.
  TestRoom harness(yard("game.tick_rate = 1\n" + runners(2100)));
  for (std::uint64_t id = 1; id <= 2100; ++id) {
    ASSERT_TRUE(harness.room().set_property(
        {EntityId{id}, "p",
         journal::Property{std::string(1024, 'x'), journal::Visibility::everyone}}));
  }
  const auto pipe = std::make_shared<Pipe>();
  harness.room().spectate(pipe);
  harness.step(2);
  const auto messages = unread_in(*pipe);
  const v1::Update& first = messages.at(1).update();
  EXPECT_LE(first.ByteSizeLong(), 2 * mebibyte);
  EXPECT_GT(first.ByteSizeLong(), 19 * mebibyte / 10);
  EXPECT_LT(first.snapshot().entered_size(), 2100);
  EXPECT_EQ(first.snapshot().entered_size() + messages.at(2).update().snapshot().entered_size(),
            2100);
}

TEST(SpectatorLimits, OneLeaves8MiBUnread) {
  TestRoom harness(yard());
  const auto pipe = std::make_shared<Pipe>();
  harness.room().spectate(pipe);
  harness.step();
  const std::size_t welcome = pipe->unread.size();
  pipe->unread.resize(8 * mebibyte);
  harness.step();
  EXPECT_FALSE(pipe->closed);
  pipe->unread.resize((8 * mebibyte) + welcome + 1);
  harness.step();
  EXPECT_TRUE(pipe->closed);
}

}  // namespace
}  // namespace riposte::test
