#include "bench/paths.hpp"

#include <benchmark/benchmark.h>

#include "bench/countryside.hpp"
#include "bench/detour_paths.hpp"
#include "geometry/plane.hpp"
#include "riposte/world.hpp"
#include "support/files.hpp"

namespace riposte::bench {
namespace {

/// Both engines answer the same questions, for a walker of no width.
class PathRace {
 public:
  PathRace(const std::shared_ptr<const Map>& map, double farthest)
      : detour_(*map), world_(world_on(map)) {
    const PlaceDrawer places(*map);
    for (Random random{2}; questions_.size() < 500;) {
      const std::array ends{places.draw(random), places.draw(random)};
      if (length(offset(ends[0], ends[1])) <= farthest) questions_.push_back(ends);
    }
  }

  void time(benchmark::State& state, bool ours) {
    double metres = 0;
    int found = 0;
    for ([[maybe_unused]] auto round : state) {
      metres = 0;
      found = 0;
      for (const auto& [from, to] : questions_) {
        const std::optional<double> length = ours ? find(from, to) : detour_.find(from, to);
        metres += length.value_or(0) / 1000;
        found += length ? 1 : 0;
      }
    }
    state.counters["found"] = found;
    state.counters["mean_m"] = metres / found;
  }

 private:
  static World world_on(const std::shared_ptr<const Map>& map) {
    Random random{1};
    Game game{.gravity = Speed(9810), .map = map};
    game.archetypes.push_back({"dot", 1_hp, {}, {{.name = "body"}}});
    game.spawn_points.push_back({.pose = {PlaceDrawer(*map).draw(random)}});
    return World::create(std::make_shared<const Game>(std::move(game))).value();
  }

  [[nodiscard]] std::optional<double> find(Position from, Position to) const {
    const PathPlanned path = world_.find_path(from, to);
    double sum = 0;
    for (std::size_t i = 1; i < path.waypoints.size(); ++i)
      sum += length(offset(path.waypoints[i - 1], path.waypoints[i]));
    return path.reaches ? std::optional(sum) : std::nullopt;
  }

  DetourPaths detour_;
  World world_;
  std::vector<std::array<Position, 2>> questions_;
};

}  // namespace

void register_paths(const std::string& map_file) {
  for (const auto& [range, metres] : {std::pair("any", 1e9), {"near", 30.0}}) {
    const auto race = std::make_shared<std::optional<PathRace>>();
    for (const bool ours : {true, false}) {
      const auto run = [=, farthest = metres * 1000](benchmark::State& state) {
        if (!*race)
          race->emplace(
              map_file.empty() ? countryside() : Map::decode(test::contents_of(map_file)).value(),
              farthest);
        (*race)->time(state, ours);
      };
      benchmark::RegisterBenchmark(
          (std::string("paths/") + range + (ours ? "/riposte" : "/detour")).c_str(), run)
          ->Unit(benchmark::kMillisecond);
    }
  }
}

}  // namespace riposte::bench
