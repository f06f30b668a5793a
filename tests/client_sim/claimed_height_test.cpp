// A player whose own engine moves it, in a game with gravity, behind a round trip of 150 ms.
#include <cmath>
#include <numbers>

#include "client_sim/network_simulator.hpp"
#include "support/test_room.hpp"
#include "support/yard.hpp"

namespace riposte::test {
namespace {

/// A single offence is flagged.
constexpr std::string_view claimed_height_game = R"(
  game.gravity = 20
  conduct = { log = 1, warn = 1 }
  status.slow = { duration = "5s", slow = 0.9 }

  [archetype.runner]
  health = 1
  speed = 8
  jump = 2
  movement = "claimed"
  body = { shape = "cylinder", radius = 0.4, height = 1.8 }

  [[wall]]
  points = [[50, -20], [50, 20]]
  height = 30
)";

class ClaimingEngine {
 public:
  ClaimingEngine(std::shared_ptr<const Map> map, Position start)
      : harness_(game_on(std::move(map), claimed_height_game)) {
    harness_.connect(link_);
    wait(10);
    harness_.room().order(Teleport{player.session.id(), {start}});
    // Until the server's own move no longer excuses anything.
    wait(40);
  }

  /// Claims where `place` says that it is, so many seconds in. Gives where the server had it.
  std::vector<Position> claim(double seconds, const std::function<Position(double)>& place) {
    std::vector<Position> taken;
    for (int tick = 1; tick <= std::lround(seconds * 30); ++tick) {
      player.session.send({.walk = Pose{place(tick / 30.0)}});
      wait(1);
      taken.push_back(truth());
    }
    return taken;
  }

  void give(std::string_view status) {
    const Game& game = harness_.room().world().game();
    const auto id = std::ranges::find(game.statuses, status, &Status::name) - game.statuses.begin();
    harness_.room().order(GiveStatus{player.session.id(), static_cast<StatusId>(id), 60s});
  }

  [[nodiscard]] Position truth() {
    return harness_.room().world().find(player.session.id()).value().pose.at;
  }
  [[nodiscard]] std::size_t objections() const {
    return player.all<Flagged>().size() + player.all<CommandRefused>().size();
  }

  Player player{{}};

 private:
  void wait(int ticks) {
    for (; ticks > 0; --ticks) harness_.step_in_parts(8, [&](std::size_t) { link_.deliver(); });
  }

  TestRoom harness_;
  sim::NetworkSimulator link_{player.session, {150ms, 20ms}, 1, [this] { return harness_.now(); }};
};

Position in_metres(double x, double y) { return {metres(x), metres(y), {}}; }

TEST(ClaimedHeight, CannotRiseWhileStunned) {
  ClaimingEngine engine(nullptr, {});
  engine.give("stun");
  engine.claim(1, [](double) { return Position{}; });
  for (const Position at : engine.claim(8, [](double time) { return in_metres(0, 3 * time); }))
    EXPECT_LE(at.y, 0.6_m);
  EXPECT_FALSE(engine.player.all<Flagged>().empty());
}

TEST(ClaimedHeight, CannotSinkAndPassUnderAWall) {
  ClaimingEngine engine(nullptr, at(48, 0));
  const auto under = [](double time) {
    return in_metres(48 + (4 * std::clamp(time - 1, 0.0, 1.0)),
                     -3 * std::clamp(std::min(time, 3 - time), 0.0, 1.0));
  };
  for (const Position at : engine.claim(5, under)) {
    EXPECT_GE(at.y, -0.3_m);
    EXPECT_LT(at.x, 50_m);
  }
  EXPECT_FALSE(engine.player.all<Flagged>().empty());
}

TEST(ClaimedHeight, IsNotPulledThroughASurfaceThatItHasSunkInto) {
  // The first tile is then only a solid, as is the ground beside a wall.
  MapData data = tiled_map(std::array{YardTile{2, 2, 3}, YardTile{1, 2, 3}});
  data.floors.erase(data.floors.begin());
  ClaimingEngine engine(map_of(data), yard_point(1.8, 2.5, 3));
  engine.claim(1, [](double) { return yard_point(2.5, 2.5, 3); });
  engine.claim(3, [](double) { return yard_point(2.5, 2.5, 2.65); });
  EXPECT_EQ(engine.truth().y, 2.65_m);
}

/// Its foot is at column 2, and it rises at 68 degrees. It is a solid and no floor.
std::shared_ptr<const Map> steep_bank() {
  MapData data = tiled_map(std::array{YardTile{2, 2, 0, YardTile::Kind::slope, 10}});
  data.floors.erase(data.floors.begin());
  return map_of(data);
}

TEST(ClaimedHeight, JumpsBesideASteepSlope) {
  ClaimingEngine engine(steep_bank(), yard_point(1.98, 2.5));
  const auto jump = [](double time) {
    return yard_point(1.98, 2.5, std::max((std::sqrt(80) * time) - (10 * time * time), 0.0));
  };
  EXPECT_GT(std::ranges::max(engine.claim(2, jump), {}, &Position::y).y, 1.9_m);
  EXPECT_EQ(engine.objections(), 0);
}

TEST(ClaimedHeight, CannotClimbASteepSlope) {
  ClaimingEngine engine(steep_bank(), yard_point(2, 2.5));
  const auto climb = [](double time) { return yard_point(2 + (time / 10), 2.5, time); };
  EXPECT_LE(std::ranges::max(engine.claim(8, climb), {}, &Position::y).y, 3_m);
  EXPECT_FALSE(engine.player.all<Flagged>().empty());
}

TEST(ClaimedHeight, KeepsItsMomentumWhenSlowedOrRootedInMidAir) {
  const double rise = std::sqrt(2 * 20 * 2);
  const double flight = 2 * rise / 20;
  for (const std::string_view status : {"slow", "root"}) {
    // It first spends most of the distance that it has saved.
    ClaimingEngine engine(nullptr, at(-100, 0));
    engine.claim(0.6, [](double time) { return in_metres(-100 + (16 * time), 0); });
    const auto leap = [&](double time) {
      if (time == 3 / 30.0) engine.give(status);
      time = std::min(time, flight);
      return in_metres(-90.4 + (8 * time), (rise * time) - (10 * time * time));
    };
    engine.claim(2, leap);
    EXPECT_EQ(engine.truth(), leap(2)) << status;
    EXPECT_EQ(engine.objections(), 0) << status;
  }
}

TEST(ClaimedHeight, RunsDownASlopeOfFiftyDegrees) {
  const double fall = 4 * std::tan(50 * std::numbers::pi / 180);
  std::vector<YardTile> tiles{{0, 2, 4 * fall}};
  for (int column = 1; column <= 4; ++column)
    tiles.push_back({column, 2, (5 - column) * fall, YardTile::Kind::slope, (4 - column) * fall});
  // An importer may take such a slope for a floor, or only for a solid.
  for (const bool is_floor : {true, false}) {
    MapData data = tiled_map(tiles);
    if (!is_floor) data.floors.erase(data.floors.begin() + 1, data.floors.begin() + 5);
    const auto run = [&](double time) {
      const double column = std::min(0.5 + (2 * time), 5.5);
      return yard_point(column, 2.5, std::clamp(5 - column, 0.0, 4.0) * fall);
    };
    ClaimingEngine engine(map_of(data), run(0));
    engine.claim(3, run);
    EXPECT_EQ(engine.truth(), run(3)) << is_floor;
    EXPECT_EQ(engine.objections(), 0) << is_floor;
  }
}

}  // namespace
}  // namespace riposte::test
