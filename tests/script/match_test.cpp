// Scripted games give the same events whatever has built, saved or run them.
#include <thread>

#include "game_file/game_file.hpp"
#include "support/arena.hpp"
#include "support/files.hpp"
#include "support/seeds.hpp"

namespace riposte::test {
namespace {

std::shared_ptr<const Game> example_game(const std::string& name) {
  return load_game(source_file("examples/" + name + "/game.toml")).value();
}

/// A random brawl, in which heroes also march and shop.
std::vector<Command> commands_for(const World& world, std::mt19937_64& random) {
  std::vector<Command> commands = random_commands(world, world.game().npcs.size() + 25, random);
  for (Command& command : commands) {
    if (const auto* face = std::get_if<Face>(&command); face != nullptr && random() % 4 == 0) {
      const EntityId entity = face->entity;
      command = random() % 2 == 0 ? Command(Signal{entity, "buy sword"})
                                  : AttackMove{entity, {at(0, random() % 2 == 0 ? 36 : -36)}};
    }
  }
  return commands;
}

std::uint64_t hash_after(const std::shared_ptr<const Game>& game, int ticks) {
  std::mt19937_64 random(3);
  World world = World::create(game, {3}).value();
  for (; ticks > 0; --ticks) world.step(commands_for(world, random));
  return world.hash();
}

void play_restoring(const std::string& name, std::uint64_t seed) {
  // Each has a Lua state of its own, so that neither can lean on what the other left there.
  const auto game = example_game(name);
  const auto twin = example_game(name);
  std::mt19937_64 random(seed);
  World original = World::create(game, {seed}).value();
  World restored = World::create(twin, {seed}).value();
  for (int tick = 0; tick < 1200; ++tick) {
    const std::vector<Command> commands = commands_for(original, random);
    ASSERT_TRUE(restored.step(commands) == original.step(commands)) << tick;
    ASSERT_EQ(restored.hash(), original.hash()) << tick;
    restored = World(Checkpoint::decode(restored.save().encode(), twin).value());
  }
}

TEST(ScriptedMatch, RunsOnAlikeAfterARestoreOnEveryTick) {
  for (const std::uint64_t seed : seeds_or("2")) {
    for (const char* name : {"cookbook", "moba", "raid"}) {
      SCOPED_TRACE("RIPOSTE_SEEDS=" + std::to_string(seed) + ", " + name);
      play_restoring(name, seed);
    }
  }
}

TEST(ScriptedMatch, IsTheSameWithEvidence) {
  const auto game = example_game("cookbook");
  std::mt19937_64 random(4);
  World plain = World::create(game, {4}).value();
  World watched(plain.save());
  std::size_t calls = 0;
  for (int tick = 0; tick < 1200; ++tick) {
    const std::vector<Command> commands = commands_for(plain, random);
    Inquiry inquiry;
    ASSERT_EQ(watched.step(commands, &inquiry), plain.step(commands)) << tick;
    calls += inquiry.scripts.size();
  }
  EXPECT_GT(calls, 50);
}

TEST(ScriptedMatch, IsTheSameOnThreadsThatShareItsGame) {
  const auto game = example_game("cookbook");
  std::array<std::uint64_t, 2> hashes{};
  {
    const std::jthread first([&] { hashes[0] = hash_after(game, 600); });
    const std::jthread second([&] { hashes[1] = hash_after(game, 600); });
  }
  EXPECT_THAT(hashes, ::testing::Each(hash_after(game, 600)));
}

// `./dev test --all` runs this as built by GCC and by Clang. Only a change of the rules, or of
// these examples, may change it.
TEST(ScriptedMatch, EndsInThePinnedState) {
  EXPECT_EQ(hash_after(example_game("cookbook"), 3000), 0x991cb7e5635df0feU);
  EXPECT_EQ(hash_after(example_game("moba"), 3000), 0xecd15f89016215f1U);
}

}  // namespace
}  // namespace riposte::test
