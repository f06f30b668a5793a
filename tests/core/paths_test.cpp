#include <map>
#include <set>

#include "geometry/plane.hpp"
#include "support/arena.hpp"
#include "support/grid_map.hpp"

namespace riposte::test {
namespace {

constexpr std::string_view walkers = R"(
  game = { gravity = 10, teams = ["red", "blue"] }
  archetype.scout = { health = 9, speed = 6, body = { shape = "cylinder", radius = 0.4, height = 2 } }
  archetype.ogre = { health = 9, speed = 6, body = { shape = "cylinder", radius = 1.2, height = 2 } }
  skill.bite = { attack = true, aim = "unit", range = 0.8, cooldown = "1s", damage = 1 }
  [archetype.soldier]
  health = 1000000
  speed = 5
  solid = true
  skills = ["bite"]
  body = { shape = "cylinder", radius = 0.4, height = 2 })";

double level_length(std::span<const Position> points) {
  double sum = 0;
  for (std::size_t i = 1; i < points.size(); ++i) sum += length(offset(points[i - 1], points[i]));
  return sum;
}

/// Blocks of up to 4 by 4 cells, one to each square of 6, on rolling ground.
class AmongBlocks : public ::testing::Test {
 protected:
  struct Block {
    int x = 0;
    int z = 0;
    int end_x = 0;
    int end_z = 0;
  };

  AmongBlocks() {
    for (int i = 0; i < 36; ++i) {
      const int x = (i % 6 * 6) + 1 + draw(2);
      const int z = (i / 6 * 6) + 1 + draw(2);
      blocks.push_back({x, z, x + 1 + draw(4), z + 1 + draw(4)});
    }
    level.blocked = [this](int x, int z) {
      return std::ranges::any_of(blocks, [&](Block block) {
        return block.x <= x && x < block.end_x && block.z <= z && z < block.end_z;
      });
    };
    game = game_on(grid_map(level), walkers);
  }

  int draw(int below) { return static_cast<int>(random() % static_cast<std::uint64_t>(below)); }

  Position open_place() {
    for (;;) {
      const Position corner = level.corner(draw(level.cells), draw(level.cells));
      const Position middle{corner.x + 0.5_m, corner.y, corner.z + 0.5_m};
      if (level.is_open(middle)) return middle;
    }
  }

  /// Whether the line passes through the inside of a block.
  [[nodiscard]] bool is_cut(Position from, Position to) const {
    return std::ranges::any_of(blocks, [&](Block block) {
      const Vec low = offset(from, level.corner(block.x, block.z)) + Vec{0.1, 0.1};
      const Vec high = offset(from, level.corner(block.end_x, block.end_z)) - Vec{0.1, 0.1};
      const Vec way = offset(from, to) + Vec{1e-9, 1e-9};
      const auto [x_in, x_out] = std::minmax({low.x / way.x, high.x / way.x});
      const auto [z_in, z_out] = std::minmax({low.z / way.z, high.z / way.z});
      return std::max({x_in, z_in, 0.0}) < std::min({x_out, z_out, 1.0});
    });
  }

  /// By Dijkstra's algorithm over every block's corners, with none of the core's code for paths.
  [[nodiscard]] double shortest(Position from, Position to) const {
    std::vector<std::pair<double, Position>> open{{0, from}, {1e18, to}};
    for (const auto [x, z, end_x, end_z] : blocks) {
      for (const Position corner : {level.corner(x, z), level.corner(x, end_z),
                                    level.corner(end_x, z), level.corner(end_x, end_z)})
        open.emplace_back(1e18, corner);
    }
    for (;;) {
      const auto next =
          std::ranges::min_element(open, {}, [](const auto& node) { return node.first; });
      const auto [cost, at] = *next;
      if (at == to) return cost;
      open.erase(next);
      for (auto& [known, other] : open) {
        const double through = cost + length(offset(at, other));
        if (through < known && !is_cut(at, other)) known = through;
      }
    }
  }

