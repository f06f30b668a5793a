// The map file. tests/data/map-1.map is of format 1, and is never made again.
#include "maps/levels.hpp"
#include "maps/walks.hpp"
#include "support/map_bytes.hpp"

namespace riposte::test {
namespace {

std::string format_1_map() { return contents_of(source_file("tests/data/map-1.map")); }

std::string problem_with(std::string bytes) {
  const auto map = Map::decode(std::move(bytes));
  return map ? "none" : map.error().problem;
}

TEST(MapFormat, TheFirstOpensWithItsHashAndContents) {
  const auto map = Map::decode(format_1_map()).value();
  const MapData& data = data_of(*map);
  EXPECT_EQ(map->hash(), 0x69c2'a99f'5b84'456bU);
  EXPECT_EQ(std::tuple(data.step, data.radius, data.lip, data.bare),
            std::tuple(0.5_m, 0_m, 0.5_m, false));
  EXPECT_EQ(
      std::tuple(data.floors.size(), data.edges.size(), data.links.size(), data.solids.size()),
      std::tuple(64U, 178U, 43U, 312U));
  EXPECT_EQ(floor_under(*map, point_at(0, 9, 5)), 3_m);
  EXPECT_EQ(floor_under(*map, point_at(0, 2, 5)), 0_m);
  EXPECT_NEAR(first_solid(*map, point_at(0, 2, 5), point_at(0, 3, 5)).value_or(0), 0.7, 1e-9);

  MapWalkers walkers(map, 1);
  walkers.travel(50);
  EXPECT_GT(walkers.goals_reached, 45U);
  EXPECT_THAT(walkers.faults, IsEmpty());
}

TEST(MapFormat, RefusesADamagedOrLaterFile) {
  const std::string whole = format_1_map();
  EXPECT_EQ(with_map_header(whole), whole);
  EXPECT_THAT(problem_with("v 0 0 0"), HasSubstr("is not a map"));
  EXPECT_THAT(problem_with(whole.substr(0, 1000)), HasSubstr("cut short"));
  EXPECT_THAT(problem_with(with_map_header(whole.substr(0, 1000))), HasSubstr("do not fit"));
  EXPECT_THAT(problem_with(with_map_header(std::string(whole).replace(16, 1, "\x02"))),
              HasSubstr("format 2, which needs a later release"));

  MapData data = data_of(*Map::decode(whole).value());
  std::ranges::reverse(data.floors[0].corners);
  EXPECT_THAT(problem_with(encode_map(data)), HasSubstr("no convex polygon"));
}

}  // namespace
}  // namespace riposte::test
