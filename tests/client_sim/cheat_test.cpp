#include "game_file/game_file.hpp"
#include "support/files.hpp"
#include "support/lagged_match.hpp"
#include "support/test_journal.hpp"

namespace riposte::test {
namespace {

std::shared_ptr<Game> example(const std::string& name) {
  return std::make_shared<Game>(*load_game(source_file("examples/" + name + "/game.toml")).value());
}

class EitherMovement : public ::testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Games, EitherMovement, ::testing::Values("arena", "proving_ground"));

TEST_P(EitherMovement, LetsNoCheatLand) {
  TestJournal test_journal(std::string("examples/") + GetParam() + "/game.toml");
  LaggedMatch match(test_journal.game, 6, {150ms, 20ms}, 4, test_journal.recording());
  match.play(180s);
  EXPECT_EQ(match.report.cheats.size(), GetParam() == std::string("arena") ? 6 : 7);
  for (const auto& [name, cheat] : match.report.cheats) {
    EXPECT_GT(cheat.sent, 0) << name;
    EXPECT_EQ(cheat.landed, 0) << name;
  }
  EXPECT_EQ(match.report.honest_flagged, 0);
  EXPECT_EQ(match.report.errors(), 0);
  match.close();
  EXPECT_EQ(test_journal.verified_ticks(), 180 * 30);
}

TEST_P(EitherMovement, FlagsNoHonestBotInAnHourWithStallsAndKnockbacks) {
  TestJournal test_journal(std::string("examples/") + GetParam() + "/game.toml",
                           {.max_backlog = UINT32_MAX});
  // Stricter than a real game: two offences close together would do.
  test_journal.header.game[0].text.insert(0, "conduct.warn = 3.5\n");
  LaggedMatch match(restore_game(test_journal.header.game).value(), 4, {200ms, 20ms, 0.01}, 0,
                    test_journal.recording());
  for (int minute = 0; minute < 60; ++minute) {
    match.play(60s);
    match.stall_server(Duration(200 + (minute * 30)));
  }
  EXPECT_GT(match.report.hits, 3000);
  EXPECT_EQ(match.report.honest_flagged, 0);
  EXPECT_EQ(match.report.errors(), 0);
  match.close();
  EXPECT_EQ(test_journal.verified_ticks(), 3600 * 30);
}

TEST(Cheats, LandWhenTheChecksOnlyObserve) {
  const auto game = example("proving_ground");
  game->conduct.observe_only = true;
  LaggedMatch match(game, 0, {50ms}, 4);
  match.play(180s);
  for (const char* name : {"speed", "teleport", "through_wall"})
    EXPECT_GT(match.report.cheats.at(name).landed, 0) << name;
}

TEST(Cheaters, AreWarnedAndKicked) {
  const auto game = example("proving_ground");
  game->conduct.thresholds = {3, 5, 8};
  LaggedMatch match(game, 4, {50ms}, 2);
  match.play(120s);
  EXPECT_GE(match.report.cheaters_flagged, 2);
  EXPECT_EQ(match.report.cheaters_kicked, 2);
  EXPECT_EQ(match.report.errors(), 0);
}

}  // namespace
}  // namespace riposte::test
