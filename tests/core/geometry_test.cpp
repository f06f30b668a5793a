#include "riposte/geometry.hpp"

#include "support/arena.hpp"
#include "support/random_shapes.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;

bool hits(const Area& area, double x, double z, double radius = 0) {
  const BodyShape shape = radius == 0 ? BodyShape(Point{}) : Cylinder{metres(radius), 1.8_m};
  const Position where{area.at.x + metres(x), {}, area.at.z + metres(z)};
  return judge(area, {shape, where}).hit;
}

Body standing(double y, double z) { return {Cylinder{0.4_m, 1.8_m}, {{}, metres(y), metres(z)}}; }

TEST(Areas, ASectorReachesPastTheTriangleInsideIt) {
  EXPECT_TRUE(hits({Sector{5_m, 60_deg}}, 0, 4.6));
  EXPECT_FALSE(hits({Triangle{5_m, 60_deg}}, 0, 4.6));
}

TEST(Areas, ARectStartsAtItsOriginAndHoldsItsEdges) {
  const Area rect{Rect{5_m, 5_m}};
  EXPECT_TRUE(hits(rect, 2.5, 5));
  EXPECT_TRUE(hits(rect, 0, 0));
  EXPECT_FALSE(hits(rect, 0, -0.1));
  EXPECT_FALSE(hits(rect, 2.6, 1));
}

TEST(Areas, TheCenterTestIgnoresTheBodysSize) {
  EXPECT_TRUE(hits({Sector{5_m, 60_deg}}, 0, 5.3, 0.5));
  EXPECT_FALSE(hits({.shape = Sector{5_m, 60_deg}, .test = HitTest::center}, 0, 5.3, 0.5));
}

TEST(Areas, YawWrapsRound) {
  for (const Angle yaw : {350_deg, -10_deg, 710_deg}) {
    EXPECT_TRUE(hits({Sector{5_m, 60_deg}, {}, yaw}, 0.52, 2.95)) << yaw;
    EXPECT_FALSE(hits({Sector{5_m, 60_deg}, {}, yaw}, 1.27, 2.72)) << yaw;
  }
}

TEST(Areas, AreAsExactFarFromTheOrigin) {
  for (const Position origin : {at(0, 0), at(900'000, -900'000)}) {
    EXPECT_TRUE(hits({Circle{5_m}, origin}, 3, 4));
    EXPECT_FALSE(hits({Circle{5_m}, origin}, 3, 4.002));
  }
}

TEST(Areas, ASectorCanBeWiderThanAHalfTurn) {
  EXPECT_TRUE(hits({Sector{5_m, 270_deg}}, 3, -2));
  EXPECT_FALSE(hits({Sector{5_m, 270_deg}}, 1, -3));
}

TEST(Areas, ASectorsApexHitsABodyThatCoversIt) {
  const Area sector{Sector{5_m, 90_deg}};
  EXPECT_TRUE(hits(sector, 0, 0, 0.5));
  EXPECT_TRUE(hits(sector, 0, -0.4, 0.5));
  EXPECT_FALSE(hits(sector, 0, -0.6, 0.5));
}

TEST(Areas, AHeightBandMissesWhatIsAboveIt) {
  const Area low{.shape = Circle{5_m}, .height = HeightBand{0_m, 2_m}};
  EXPECT_TRUE(judge(low, standing(1.5, 1)).hit);
  EXPECT_FALSE(judge(low, standing(4, 1)).hit);
}

TEST(Areas, PitchTiltsTheBand) {
  Area lane{.shape = Rect{20_m, 2_m}, .height = HeightBand{0_m, 2_m}};
  EXPECT_EQ(judge(lane, standing(5, 19)), (Verdict{false, 0, 3000}));
  lane.pitch = 15_deg;
  EXPECT_TRUE(judge(lane, standing(5, 19)).hit);
}

TEST(Boxes, OneWhollyInsideAnotherOverlapsIt) {
  const Body outer{Box{4_m, 4_m, 4_m}};
  const Body inner{Box{1_m, 1_m, 1_m}, {0_m, 1_m, 0_m}, 30_deg};
  EXPECT_TRUE(judge(outer, inner).hit);
  EXPECT_TRUE(judge(inner, outer).hit);
}

TEST(Boxes, CrossWithNoCornerInsideEachOther) {
  EXPECT_TRUE(judge(Body{Box{10_m, 1_m, 1_m}}, Body{Box{10_m, 1_m, 1_m}, {}, 90_deg}).hit);
}

TEST(Boxes, AreJudgedTurnedAndInThreeDimensions) {
  const Body diamond{Box{2_m, 2_m, 2_m}, {}, 45_deg};
  EXPECT_TRUE(judge(diamond, standing(0, 1.8)).hit);
  EXPECT_NEAR(judge(diamond, standing(0, 2)).gap, 185.8, 0.1);
  EXPECT_FALSE(judge(diamond, Body{Cylinder{0.4_m, 1_m}, at(1, 1)}).hit);
  EXPECT_EQ(judge(diamond, standing(2.5, 0)), (Verdict{false, 0, 500}));
}

TEST(Shapes, ThatMakeNoSenseAreRefused) {
  const auto flaw_in = [](const char* field) { return ElementsAre(Field(&Flaw::field, field)); };
  EXPECT_THAT(check(Area{Circle{-1_m}}), flaw_in("radius"));
  EXPECT_THAT(check(Area{Circle{1_m, 2_m}}), flaw_in("inner_radius"));
  EXPECT_THAT(check(Area{Triangle{1_m, 180_deg}}), flaw_in("angle"));
  EXPECT_THAT(check(Area{Polygon{{{0_m, 0_m}, {1_m, 1_m}, {1_m, 0_m}, {0_m, 1_m}}}}),
              flaw_in("points"));
  EXPECT_THAT(check(Area{Circle{1_m}, at(1'000'001, 0)}), flaw_in("at"));
  EXPECT_THAT(check(Body{Box{1_m, -1_m, 1_m}}), flaw_in("size"));
  EXPECT_THAT(check(Area{Sector{1_m, 360_deg}}), IsEmpty());
}

TEST(Verdicts, AreUnchangedByMovingTheScene) {
  int hit_count = 0;
  for_seeds(5000, [&](std::uint64_t seed) {
    Shapes shapes(seed);
    Area area = shapes.area({}, 8000);
    Body first = shapes.body(shapes.near({}, 6000), 3000);
    Body second = shapes.body(shapes.near({}, 3000), 3000);
    const std::pair before{judge(area, first), judge(first, second)};
    const Position shift = shapes.near({}, 999'000'000);
    for (Position* place : {&area.at, &first.at, &second.at})
      *place = {place->x + shift.x, place->y + shift.y, place->z + shift.z};
    RC_ASSERT(judge(area, first) == before.first);
    RC_ASSERT(judge(first, second) == before.second);
    hit_count += before.first.hit ? 1 : 0;
  });
  EXPECT_GT(hit_count, 500);
}

}  // namespace
}  // namespace riposte::test
