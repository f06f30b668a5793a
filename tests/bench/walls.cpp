#include "bench/walls.hpp"

#include <random>

#include <benchmark/benchmark.h>

#include "riposte/world.hpp"

namespace riposte::bench {
namespace {

constexpr std::int32_t map_side = 1'000'000;
constexpr std::uint32_t entities = 1000;

Game walled_game(int walls, std::mt19937_64& random) {
  Game game;
  game.bounds = {{}, {Length(map_side), Length(map_side)}};
  game.skills.push_back({.name = "cleave",
                         .strikes = {{.delivery = Zone{{Area{Sector{8_m, 90_deg}}}},
                                      .effects = {{{Damage{1_hp}}}}}}});
  game.archetypes.push_back({"knight",
                             1'000'000'000_hp,
                             Speed{6000},
                             {{.name = "body", .body = {Cylinder{0.5_m, 2_m}}}},
                             {{SkillId{0}}}});
  const auto draw = [&](std::int32_t below) {
    return Length(static_cast<std::int32_t>(random() % static_cast<std::uint64_t>(below)));
  };
  for (int i = 0; i < walls; ++i) {
    const GroundPoint from{draw(map_side), draw(map_side)};
    game.walls.push_back({{from, {from.x + draw(8000) - 4_m, from.z + draw(8000) - 4_m}}, 0.3_m});
  }
  return game;
}

/// Everyone walks all over the map. On each tick a tenth of them cast, and a few turn.
void step_among(benchmark::State& state, int walls) {
  std::mt19937_64 random(1);
  World world = World::create(std::make_shared<const Game>(walled_game(walls, random))).value();
  const auto yaw = [&] { return Angle(static_cast<std::int32_t>(random() % 36'000)); };
  const auto coordinate = [&] { return Length(static_cast<std::int32_t>(random() % map_side)); };
  std::vector<Command> commands;
  while (!world.find(EntityId{entities})) {
    commands = {Spawn{.pose = Pose{{coordinate(), {}, coordinate()}}}};
    world.step(commands);
  }
  std::uint64_t next = 0;
  for ([[maybe_unused]] auto tick : state) {
    commands.clear();
    for (std::uint32_t i = 0; i < entities / 10; ++i) {
      const EntityId id{(next++ % entities) + 1};
      commands.emplace_back(Cast{id, SkillId{0}, yaw()});
      if (next <= entities || random() % 8 == 0) commands.emplace_back(Walk{id, yaw()});
    }
    benchmark::DoNotOptimize(world.step(commands).size());
  }
}

}  // namespace

void register_walls() {
  benchmark::RegisterBenchmark("walls/1000/riposte", step_among, 0)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("walls/1000/10000", step_among, 10'000)
      ->Unit(benchmark::kMillisecond);
}

}  // namespace riposte::bench