  std::mt19937_64 random{1};
  std::vector<Block> blocks;
  GridLevel level{.cells = 37, .height = rolling_height};
  std::shared_ptr<const Game> game;
};

TEST_F(AmongBlocks, PathsAreTheShortest) {
  const World world = World::create(game).value();
  int bends = 0;
  for (int i = 0; i < 40; ++i) {
    const Position from = open_place();
    const Position to = open_place();
    const PathPlanned path = world.find_path(from, to);
    ASSERT_TRUE(path.reaches) << from << " to " << to;
    const double least = shortest(from, to);
    EXPECT_NEAR(level_length(path.waypoints), least * 1.002, (least * 0.002) + 1)
        << from << " to " << to;
    bends += static_cast<int>(path.waypoints.size()) - 2;
  }
  EXPECT_GT(bends, 60);
}

TEST_F(AmongBlocks, WalkersArriveAndNeverLeaveTheGround) {
  Arena arena(game);
  std::map<EntityId, Position> goals;
  for (int i = 0; i < 100; ++i) goals[arena.spawn("scout", open_place())] = open_place();
  for (const auto& [walker, goal] : goals) arena.order(GoTo{walker, goal});
  for (int tick = 0; tick < 330; ++tick) {
    arena.step();
    for (const auto& [walker, goal] : goals) {
      const Position at = arena[walker].pose.at;
      ASSERT_TRUE(level.is_open(at) && 0_m <= at.y && at.y <= 1_m) << at;
    }
  }
  for (const auto& [walker, goal] : goals)
    EXPECT_LT(length(offset(arena[walker].pose.at, goal)), 1) << goal;
  EXPECT_EQ(arena.all<PathPlanned>().size(), goals.size()) << "one has had to look again";
}

TEST_F(AmongBlocks, SearchesPastTheBudgetWaitTheirTurn) {
  Game frugal = *game;
  frugal.max_path_work = 10'000;
  Arena arena(std::make_shared<const Game>(frugal));
  std::vector<EntityId> waiting;
  waiting.reserve(200);
  for (int i = 0; i < 200; ++i) waiting.push_back(arena.spawn("scout", open_place()));
  // The later half asks first.
  std::ranges::rotate(waiting, waiting.begin() + 100);
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    arena.order(GoTo{waiting[i], open_place()});
    if (i == 99) arena.step();
  }
  arena.step(200);
  const auto planned = arena.timed<PathPlanned>();
  ASSERT_EQ(planned.size(), waiting.size());
  for (std::size_t i = 0; i < waiting.size(); ++i) EXPECT_EQ(planned[i].second.entity, waiting[i]);
  EXPECT_GT(planned.back().first - planned.front().first, 3);
}

/// A wall along z = 0 to 1, with a gap of 1 m at x = 0 to 1 and one of 3 m from x = 10.
GridLevel two_gaps() {
  return {.cells = 40,
          .blocked = [](int x, int z) { return z == 20 && x != 20 && (x < 30 || x > 32); }};
}

TEST(Paths, TakeAGapOnlyIfTheWalkerFits) {
  Arena arena(game_on(grid_map(two_gaps()), walkers));
  const EntityId scout = arena.spawn("scout", at(0.5, -5));
  const EntityId ogre = arena.spawn("ogre", at(0.5, -5));
  arena.order(GoTo{scout, at(0.5, 5)}).order(GoTo{ogre, at(0.5, 5)}).run_for(2s);
  EXPECT_EQ(arena[scout].pose.at, at(0.5, 5));
  EXPECT_GT(arena[ogre].pose.at.x, 10_m);
  EXPECT_EQ(arena.run_for(3s)[ogre].pose.at, at(0.5, 5));
}

