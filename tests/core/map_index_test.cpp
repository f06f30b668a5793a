// The shortcuts in a map's index must never change an answer.
#include "terrain/map_index.hpp"

#include "support/yard.hpp"

namespace riposte::test {
namespace {

class MapShortcuts : public ::testing::Test {
 protected:
  Length draw(std::int32_t most) {
    return Length(
        static_cast<std::int32_t>(random() % ((static_cast<std::uint64_t>(most) * 2) + 1)) - most);
  }
  Position draw_near(Position at, std::int32_t across, std::int32_t up) {
    return {at.x + draw(across), at.y + draw(up), at.z + draw(across)};
  }

  /// Fans of triangles and slivers, which lie over each other at all heights.
  MapData scattered_floors() {
    MapData data;
    for (PointIndex first = 0; first < 400; first += 4) {
      const Position at = draw_near({}, 8000, 3000);
      const Position far = draw_near(at, 2000, 100);
      data.points.insert(data.points.end(),
                         {at, draw_near(at, 2000, 100), far, draw_near(far, 10, 100)});
      data.floors.push_back(
          {.surface = {{first, first + 1, first + 2}, {first, first + 2, first + 3}}});
    }
    return data;
  }

  std::mt19937_64 random{1};
};

TEST_F(MapShortcuts, TheOnlyFloorIsTheOneThatASearchFinds) {
  for (const MapData& data : {yard_map(), scattered_floors()}) {
    const FloorIndex floors(data);
    FloorHint hint{};
    int told = 0;
    for (int trial = 0; trial < 100'000; ++trial) {
      const Position corner = data.points[random() % data.points.size()];
      const Position at = draw_near(corner, trial % 2 == 0 ? 60 : 1500, 500);
      const Length reach = draw(1000) + 1_m;
      const auto only = floors.only_floor(at, reach, hint);
      if (!only) continue;
      ++told;
      std::vector<std::pair<std::uint32_t, Length>> found;
      floors.for_each_at(at, [&](FloorPoint point) {
        if (std::abs((point.at.y - at.y).count) <= reach.count)
          found.emplace_back(point.floor, point.at.y);
      });
      ASSERT_EQ(found, (std::vector{std::pair(only->floor, only->height)})) << at;
    }
    EXPECT_GT(told, 500);
  }
}

TEST_F(MapShortcuts, NoEdgeIsNearerThanTheDistanceFieldSays) {
  const MapIndex map(yard_map());
  for (int trial = 0; trial < 20'000; ++trial) {
    const Position at = draw_near(yard_point(3, 3), 25'000, 0);
    double nearest = 1e9;
    for (const Barrier& barrier : map.barriers)
      nearest = std::min(nearest, distance(barrier.seen_from(at), {}));
    ASSERT_LE(map.barrier_distances.at(at), nearest) << at;
    ASSERT_GE(map.barrier_distances.at(at), std::min(nearest, 2000.0) - 400) << at;
  }
}

TEST_F(MapShortcuts, AShortLineIsCutWhereItHitsASolid) {
  const MapIndex map(yard_map());
  int cut = 0;
  for (int trial = 0; trial < 50'000; ++trial) {
    const Position from = draw_near(yard_point(3, 3, 1), 14'000, 3000);
    const Position to = draw_near(from, 3000, 1000);
    ASSERT_EQ(map.solids.cuts(from, to), map.solids.first_hit(from, to).has_value()) << from << to;
    cut += map.solids.cuts(from, to) ? 1 : 0;
  }
  EXPECT_GT(cut, 1000);
}

}  // namespace
}  // namespace riposte::test
