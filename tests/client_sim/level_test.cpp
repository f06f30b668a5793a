// Bots and cheaters on a map.
#include "support/files.hpp"
#include "support/lagged_match.hpp"
#include "support/yard.hpp"

namespace riposte::test {
namespace {

/// The teams start far apart, with the yard's platforms between them.
std::shared_ptr<Game> level_fight(std::shared_ptr<const Map> map, const std::string& more = "") {
  auto game = std::make_shared<Game>(
      *game_on(std::move(map), contents_of(source_file("tests/data/level_fight.toml")) + more));
  game->spawn_points = {{.team = red, .pose = {yard_point(2.5, 0.5)}, .radius = 1_m},
                        {.team = blue, .pose = {yard_point(2.5, 3.5)}, .radius = 3_m},
                        {.team = blue, .pose = {yard_point(4.5, 1.5, 2.6)}, .radius = 1_m}};
  return game;
}

TEST(BotsOnAMap, HaveTheirSeenHitsConfirmedAndAreNeverFlaggedOrStuck) {
  const auto game = level_fight(map_of(yard_map()));
  game->conduct.thresholds = {1, 1, std::nullopt};
  LaggedMatch match(game, 12, {150ms, 20ms});
  match.play(150s);
  EXPECT_GT(match.report.seen().total(), 1000);
  EXPECT_GE(match.report.share_confirmed(), 0.995);
  EXPECT_GT(match.report.kills, 50);
  EXPECT_EQ(match.report.errors(), 0);
  EXPECT_EQ(match.report.honest_flagged, 0);
  EXPECT_EQ(match.report.stuck, 0);
}

TEST(BotsOnAMap, ShareOneMapAndFindTheirWayToEveryLevelOfIt) {
  LaggedMatch match(level_fight(map_of(yard_map())), 0, {150ms, 20ms});
  std::vector<const client::Session*> bots;
  for (const char* archetype : {"soldier", "scout", "drone"})
    bots.push_back(&match.add_bot({.team = "red", .archetype = archetype}));
  std::map<EntityId, int> seconds_on_the_platforms;
  for (int second = 0; second < 400; ++second) {
    match.play(1s);
    for (const client::Session* bot : bots)
      seconds_on_the_platforms[bot->id()] += bot->find(bot->id())->pose.at.y >= 2.6_m ? 1 : 0;
  }
  for (const client::Session* bot : bots) {
    EXPECT_GT(seconds_on_the_platforms[bot->id()], 3);
    EXPECT_EQ(bot->game().map, bots.front()->game().map);
  }
  EXPECT_EQ(match.report.stuck, 0);
}

TEST(BotsOnAMap, AreCountedAsStuckInAPit) {
  std::vector<YardTile> rim;
  for (const auto& [column, row] : {std::pair(1, 0), {3, 0}, {2, 1}})
    rim.push_back({column, row, 5});
  const auto game = level_fight(map_of(tiled_map(rim)));
  game->spawn_points.resize(1);
  game->archetypes[0].colliders[0].body.shape = Cylinder{1.3_m, 1.8_m};
  LaggedMatch match(game, 0, {50ms});
  match.add_bot({.archetype = "soldier"});
  match.play(35s);
  EXPECT_EQ(match.report.stuck, 3);
}

TEST(BotsOnAMap, HitAnNpcThatItsBackendWalksUpARamp) {
  const auto game = level_fight(map_of(yard_map()), R"(
    [archetype.mule]
    health = 1000000
    speed = 1.5
    playable = false
    body = { shape = "cylinder", radius = 0.5, height = 1.5 }
  )");
  game->archetypes[0].skills.resize(1);
  game->spawn_points.front().pose.at = yard_point(0.5, 1.5);
  LaggedMatch match(game, 0, {60ms});
  match.room().order(Spawn{ArchetypeId{3}, blue, Pose{yard_point(1, 1.5)}});
  match.play(1s);
  for (int i = 0; i < 3; ++i) match.add_bot({.team = "red", .archetype = "soldier"});
  for (int climb = 0; climb < 16; ++climb) {
    const Position end = climb % 2 == 0 ? yard_point(2, 1.5, 2.6) : yard_point(1, 1.5);
    match.room().order(GoTo{EntityId{1}, end});
    match.play(2800ms);
    EXPECT_NEAR(match.room().world().find(EntityId{1}).value().pose.at.y.count, end.y.count, 5);
  }
  EXPECT_GT(match.report.seen().confirmed, 40);
  EXPECT_EQ(match.report.seen().missed + match.report.seen().target_teleported, 0);
}

sim::Tally cheat_on(const std::shared_ptr<Game>& game) {
  LaggedMatch match(game, 0, {150ms, 20ms});
  for (const char* archetype : {"scout", "scout", "scout", "soldier"})
    match.add_cheater({.archetype = archetype});
  match.play(150s);
  return match.report;
}

TEST(HeightCheats, NeverLand) {
  for (const auto& map : {map_of(yard_map()), std::shared_ptr<const Map>()}) {
    const sim::Tally report = cheat_on(level_fight(map));
    EXPECT_GT(report.cheats.at("fly").sent, 500);
    EXPECT_GT(report.cheats.at("tunnel").sent, 500);
    for (const auto& [name, cheat] : report.cheats) EXPECT_EQ(cheat.landed, 0) << name;
  }
}

TEST(HeightCheats, LandWhenTheChecksOnlyObserve) {
  for (const auto& map : {map_of(yard_map()), std::shared_ptr<const Map>()}) {
    const auto game = level_fight(map);
    game->conduct.observe_only = true;
    const sim::Tally report = cheat_on(game);
    EXPECT_GT(report.cheats.at("fly").landed, 0);
    EXPECT_GT(report.cheats.at("tunnel").landed, 0);
  }
}

}  // namespace
}  // namespace riposte::test
