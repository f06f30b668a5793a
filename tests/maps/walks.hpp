// Sends walkers over a map, and lists what went wrong for them.
#pragma once

#include <fmt/format.h>

#include <map>
#include <random>

#include "riposte/map_data.hpp"
#include "riposte/world.hpp"

namespace riposte::test {

/// Each is 0.4 m in radius and 1.8 m tall, and can jump 1.2 m.
class MapWalkers {
 public:
  MapWalkers(const std::shared_ptr<const Map>& map, std::uint32_t seed)
      : map_(map), world_(World::create(game_on(map)).value()), random_(seed) {}

  std::vector<std::string> faults;
  std::size_t goals_reached = 0;  ///< The others got as near as they could.

  /// A place on a floor with room for a walker. Larger faces are likelier.
  Position random_place() {
    const MapData& data = data_of(*map_);
    if (faces_.empty()) list_faces();
    const MapFace face = faces_[by_area_(random_)];
    std::array<double, 3> weights{};
    for (double& weight : weights) weight = std::exponential_distribution()(random_);
    const auto blend = [&](Length Position::* axis) {
      double sum = 0;
      for (std::size_t i = 0; i < 3; ++i) sum += weights[i] * (data.points[face[i]].*axis).count;
      return metres(sum / (weights[0] + weights[1] + weights[2]) / 1000);
    };
    const Position at{blend(&Position::x), blend(&Position::y), blend(&Position::z)};
    return world_.find_path(at, at, ArchetypeId{}).waypoints.at(0);
  }

  /// Each goes from one random place to another, or as near to it as it can.
  void travel(std::size_t count) {
    std::vector<Command> orders;
    for (const auto& [id, from] : spawn(count)) orders.emplace_back(GoTo{id, random_place()});
    step(orders);
    for (int idle = 0, tick = 0; idle < 100 && tick < 30'000; ++tick)
      idle = step({}) ? 0 : idle + 1;
    for (std::size_t i = 0; i < walkers_.size(); ++i) {
      const auto [id, at] = walkers_[i];
      const Position goal = std::get<GoTo>(orders[i]).at;
      const PathPlanned plan =
          plans_[id].waypoints.empty() ? world_.find_path(at, goal, ArchetypeId{}) : plans_[id];
      goals_reached += apart(at, goal) < 0.5 ? 1U : 0U;
      const Position end = plan.waypoints.empty() ? goal : plan.waypoints.back();
      if (apart(at, end) > 0.5) note("stopped short", at, end);
    }
  }

  /// Each runs and jumps at random.
  void wander(std::size_t count, int ticks) {
    std::vector<Command> strides;
    for (const auto& [id, from] : spawn(count)) strides.emplace_back(Stride{id});
    for (int tick = 0; tick < ticks; ++tick) {
      for (Command& command : strides) {
        auto& stride = std::get<Stride>(command);
        if (tick == 0 || random_() % 30 == 0)
          stride.direction = Angle(static_cast<std::int32_t>(random_() % 36'000));
        stride.jump = random_() % 20 == 0;
      }
      step(strides);
    }
  }

  [[nodiscard]] const World& world() const { return world_; }

 private:
  static std::shared_ptr<const Game> game_on(std::shared_ptr<const Map> map) {
    Game game{.name = "walks", .gravity = Speed(9810), .map = std::move(map)};
    game.max_path_work = 10'000'000;
    game.archetypes.push_back({.name = "walker",
                               .health = 100_hp,
                               .speed = Speed(6000),
                               .colliders = {{.name = "body", .body = {Cylinder{0.4_m, 1.8_m}}}},
                               .jump = 1.2_m});
    return std::make_shared<const Game>(std::move(game));
  }

  static double apart(Position a, Position b) {
    return std::hypot((a.x - b.x).count, (a.y - b.y).count, (a.z - b.z).count) / 1000;
  }

  void list_faces() {
    const MapData& data = data_of(*map_);
    std::vector<double> areas;
    for (const Floor& floor : data.floors) {
      for (const MapFace& face : floor.surface) {
        const auto side = [&](std::size_t i, Length Position::* axis) -> double {
          return (data.points[face[i]].*axis - data.points[face[0]].*axis).count;
        };
        faces_.push_back(face);
        areas.push_back((side(1, &Position::x) * side(2, &Position::z)) -
                        (side(1, &Position::z) * side(2, &Position::x)));
      }
    }
    by_area_ = {areas.begin(), areas.end()};
  }

  /// In place of the earlier ones.
  const std::vector<std::pair<EntityId, Position>>& spawn(std::size_t count) {
    std::vector<Command> commands;
    commands.reserve(walkers_.size() + count);
    for (const auto& [id, at] : walkers_) commands.emplace_back(Despawn{id});
    for (std::size_t i = 0; i < count; ++i)
      commands.emplace_back(Spawn{.pose = Pose{random_place()}});
    for (const Event& event : world_.step(commands)) {
      const auto* refused = std::get_if<CommandRefused>(&event);
      if (refused == nullptr) continue;
      const Position at = std::get<Spawn>(commands.at(refused->command)).pose.value().at;
      note("had no room", at, at);
    }
    std::vector<EntityView> views;
    world_.list(views);
    walkers_.clear();
    for (const EntityView& view : views) walkers_.emplace_back(view.id, view.pose.at);
    return walkers_;
  }

  void note(std::string_view what, Position from, Position to) {
    faults.push_back(fmt::format("{} at {} {} {} going to {} {} {}", what, from.x.count,
                                 from.y.count, from.z.count, to.x.count, to.y.count, to.z.count));
  }

  /// Says whether anyone moved.
  bool step(std::span<const Command> commands) {
    const auto lifted = [](Position at, Length by) { return Position{at.x, at.y + by, at.z}; };
    for (const Event& event : world_.step(commands)) {
      if (const auto* plan = std::get_if<PathPlanned>(&event)) plans_[plan->entity] = *plan;
    }
    bool moved = false;
    for (auto& [id, last] : walkers_) {
      const Position at = world_.find(id).value().pose.at;
      if (at == last) continue;
      if (first_solid(*map_, lifted(last, 1_m), lifted(at, 1_m))) note("passed through", last, at);
      if (first_solid(*map_, lifted(at, 1_m), lifted(at, 0.6_m))) note("sank", last, at);
      if (!is_over_floor(lifted(at, 1_m))) note("left the floors", last, at);
      last = at;
      moved = true;
    }
    return moved;
  }

  /// Or over the gap between two.
  [[nodiscard]] bool is_over_floor(Position at) const {
    const Length lip = data_of(*map_).lip + Length(150);
    for (const int x : {0, -2, 2, -1, 1}) {
      for (const int z : {0, -2, 2, -1, 1}) {
        if (floor_under(*map_,
                        {at.x + Length(x * lip.count / 2), at.y, at.z + Length(z * lip.count / 2)}))
          return true;
      }
    }
    return false;
  }

  std::shared_ptr<const Map> map_;
  World world_;
  std::mt19937 random_;
  std::map<EntityId, PathPlanned> plans_;  ///< The latest of each.
  std::vector<MapFace> faces_;
  std::discrete_distribution<std::size_t> by_area_;
  std::vector<std::pair<EntityId, Position>> walkers_;
};

}  // namespace riposte::test
