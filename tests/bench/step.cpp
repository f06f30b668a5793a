#include "bench/step.hpp"

#include <functional>
#include <map>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "bench/battle.hpp"
#include "bench/memory.hpp"
#include "bench/workload.hpp"

namespace riposte::bench {
namespace {

/// Past the game's assist window, so that what a world remembers of hits is as much as it gets.
constexpr int warm_up_ticks = 330;
/// Ten seconds, as a server has it by default.
constexpr std::int64_t checkpoint_ticks = 300;

/// Follows the collision workload: its bodies, their turns, its four casts, and its pairs as
/// contacts.
class CollisionScene final : public StepScene {
 public:
  CollisionScene(Layout layout, std::size_t bodies)
      : workload_(layout, bodies), velocities_(bodies) {
    for (const Area& area : workload_.areas()) {
      game->skills.push_back(
          {.name = std::to_string(game->skills.size()),
           .strikes = {{.delivery = Zone{{area}}, .effects = {{{Damage{10_hp}}}}}}});
    }
    std::map<std::int32_t, ArchetypeId> by_radius;
    for (const Disc& disc : workload_.discs()) {
      const auto [kind, is_new] =
          by_radius.try_emplace(disc.radius, static_cast<ArchetypeId>(by_radius.size()));
      if (is_new) game->archetypes.push_back(archetype_of(Length(disc.radius)));
      commands.emplace_back(
          Spawn{.archetype = kind->second, .pose = Pose{{Length(disc.x), {}, Length(disc.z)}}});
    }
  }

  void prepare(const World& world) override {
    commands.clear();
    workload_.move();
    for (std::size_t id = 0; id < velocities_.size(); ++id) {
      const Velocity now = workload_.velocity(id);
      if (const Velocity was = std::exchange(velocities_[id], now);
          was.x != now.x || was.z != now.z)
        commands.emplace_back(
            Walk{EntityId{id + 1}, bearing({}, {Length(now.x), {}, Length(now.z)})});
    }
    // One in each ten casts, so that none is refused for being busy.
    for (std::uint64_t first = 1; first < velocities_.size(); first += 10) {
      const Rewind rewind = draw_rewind(world, random_);
      commands.emplace_back(
          Cast{EntityId{first + (random_.next() % 10)}, static_cast<SkillId>(first / 10 % 4),
               Angle(static_cast<std::int32_t>(random_.next() % 36'000)), first, rewind});
    }
  }

  [[nodiscard]] const char* find_fault(const Events& events) const override {
    return count_of<CastRefused>(events) + count_of<Died>(events) > 0
               ? "a cast was refused, or a body died"
               : nullptr;
  }

 private:
  static Archetype archetype_of(Length radius) {
    Collider body{.name = "body", .body = {Cylinder{radius, 1.8_m}}};
    body.touches = body.layers;
    return {std::to_string(radius.count),
            1'000'000'000'000_hp,
            Speed{6000},
            {body},
            {{SkillId{0}}, {SkillId{1}}, {SkillId{2}}, {SkillId{3}}}};
  }

  Workload workload_;
  std::vector<Velocity> velocities_;
  Random random_{7};
};

/// A scene's world, in its steady state.
class StepRun {
 public:
  explicit StepRun(std::unique_ptr<StepScene> made) : scene_(std::move(made)) {
    const auto bodies = static_cast<double>(scene_->commands.size());
    const std::size_t before = heap_bytes();
    world_ = std::make_unique<World>(World::create(scene_->game).value());
    for (int tick = 0; tick <= warm_up_ticks; ++tick) {
      world_->step(scene_->commands);
      scene_->prepare(*world_);
    }
    bytes_per_entity_ = static_cast<double>(heap_bytes() - before) / bodies;
  }

  void time_steps(benchmark::State& state) {
    std::map<std::string, double> sums;
    for ([[maybe_unused]] auto tick : state) {
      const std::uint64_t before = allocations();
      const Events& events = world_->step(scene_->commands);
      const std::uint64_t allocated = allocations() - before;
      state.PauseTiming();
      sums["allocations"] += static_cast<double>(allocated);
      sums["hits"] += count_of<Hit>(events);
      sums["contacts"] += count_of<Contact>(events);
      sums["deaths"] += count_of<Died>(events);
      if (const char* fault = scene_->find_fault(events)) state.SkipWithError(fault);
      scene_->prepare(*world_);
      state.ResumeTiming();
    }
    for (const auto& [name, sum] : sums)
      state.counters[name] = {sum, benchmark::Counter::kAvgIterations};
    state.counters["bytes_per_entity"] = bytes_per_entity_;
  }

  /// With what a journal asks of the world: a hash of every tick, and now and then a checkpoint,
  /// which is held for a second as if it were being written.
  void time_journaled_steps(benchmark::State& state) {
    for ([[maybe_unused]] auto tick : state) {
      world_->step(scene_->commands);
      benchmark::DoNotOptimize(world_->hash());
      const std::int64_t phase = world_->tick().count % checkpoint_ticks;
      if (phase == 0) checkpoint_ = world_->save();
      state.PauseTiming();
      if (phase == world_->game().tick_rate) checkpoint_.reset();
      scene_->prepare(*world_);
      state.ResumeTiming();
    }
  }

  /// Each follows a step, so that it finds the caches as a room would.
  void time_checkpoints(benchmark::State& state) {
    for ([[maybe_unused]] auto tick : state) {
      checkpoint_ = world_->save();
      state.PauseTiming();
      checkpoint_.reset();
      world_->step(scene_->commands);
      scene_->prepare(*world_);
      state.ResumeTiming();
    }
  }

 private:
  std::unique_ptr<StepScene> scene_;
  std::unique_ptr<World> world_;
  std::optional<Checkpoint> checkpoint_;
  double bytes_per_entity_ = 0;
};

benchmark::internal::Benchmark* add(const std::string& name,
                                    std::function<std::unique_ptr<StepScene>()> make,
                                    void (StepRun::*time)(benchmark::State&)) {
  // A world is kept from one repetition to the next.
  const auto kept = std::make_shared<std::unique_ptr<StepRun>>();
  return benchmark::RegisterBenchmark(
             name.c_str(),
             [kept, time, make = std::move(make)](benchmark::State& state) {
               if (!*kept) *kept = std::make_unique<StepRun>(make());
               std::invoke(time, **kept, state);
             })
      ->Unit(benchmark::kMillisecond);
}

void add_scene(const std::string& scene, std::size_t bodies,
               const std::function<std::unique_ptr<StepScene>()>& make) {
  add(fmt::format("step/{}/{}", scene, bodies), make, &StepRun::time_steps);
  if (bodies != 10'000) return;
  add(fmt::format("journaled/{}/{}", scene, bodies), make, &StepRun::time_journaled_steps)
      ->Iterations(checkpoint_ticks);
  add(fmt::format("checkpoint/{}/{}", scene, bodies), make, &StepRun::time_checkpoints)
      ->Iterations(10);
}

}  // namespace

void register_step() {
  for (const Layout layout : {Layout::field, Layout::siege}) {
    for (const std::size_t bodies : {1'000U, 10'000U, 100'000U}) {
      add_scene(std::string(name_of(layout)), bodies,
                [=] { return std::make_unique<CollisionScene>(layout, bodies); });
    }
  }
  add_scene("battle", 10'000, [] { return make_battle(10'000); });
}

}  // namespace riposte::bench
