// Baking levels, and walking on them. A bake's bytes differ between processors, so no test reads
// them.
#include "maps/levels.hpp"
#include "maps/walks.hpp"
#include "tools/map/surface.hpp"

namespace riposte::test {
namespace {

class Bake : public MapImport {
 protected:
  /// Where a walker ends that runs along +x for three seconds, and jumps whenever it can or never.
  [[nodiscard]] Position run_from(Position at, bool jumps) const {
    const Ground ground({}, {}, 30, Speed(9810), imported.map);
    const VerticalSpeeds speeds{.jump = Speed(4850), .fall = Speed(55'000)};
    Gait gait{Speed(4000)};
    for (int tick = 0; tick < 150; ++tick) {
      const Stride stride = tick < 90 ? Stride{{}, 90_deg, jumps} : Stride{};
      at = ground.advance(at, stride, {Cylinder{0.4_m, 1.8_m}}, speeds, gait);
    }
    return at;
  }
};

double hill_height(double x, double z) {
  return 3 * std::pow(std::max(1 - (((x * x) + (z * z)) / 36), 0.0), 2);
}

/// A hill; stairs up to a bridge; and at its end a tower with a room under its roof.
std::string keep_level() {
  std::string level = obj_floor(6, -6, 30, 6);
  for (int column = -6; column < 6; ++column) {
    for (int row = -6; row < 6; ++row) {
      const auto corner = [](double x, double z) { return maps::Vector3{x, hill_height(x, z), z}; };
      level += obj_face({corner(column, row), corner(column, row + 1), corner(column + 1, row + 1),
                         corner(column + 1, row)});
    }
  }
  for (int step = 0; step < 12; ++step)
    level += obj_box({8 + (step * 0.4), 0, -1.5}, {8.4 + (step * 0.4), 0.25 * (step + 1), 1.5});
  return level + obj_box({12.8, 2.7, -1.5}, {20, 3, 1.5}) + obj_box({20, 2.7, -4}, {28, 3, 4}) +
         obj_box({20, 0, -4}, {28, 2.7, -3.8}) + obj_box({20, 0, 3.8}, {28, 2.7, 4}) +
         obj_box({27.8, 0, -4}, {28, 2.7, 4});
}

TEST_F(Bake, FindsAHillStairsABridgeAndFloorsAboveEachOther) {
  load("keep.obj", keep_level());
  EXPECT_EQ(island_count(), 1U);
  for (const double x : {-5.0, -3.5, -2.0, 0.0, 1.0, 4.0})
    EXPECT_NEAR(floor_at(x, 0.3), hill_height(x, 0.3), 0.2) << x;
  EXPECT_NEAR(floor_at(10.2, 0), 1.5, 0.25);
  EXPECT_EQ(floor_at(16, 0), 3);
  EXPECT_EQ(floor_at(16, 0, 2), 0);
  EXPECT_EQ(floor_at(24, 2), 3);
  EXPECT_EQ(floor_at(24, 2, 2), 0);
  EXPECT_TRUE(first_solid(*imported.map, point_at(16, 1, 0), point_at(16, 4, 0)));
  EXPECT_FALSE(first_solid(*imported.map, point_at(16, 1, -5), point_at(16, 1, 5)));
}

TEST_F(Bake, WalkersArriveAndNeverLeaveTheLevel) {
  load("keep.obj", keep_level());
  MapWalkers walkers(imported.map, 1);
  walkers.travel(100);
  EXPECT_EQ(walkers.goals_reached, 100U);
  walkers.wander(40, 500);
  EXPECT_THAT(walkers.faults, IsEmpty());
}

TEST_F(Bake, PathsJumpDownLedgesButNotUp) {
  load("keep.obj", keep_level());
  const MapWalkers walkers(imported.map, 1);
  const auto westmost = [&](Position from, Position to) {
    const PathPlanned path = walkers.world().find_path(from, to, ArchetypeId{});
    EXPECT_TRUE(path.reaches);
    return std::ranges::min(path.waypoints, {}, &Position::x).x;
  };
  EXPECT_GT(westmost(point_at(17, 3, 0), point_at(17, 0, 5)), 14_m);
  EXPECT_LT(westmost(point_at(17, 0, 5), point_at(17, 3, 0)), 9_m);
}

TEST_F(Bake, ALowWallCanBeJumpedAndAHighOneCannot) {
  load("low.obj", obj_floor(0, 0, 20, 6) + obj_box({5, 0, 0}, {5.2, 1, 6}));
  EXPECT_LT(run_from(point_at(2, 0, 3), false).x, 5_m);
  EXPECT_GT(run_from(point_at(2, 0, 3), true).x, 8_m);
  load("high.obj", obj_floor(0, 0, 20, 6) + obj_box({5, 0, 0}, {5.2, 2.2, 6}));
  EXPECT_LT(run_from(point_at(2, 0, 3), true).x, 5_m);
}

TEST_F(Bake, AWallOfNoThicknessStopsAWalker) {
  load("thin.obj", obj_floor(0, 0, 20, 6) + obj_face({{5, 0, 0}, {5, 4, 0}, {7, 4, 6}, {7, 0, 6}}));
  EXPECT_LT(run_from(point_at(2, 0, 3), true).x, 7_m);
}

TEST_F(Bake, AWalkerFallsOffALedgeButNotOffTheLevel) {
  load("ledge.obj", obj_floor(0, 0, 10, 6) + obj_box({0, 0, 0}, {4, 3, 6}));
  const Position end = run_from(point_at(2, 3, 3), false);
  EXPECT_EQ(end.y, 0_m);
  EXPECT_NEAR(maps::in_metres(end.x), 9.6, 0.2);
}

TEST_F(Bake, ALowLintelStopsAWalkerAndItsPath) {
  for (const double height : {1.5, 2.1}) {
    load("lintel.obj", obj_floor(0, 0, 20, 6) + obj_box({5, height, 0}, {6, 6, 6}));
    const PathPlanned path = MapWalkers(imported.map, 1)
                                 .world()
                                 .find_path(point_at(2, 0, 3), point_at(9, 0, 3), ArchetypeId{});
    EXPECT_EQ(path.reaches, height > 2);
  }
  EXPECT_GT(run_from(point_at(2, 0, 3), false).x, 8_m);
  load("lintel.obj", obj_floor(0, 0, 20, 6) + obj_box({5, 1.2, 0}, {6, 6, 6}));
  EXPECT_LT(run_from(point_at(2, 0, 3), true).x, 5_m);
}

TEST_F(Bake, LeavesOutTheInsideOfASolidUnlessASpawnPointIsThere) {
  const std::string level = obj_floor(0, 0, 20, 20) + obj_box({5, -1, 5}, {9, 4, 9});
  load("block.obj", level);
  EXPECT_FALSE(has_floor(7, 7, 1));
  EXPECT_EQ(floor_at(7, 7), 4);
  EXPECT_THAT(report(), HasSubstr("Islands left out"));
  options.spawns = {point_at(7, 0, 7)};
  load("block.obj", level);
  EXPECT_TRUE(has_floor(7, 7, 1));
}

TEST(BakedSurface, IsMadeAgainFromItsPointsIfItOverlapsOrHasAHole) {
  const std::vector points{point_at(0, 0, 0),  point_at(4, 0, 0), point_at(4, 0, 4),
                           point_at(0, 0, 4),  point_at(2, 1, 2), point_at(2, 0.5, 0),
                           point_at(1, 0.7, 3)};
  Floor floor{{0, 1, 2, 3}, {{0, 5, 4}, {0, 1, 2}, {0, 6, 3}}};
  maps::mend_surface(floor, points);
  const auto map = Map::decode(encode_map({.points = points, .floors = {floor}})).value();
  for (const Position point : points)
    EXPECT_EQ(floor_under(*map, {point.x, 9_m, point.z}), point.y);
  EXPECT_EQ(floor_under(*map, point_at(3, 9, 2)), 0.5_m);
  EXPECT_EQ(floor.surface.size(), 7U);
}

TEST_F(Bake, TakesALevelWhoseFacesAllPointDown) {
  load("mirrored.obj", obj_face({{0, 0, 0}, {10, 0, 0}, {10, 0, 10}, {0, 0, 10}}));
  EXPECT_NEAR(floor_area(), 100, 5);
}

TEST_F(Bake, KeepsMillimetresFarFromTheOrigin) {
  load("far.obj", obj_floor(900'000, -900'010, 900'010, -900'000, 123.456));
  EXPECT_EQ(floor_at(900'005, -900'005), 123.456);
}

TEST_F(Bake, ReportsSlopesAndStepsThatItsFlagsWouldAllow) {
  const std::string level = obj_floor(0, 0, 5, 4) + obj_floor(7, 0, 12, 4, 3) +
                            obj_face({{5, 0, 0}, {5, 0, 4}, {7, 3, 4}, {7, 3, 0}}) +
                            obj_box({12, 3, 0}, {16, 3.7, 4});
  load("slope.obj", level);
  EXPECT_THAT(report(), HasSubstr("Islands: 3\n"));
  EXPECT_THAT(report(), HasSubstr("Slopes too steep: 14.4 m² over 50°"));
  EXPECT_THAT(report(), HasSubstr("Steps too high: 4 m"));
  options.slope = 60;
  options.step = 0.9_m;
  load("slope.obj", level);
  EXPECT_THAT(report(), HasSubstr("Islands: 1\n"));
  EXPECT_THAT(report(), HasSubstr("Slopes too steep: none"));
}

TEST_F(Bake, RefusesWhatIsTooLargeOrHasNoFloor) {
  EXPECT_THAT(refusal("huge.obj", obj_floor(0, 0, 50'000, 50'000)), HasSubstr("give --scale"));
  EXPECT_THAT(refusal("wall.obj", obj_face({{0, 0, 0}, {9, 0, 0}, {9, 9, 0}})),
              HasSubstr("check --up"));
  std::string tower;
  for (int storey = 0; storey < 70; ++storey) tower += obj_floor(0, 0, 2, 2, 3 * storey);
  EXPECT_THAT(refusal("tower.obj", tower), HasSubstr("more than 62 floors above each other"));
  options.cell = 0.02_m;
  EXPECT_THAT(refusal("fine.obj", obj_floor(0, 0, 500, 500)), HasSubstr("give --cell 0.15"));
}

}  // namespace
}  // namespace riposte::test