TEST(Paths, TakeTheOtherGapWhileADoorIsShut) {
  Arena arena(game_on(grid_map(two_gaps()), walkers));
  const auto path_length = [&] {
    return level_length(arena.world().find_path(at(0.5, -5), at(0.5, 5), ArchetypeId{0}).waypoints);
  };
  arena.order(SetWall{{.points = {{0_m, 0.5_m}, {1_m, 0.5_m}}, .name = "door"}}).step();
  EXPECT_NEAR(path_length(), 23'000, 300);
  arena.order(SetWall{{.points = {{0_m, 0.5_m}, {1_m, 0.5_m}}, .base = 2.5_m, .name = "door"}})
      .step();
  EXPECT_EQ(path_length(), 10'000) << "it has been raised overhead";
}

TEST(Paths, EndNearestToAnIslandUnlessALinkLeadsThere) {
  const auto map = grid_map({.cells = 20, .blocked = [](int, int z) { return z == 10; }});
  const auto walk = [&](std::vector<Link> links, Position from, Position to) {
    Arena arena(game_on(map, walkers, std::move(links)));
    const EntityId scout = arena.spawn("scout", from);
    arena.order(GoTo{scout, to}).run_for(6s);
    return std::pair(arena.all<PathPlanned>().at(0).reaches, arena[scout].pose.at);
  };
  const auto ends_near = [](Position place) {
    return ::testing::Pair(
        false, ::testing::Truly([=](Position end) { return length(offset(end, place)) < 60; }));
  };
  const Link link{at(6, -1), at(6, 2)};
  EXPECT_THAT(walk({}, at(-3, -5), at(0, 5)), ends_near(at(0, -0.4)));
  EXPECT_EQ(walk({link}, at(-3, -5), at(0, 5)), std::pair(true, at(0, 5)));
  EXPECT_THAT(walk({link}, at(0, 5), at(-3, -5)), ends_near(at(-3, 1.4)));
  EXPECT_EQ(walk({{link.from, link.to, true}}, at(0, 5), at(-3, -5)), std::pair(true, at(-3, -5)));
}

/// Forty cross the wall from both sides or from one, by the narrow gap or by the wide one.
class CrowdAtAGap : public ::testing::TestWithParam<std::tuple<bool, int>> {};
INSTANTIATE_TEST_SUITE_P(Each, CrowdAtAGap,
                         ::testing::Combine(::testing::Bool(), ::testing::Values(-4, 7)));

TEST_P(CrowdAtAGap, GetsThrough) {
  const auto [both_ways, first_x] = GetParam();
  Arena arena(game_on(grid_map(two_gaps()), walkers));
  std::map<EntityId, Position> goals;
  for (int i = 0; i < 40; ++i) {
    const int row = i / 5;
    const int x = first_x + (i % 5 * 2);
    const int z = both_ways && row >= 4 ? 5 - (2 * row) : 3 + (2 * row);
    goals[arena.spawn("soldier", at(x, z))] = at(x, -z);
  }
  for (const auto& [walker, goal] : goals) arena.order(GoTo{walker, goal});
  arena.run_for(30s);
  for (const auto& [walker, goal] : goals)
    EXPECT_LT(length(offset(arena[walker].pose.at, goal)), 900)
        << arena[walker].pose.at << " for " << goal;
}

TEST(Crowds, SurroundATargetFromOneSide) {
  Arena arena(game_on(grid_map(two_gaps()), walkers));
  const EntityId target = arena.spawn("soldier", at(0.5, 8), red);
  for (int i = 0; i < 6; ++i) {
    const EntityId chaser = arena.spawn("soldier", at(0.5, -2 - i), blue);
    arena.order(Attack{chaser, target});
  }
  arena.run_for(10s);
  std::set<EntityId> biting;
  for (const Hit& hit : arena.hits()) biting.insert(hit.cast.caster);
  EXPECT_EQ(biting.size(), 6);
}

TEST(Crowds, StandApartAgainAfterSqueezingThroughAGap) {
  Arena arena(game_on(grid_map(two_gaps()), walkers));
  const EntityId target = arena.spawn("soldier", at(0.5, 3), red);
  std::vector<EntityId> pack;
  for (int i = 0; i < 8; ++i) {
    pack.push_back(arena.spawn("soldier", at(i - 3, -3), blue));
    arena.order(Reveal{target, blue, 60s}).order(Attack{pack.back(), target});
  }
  arena.run_for(20s);
  for (const EntityId one : pack) {
    for (const EntityId other : pack)
      EXPECT_TRUE(one == other || length(offset(arena[one].pose.at, arena[other].pose.at)) > 700)
          << arena[one].pose.at;
  }
}

}  // namespace
}  // namespace riposte::test
