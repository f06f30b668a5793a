#include "client_sim/bot.hpp"

#include "game_file/game_file.hpp"
#include "support/files.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

class Bots : public ::testing::Test {
 protected:
  Bots() {
    for (std::uint64_t seed = 0; seed < 10; ++seed)
      harness.connect(bots.emplace_back(client::Join{}, seed, surroundings).session());
  }

  void act() {
    for (sim::Bot& bot : bots) bot.act(harness.now());
  }

  TestRoom harness{game_of(default_arena())};
  sim::Tally report;
  sim::Bot::Surroundings surroundings{report, [this] { return harness.now(); }};
  std::deque<sim::Bot> bots;
};

TEST_F(Bots, FightWithWhatTheServerTellsThem) {
  for (int tick = 0; tick < 900; ++tick) {
    act();
    harness.step();
  }
  for (sim::Bot& bot : bots) bot.finish();
  for (sim::Bot& bot : bots) EXPECT_TRUE(bot.session().joined());
  EXPECT_EQ(report.errors(), 0);
  EXPECT_GT(report.hits, report.casts / 2);
  EXPECT_GT(report.kills, 5);
  EXPECT_NEAR(report.cast_latency.quantile(0.99).value(), 33.3, 0.4);
}

TEST_F(Bots, CountWhatAStalledServerLeavesUnanswered) {
  harness.step(10);
  for (int tick = 0; tick < 30; ++tick) {
    act();
    harness.stall(33ms);
  }
  for (sim::Bot& bot : bots) bot.finish();
  EXPECT_GT(report.casts, 0);
  EXPECT_EQ(report.failures.at("unanswered").count, report.casts);
  EXPECT_NEAR(report.cast_latency.quantile(1).value(), 990, 10);
  EXPECT_NEAR(report.input_latency.quantile(0.5).value(), 500, 20);
}

TEST(ExampleGames, ArePlayableByBots) {
  for (const auto& [name, players] : {std::pair{"moba", 10U}, {"raid", 40U}, {"brawler", 2U}}) {
    const auto game =
        load_game(source_file(std::string("examples/") + name + "/game.toml")).value();
    TestRoom harness(game);
    sim::Tally report;
    const sim::Bot::Surroundings surroundings{report, [&] { return harness.now(); }};
    std::deque<sim::Bot> bots;
    for (std::uint64_t seed = 0; seed < players; ++seed)
      harness.connect(bots.emplace_back(client::Join{}, seed, surroundings).session());
    for (int tick = 0; tick < 40 * game->tick_rate; ++tick) {
      for (sim::Bot& bot : bots) bot.act(harness.now());
      harness.step();
    }
    EXPECT_EQ(report.errors(), 0) << name;
    EXPECT_GT(report.hits, 5 * players) << name;
  }
}

TEST(ExampleGames, ThatCanBeWonAreWonByBots) {
  for (const auto& [name, players] : {std::pair{"moba", 10U}, {"raid", 40U}}) {
    const auto game =
        load_game(source_file(std::string("examples/") + name + "/game.toml")).value();
    TestRoom harness(game);
    sim::Tally report;
    const sim::Bot::Surroundings surroundings{report, [&] { return harness.now(); }};
    std::deque<sim::Bot> bots;
    for (std::uint64_t seed = 0; seed < players; ++seed)
      harness.connect(bots.emplace_back(client::Join{}, seed, surroundings).session());
    while (report.match_ends == 0 && harness.room().world().tick() < game->ticks(20min)) {
      for (sim::Bot& bot : bots) bot.act(harness.now());
      harness.step();
    }
    RecordProperty(name, std::to_string(harness.room().world().tick().count));
    std::ostringstream standing;
    for (const EntityView& entity : harness.entities())
      standing << "\n"
               << (*game)[entity.archetype].name << " " << entity.health << " at "
               << entity.pose.at;
    EXPECT_EQ(report.match_ends, players) << name << standing.str();
    EXPECT_EQ(report.errors() + report.honest_flagged, 0) << name;
  }
}

TEST(Latencies, GiveQuantilesWithinOnePercent) {
  sim::Latencies latencies;
  EXPECT_FALSE(latencies.quantile(0.5));
  for (int i = 1; i <= 1000; ++i) latencies.add(1ms * i);
  EXPECT_NEAR(latencies.quantile(0.5).value(), 500, 5);
  EXPECT_NEAR(latencies.quantile(0.99).value(), 990, 10);
}

}  // namespace
}  // namespace riposte::test
