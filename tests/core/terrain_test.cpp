#include "terrain/terrain.hpp"

#include "support/arena.hpp"
#include "support/random_shapes.hpp"
#include "terrain/named_walls.hpp"

namespace riposte::test {
namespace {

Game maze(Shapes& shapes, Position center, std::int32_t spread) {
  Game game;
  for (int i = 0; i < 150; ++i) {
    const Position from = shapes.near(center, spread);
    const Position to = shapes.near(from, i % 20 == 0 ? spread : 3000);
    game.walls.push_back(
        {{{from.x, from.z}, {to.x, to.z}}, Length(shapes.between(0, 1) * shapes.between(0, 900))});
  }
  return game;
}

TEST(Terrain, FindsWhatEachWallWouldAlone) {
  int cut = 0;
  for_seeds(20, [&](std::uint64_t seed) {
    Shapes shapes(seed);
    const Position center = shapes.near({}, 900'000'000);
    const Game game = maze(shapes, center, 40'000);
    const Terrain all(game);
    std::vector<Terrain> each;
    each.reserve(game.walls.size());
    for (const Wall& wall : game.walls) each.emplace_back(Game{.walls = {wall}});
    for (int i = 0; i < 200; ++i) {
      const Position from = shapes.near(center, 40'000);
      const Position to = shapes.near(from, 9000);
      RC_ASSERT(all.cuts(from, to) ==
                std::ranges::any_of(each, [&](const Terrain& one) { return one.cuts(from, to); }));
      RC_ASSERT(all.has_room(from, {700}) == std::ranges::all_of(each, [&](const Terrain& one) {
                  return one.has_room(from, {700});
                }));
      cut += all.cuts(from, to) ? 1 : 0;
    }
  });
  EXPECT_GT(cut, 500);
}

TEST(Terrain, IsTheSameHoweverItsWallsWereChanged) {
  int stopped = 0;
  for_seeds(20, [&](std::uint64_t seed) {
    Shapes shapes(seed);
    Game game = maze(shapes, {}, 20'000);
    std::vector<Wall> named;
    Terrain changed(game, named);
    for (Wall wall : maze(shapes, {}, 20'000).walls) {
      wall.name = std::to_string(shapes.between(0, 60));
      for (int more = shapes.between(-3, 12); more > 0; --more) {
        const Position next = shapes.near({wall.points.back().x, {}, wall.points.back().z}, 3000);
        wall.points.push_back({next.x, next.z});
      }
      if (shapes.between(0, 4) == 0) wall.points.clear();
      if (!set_wall(wall, named)) changed.named_walls().change(wall);
    }
    changed.named_walls().finish_changes();
    game.walls.insert(game.walls.end(), named.begin(), named.end());
    const Terrain whole(game);
    for (int i = 0; i < 200; ++i) {
      const Position from = shapes.near({}, 20'000);
      const Position to = shapes.near(from, 4000);
      RC_ASSERT(changed.first_wall(from, to, 2) == whole.first_wall(from, to, 2));
      RC_ASSERT(changed.has_room(from, {700}) == whole.has_room(from, {700}));
      RC_ASSERT(changed.slide(from, to, {300}, AtWall::slide) ==
                whole.slide(from, to, {300}, AtWall::slide));
      stopped += whole.cuts(from, to) ? 1 : 0;
    }
  });
  EXPECT_GT(stopped, 500);
}

TEST(Terrain, HidesABoxOnlyIfItCutsTheLineToEachPointOfIt) {
  int hidden = 0;
  for_seeds(20, [&](std::uint64_t seed) {
    Shapes shapes(seed);
    const Terrain terrain(maze(shapes, {}, 20'000));
    for (int i = 0; i < 200; ++i) {
      const Position from = shapes.near({}, 20'000);
      const Position middle = shapes.near(from, 9000);
      const Length half(shapes.between(0, 900));
      if (!terrain.hides(from, {middle.x - half, middle.y - half, middle.z - half},
                         {middle.x + half, middle.y + half, middle.z + half}))
        continue;
      ++hidden;
      for (int j = 0; j < 20; ++j) RC_ASSERT(terrain.cuts(shapes.near(middle, half.count), from));
    }
  });
  EXPECT_GT(hidden, 300);
}

TEST(Terrain, NeverLetsAMoverIntoOrThroughAWall) {
  int stopped = 0;
  for_seeds(100, [&](std::uint64_t seed) {
    Shapes shapes(seed);
    const Terrain terrain(maze(shapes, {}, 15'000));
    const Hull hull{static_cast<double>(shapes.between(0, 1) * 400)};
    Position at;
    while (!terrain.has_room(at, hull)) at = shapes.near({}, 15'000);
    for (int i = 0; i < 200; ++i) {
      Position goal = shapes.near(at, 1 << shapes.between(3, 13));
      goal.y = at.y;
      // One that stops goes in a straight line, so its path can be checked too.
      const AtWall at_wall = i % 2 == 0 ? AtWall::slide : AtWall::stop;
      const Position end = terrain.slide(at, goal, hull, at_wall);
      RC_ASSERT(terrain.has_room(end, hull));
      RC_ASSERT(at_wall == AtWall::slide || !terrain.cuts(at, end));
      stopped += end != goal ? 1 : 0;
      at = end;
    }
  });
  EXPECT_GT(stopped, 2000);
}

TEST(Spawning, KeepsToItsPointsSideOfAWall) {
  Arena arena(game_of(R"(
    archetype.a = { health = 1, body = { shape = "cylinder", radius = 0.5, height = 1 } }
    wall = [{ points = [[1, -50], [1, 50]] }]
    spawn = [{ radius = 10 }]
  )"));
  for (int i = 0; i < 200; ++i) arena.order(Spawn{});
  for (const Spawned& spawned : arena.step().all<Spawned>())
    EXPECT_LE(arena[spawned.entity].pose.at.x, 0.5_m);
  EXPECT_THAT(arena.order(Teleport{EntityId{1}, {at(1.2, 0)}}).step().refusals(),
              ::testing::ElementsAre(Refusal::blocked));
}

}  // namespace
}  // namespace riposte::test
