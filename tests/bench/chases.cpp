#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "bench/countryside.hpp"
#include "bench/paths.hpp"
#include "geometry/plane.hpp"
#include "support/arena.hpp"
#include "terrain/terrain.hpp"

namespace riposte::bench {
namespace {

constexpr std::uint64_t runner_count = 1000;
constexpr std::uint64_t hunter_count = 10'000;

/// Runners go from place to place, and NPCs that are a little slower chase and bite the nearest.
class Hunt {
 public:
  Hunt(bool on_terrain, bool solid)
      : on_terrain_(on_terrain), world_(World::create(game_for(solid)).value()) {
    std::vector<Command> spawns;
    while (spawns.size() < runner_count + hunter_count) {
      const std::uint32_t side = spawns.size() < runner_count ? 0 : 1;
      const Position at = draw_place();
      // Both grounds get the same places, each with room for a body.
      if (!has_room(at)) continue;
      spawns.emplace_back(
          Spawn{ArchetypeId{side}, TeamId{side + 1}, Pose{levelled(at)}, side == 1});
    }
    world_.step(spawns);
    for (int tick = 0; tick < 300; ++tick) world_.step(orders());
  }

  void time_steps(benchmark::State& state) {
    const std::vector<std::uint64_t> before(world_.path_waits().begin(), world_.path_waits().end());
    double moved = 0;
    std::vector<EntityView> was;
    std::vector<EntityView> is;
    world_.list(is);
    std::vector<Command> commands = orders();
    for ([[maybe_unused]] auto tick : state) {
      benchmark::DoNotOptimize(world_.step(commands).size());
      state.PauseTiming();
      was.swap(is);
      world_.list(is);
      for (std::size_t i = runner_count; i < is.size(); ++i)
        moved += is[i].pose.at != was[i].pose.at ? 1 : 0;
      commands = orders();
      state.ResumeTiming();
    }
    double searches = 0;
    double late = 0;
    for (std::size_t wait = 0; wait < before.size(); ++wait) {
      const auto count = static_cast<double>(world_.path_waits()[wait] - before[wait]);
      searches += count;
      late += wait >= 5 ? count : 0;
    }
    state.counters["npcs_moving"] = {moved, benchmark::Counter::kAvgIterations};
    state.counters["searches"] = {searches, benchmark::Counter::kAvgIterations};
    state.counters["in_five_ticks"] = 100 - (100 * late / std::max(searches, 1.0));
  }

 private:
  [[nodiscard]] std::shared_ptr<const Game> game_for(bool solid) {
    Game game = *test::game_of(fmt::format(R"(
      game.teams = ["prey", "pack"]
      skill.bite = {{ attack = true, aim = "unit", range = 1.5, cooldown = "1s", damage = 1 }}
      [archetype.runner]
      health = 1000000000
      speed = 6
      body = {{ shape = "cylinder", radius = 0.4, height = 1.8 }}
      [archetype.hunter]
      health = 100
      speed = 5
      solid = {}
      skills = "bite"
      behaviour = {{ aggro = 25, leash = 1000 }}
      body = {{ shape = "cylinder", radius = 0.4, height = 1.8 }})",
                                           solid));
    game.spawn_points.push_back({.pose = {levelled(draw_place())}});
    if (on_terrain_) {
      game.map = countryside();
      game.gravity = Speed(9810);
    }
    return std::make_shared<const Game>(std::move(game));
  }

  [[nodiscard]] static bool has_room(Position at) {
    return Terrain({}, {}, countryside()).has_room(at, {450, 0, 1800});
  }
  Position draw_place() { return places_.draw(random_); }
  [[nodiscard]] Position levelled(Position at) const {
    return {at.x, on_terrain_ ? at.y : Length{}, at.z};
  }

  /// Each runner gets a goal about 40 m away, every five seconds.
  std::vector<Command> orders() {
    std::vector<Command> commands;
    for (auto id = static_cast<std::uint64_t>(world_.tick().count % 150) + 1; id <= runner_count;
         id += 150) {
      const Position from = world_.find(EntityId{id}).value().pose.at;
      Position goal = draw_place();
      while (std::abs(length(offset(from, goal)) - 40'000) > 10'000) goal = draw_place();
      commands.emplace_back(GoTo{EntityId{id}, levelled(goal)});
    }
    return commands;
  }

  bool on_terrain_;
  PlaceDrawer places_{*countryside()};
  Random random_{3};
  World world_;
};

}  // namespace

void register_chases() {
  for (const bool solid : {false, true}) {
    for (const bool on_terrain : {false, true}) {
      const auto hunt = std::make_shared<std::optional<Hunt>>();
      const std::string name =
          fmt::format("chase/{}/{}", solid ? "solid" : "loose", on_terrain ? "terrain" : "flat");
      benchmark::RegisterBenchmark(name.c_str(),
                                   [=](benchmark::State& state) {
                                     if (!*hunt) hunt->emplace(on_terrain, solid);
                                     (*hunt)->time_steps(state);
                                   })
          ->Unit(benchmark::kMillisecond)
          ->Iterations(150);
    }
  }
}

}  // namespace riposte::bench
