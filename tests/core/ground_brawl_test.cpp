#include <map>

#include "riposte/map_data.hpp"
#include "support/arena.hpp"
#include "support/files.hpp"
#include "support/grid_map.hpp"

namespace riposte::test {
namespace {

/// A random brawl among pillars, on rolling ground, with a door that opens and shuts.
class GroundBrawl : public ::testing::Test {
 protected:
  std::vector<Command> commands_for(const World& world) {
    const auto draw = [&](std::uint64_t below) {
      return static_cast<std::int32_t>(random() % below);
    };
    std::vector<Command> commands = random_commands(world, 30, random);
    for (Command& command : commands) {
      if (auto* cast = std::get_if<Cast>(&command)) cast->pitch = Angle(draw(4000) - 2000);
      if (auto* stride = std::get_if<Stride>(&command)) stride->jump = draw(3) == 0;
      if (const auto* face = std::get_if<Face>(&command); face != nullptr && draw(2) == 0) {
        const EntityId entity = face->entity;
        command = draw(4) == 0 ? Command(Jump{entity})
                               : GoTo{entity,
                                      {Length(draw(30'000) - 15'000), Length(draw(3000)),
                                       Length(draw(30'000) - 15'000)}};
      }
    }
    if (const std::int64_t phase = world.tick().count % 40; phase == 0 || phase == 25) {
      Wall door{.thickness = 0.2_m, .name = "door"};
      if (phase == 0) door.points = {{-4_m, 0_m}, {4_m, 0_m}};
      commands.emplace_back(SetWall{door});
    }
    return commands;
  }

  std::mt19937_64 random{1};
  GridLevel level{.cells = 24,
                  .blocked = [](int x, int z) { return x % 6 >= 4 && z % 5 == 3; },
                  .height = rolling_height};
  std::shared_ptr<const Game> game =
      game_on(grid_map(level), contents_of(source_file("tests/data/ground_brawl.toml")));
};

TEST_F(GroundBrawl, KeepsEveryWalkerOnOrOverAFloor) {
  World world = World::create(game, {1}).value();
  std::map<std::size_t, int> kinds;
  int in_the_air = 0;
  std::vector<EntityView> entities;
  for (int tick = 0; tick < 3000; ++tick) {
    for (const Event& event : world.step(commands_for(world))) ++kinds[event.index()];
    world.list(entities);
    for (const EntityView& entity : entities) {
      if ((*game)[entity.archetype].flies) continue;
      const std::optional<Length> floor = floor_under(*game->map, entity.pose.at);
      // A leap is an arc between two floors, and its feet can brush what lies between.
      if (world.gait_of(entity.id).leap.left > Tick{}) continue;
      ASSERT_TRUE(floor) << entity.id << " at " << entity.pose.at << " on tick " << tick;
      ASSERT_LT(entity.pose.at.y - *floor, 8_m);
      in_the_air += entity.pose.at.y > *floor ? 1 : 0;
    }
  }
  EXPECT_GT(in_the_air, 500);
  EXPECT_GT(kinds[Event(Died{}).index()], 20);
  EXPECT_GT(kinds[Event(PathPlanned{}).index()], 500);
}

TEST_F(GroundBrawl, RunsOnAlikeFromAnyCheckpoint) {
  World original = World::create(game, {2}).value();
  World restored(original.save());
  for (int tick = 0; tick < 900; ++tick) {
    const std::vector<Command> commands = commands_for(original);
    ASSERT_EQ(restored.step(commands), original.step(commands)) << tick;
    ASSERT_EQ(restored.hash(), original.hash()) << tick;
    if (tick % 3 == 0) restored = World(Checkpoint::decode(restored.save().encode(), game).value());
  }
}

// `./dev test --all` runs this as built by GCC and by Clang. Only a change of the rules may change
// it.
TEST_F(GroundBrawl, EndsInThePinnedStateWithAndWithoutSimd) {
  for (const bool simd : {true, false}) {
    random.seed(3);
    World world = World::create(game, {3, simd}).value();
    for (int tick = 0; tick < 1500; ++tick) world.step(commands_for(world));
    EXPECT_EQ(world.hash(), 0x259bb2ee84ae4b58U) << std::hex << world.hash();
  }
}

}  // namespace
}  // namespace riposte::test
