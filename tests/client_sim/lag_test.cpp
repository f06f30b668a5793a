#include "game_file/game_file.hpp"
#include "support/files.hpp"
#include "support/lagged_match.hpp"
#include "support/test_journal.hpp"

namespace riposte::test {
namespace {

double confirmed_share(LaggedMatch& match) {
  match.play(150s);
  const sim::SeenHits seen = match.report.seen();
  EXPECT_EQ(match.report.errors(), 0);
  EXPECT_GT(seen.total(), 700);
  return static_cast<double>(seen.confirmed) / static_cast<double>(seen.total());
}

class Lag : public ::testing::TestWithParam<int> {};

TEST_P(Lag, LeavesSeenHitsConfirmedAndReplaysBitForBit) {
  TestJournal test_journal("examples/arena/game.toml");
  LaggedMatch match(test_journal.game, 16, {Duration(GetParam()), 20ms}, 0,
                    test_journal.recording());
  EXPECT_GE(confirmed_share(match), 0.995);
  match.close();
  EXPECT_EQ(test_journal.verified_ticks(), 150 * 30);
}

INSTANTIATE_TEST_SUITE_P(RoundTrips, Lag, ::testing::Values(50, 150, 200));

TEST(LossyLanes, LeaveSeenHitsConfirmed) {
  LaggedMatch match(game_of(default_arena()), 16, {150ms, 20ms, 0.02}, 0, {}, true);
  EXPECT_GE(confirmed_share(match), 0.99);
  EXPECT_GT(match.report.updates_on_lane, match.report.updates * 99 / 100);
  EXPECT_EQ(match.report.honest_flagged, 0);
}

std::shared_ptr<Game> four_strikes() {
  return std::make_shared<Game>(*load_game(source_file("tests/data/four_strikes.toml")).value());
}

TEST(LossyLanes, LeaveEachKindOfSeenHitConfirmedAt200Ms) {
  LaggedMatch match(four_strikes(), 16, {200ms, 20ms, 0.02}, 0, {}, true);
  match.play(400s);
  for (std::size_t kind = 0; kind < sim::strike_kind_names.size(); ++kind) {
    const sim::SeenHits& hits = match.report.seen_by_kind.at(kind);
    SCOPED_TRACE(sim::strike_kind_names.at(kind));
    EXPECT_GT(hits.total(), 400);
    EXPECT_GE(hits.share_confirmed(), 0.995);
    EXPECT_LT(hits.unseen, hits.total() / 10);
  }
}

TEST(Claims, OfTheHitsThatBotsSeeAreConfirmedAndFlagNobody) {
  const auto game = four_strikes();
  for (Skill& skill : game->skills)
    skill.strikes.front().claimed = skill.name == "cleave" || skill.name == "slash";
  LaggedMatch match(game, 16, {150ms, 20ms});
  match.play(100s);
  for (const sim::StrikeKind kind : {sim::StrikeKind::area, sim::StrikeKind::swing}) {
    const sim::SeenHits& hits = match.report.seen_by_kind.at(static_cast<std::size_t>(kind));
    EXPECT_GT(hits.total(), 100);
    EXPECT_GE(hits.share_confirmed(), 0.98);
  }
  EXPECT_EQ(match.report.honest_flagged, 0);
}

TEST(NoRewind, LosesSeenHits) {
  const auto game = std::make_shared<Game>(*game_of(default_arena()));
  game->max_rewind = {};
  LaggedMatch match(game, 16, {150ms, 20ms});
  EXPECT_LT(confirmed_share(match), 0.95);
  EXPECT_GT(match.report.seen().unseen, 20);
}

/// One player behind a poor link, who acts once in each tick.
class LaggedPlayer {
 public:
  explicit LaggedPlayer(sim::LinkFaults faults, int ticks_to_settle = 30)
      : link_(player.session, faults, 1, [this] { return harness.now(); }) {
    player.pipe = harness.connect(link_);
    play(ticks_to_settle, [](int) { return client::Input{}; });
  }

  void play(int ticks, const std::function<client::Input(int tick)>& choose) {
    for (int tick = 0; tick < ticks; ++tick) {
      harness.step_in_parts(8, [&](std::size_t part) {
        link_.deliver();
        if (part != 3) return;
        player.session.advance();
        player.session.stride(choose(tick));
      });
    }
  }

  void wait(int ticks) {
    for (; ticks > 0; --ticks) harness.step_in_parts(8, [&](std::size_t) { link_.deliver(); });
  }

  [[nodiscard]] Position truth() {
    return harness.room().world().find(player.session.id()).value().pose.at;
  }

  TestRoom harness{game_of(R"(
    archetype.knight = { health = 1, speed = 6, body.shape = "point", skills = ["cleave"] }
    skill.cleave = { aim = "self", cooldown = "1.5s" }
  )")};
  Player player{{.archetype = "knight"}};

 private:
  sim::NetworkSimulator link_;
};

TEST(Prediction, EndsWhereTheServerDoesWhateverTheLink) {
  LaggedPlayer lagged({200ms, 60ms, 0.05});
  lagged.play(600, [](int tick) { return client::Input{.walk = Angle(tick * 131)}; });
  const Position predicted = lagged.player.session.predicted().at;
  EXPECT_NE(lagged.truth(), predicted);
  lagged.play(60, [](int) { return client::Input{}; });
  EXPECT_EQ(lagged.truth(), predicted);
  EXPECT_TRUE(lagged.player.all<CommandRefused>().empty());
}

TEST(RateOfFire, IsNotLoweredByLag) {
  for (const Duration round_trip : {0ms, 200ms}) {
    LaggedPlayer lagged({round_trip, round_trip / 10});
    const SkillId cleave = lagged.player.session.game().find_skill("cleave").value();
    lagged.play(45 * 40, [&](int tick) {
      return tick % 45 == 0 ? client::Input{.cast = {{cleave}}} : client::Input{};
    });
    EXPECT_EQ(lagged.player.all<CastStarted>().size(), 40) << round_trip.count();
  }
}

TEST(Rewind, IsGrantedToAClientThatPingsBeforeEachInput) {
  LaggedPlayer lagged({200ms}, 0);
  lagged.play(150, [&](int tick) {
    lagged.player.session.ping();
    return tick == 120 ? client::Input{.cast = {{SkillId{}}}} : client::Input{};
  });
  const CastStarted started = lagged.player.all<CastStarted>().at(0);
  EXPECT_EQ(started.used, started.claimed.value());
}

TEST(Rewind, IsBoundedByTheRoundTripThatTheRoomMeasures) {
  LaggedPlayer lagged({20ms});
  lagged.play(120, [](int) { return client::Input{}; });
  v1::ClientMessage message;
  message.mutable_input()->set_sequence(1'000'000);
  message.mutable_input()->mutable_cast()->mutable_shown()->set_tick(
      static_cast<std::uint64_t>(lagged.player.session.tick().count - 8));
  std::string bytes;
  wire::append_frame(bytes, message);

  lagged.wait(3);
  lagged.harness.send(lagged.player, bytes);
  lagged.wait(3);
  const CastStarted started = lagged.player.all<CastStarted>().at(0);
  // It claims twelve ticks. Its link, the interpolation delay and the wait for a tick make under
  // six.
  EXPECT_GE(started.used.tick, started.claimed.value().tick + Tick{6});
}

}  // namespace
}  // namespace riposte::test
