#include "bench/step.hpp"

#include <map>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "bench/memory.hpp"
#include "bench/workload.hpp"
#include "riposte/world.hpp"

namespace riposte::bench {
namespace {

/// Past the game's assist window, so that each entity's list of attackers is as long as it gets.
constexpr int warm_up_ticks = 330;

/// Follows the collision workload: its bodies, their turns, its four casts, and its pairs as
/// contacts.
class StepRun {
 public:
  StepRun(Layout layout, std::size_t bodies) : workload_(layout, bodies), velocities_(bodies) {
    const auto game = std::make_shared<Game>();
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
      commands_.emplace_back(
          Spawn{.archetype = kind->second, .pose = Pose{{Length(disc.x), {}, Length(disc.z)}}});
    }
    const std::size_t before = heap_bytes();
    world_ = std::make_unique<World>(World::create(game).value());
    step();
    for (int tick = 0; tick < warm_up_ticks; ++tick) {
      prepare();
      step();
    }
    bytes_per_entity = static_cast<double>(heap_bytes() - before) / static_cast<double>(bodies);
  }

  void prepare() {
    commands_.clear();
    workload_.move();
    for (std::size_t id = 0; id < velocities_.size(); ++id) {
      const Velocity now = workload_.velocity(id);
      if (const Velocity was = std::exchange(velocities_[id], now);
          was.x != now.x || was.z != now.z)
        commands_.emplace_back(
            Walk{EntityId{id + 1}, bearing({}, {Length(now.x), {}, Length(now.z)})});
    }
    // One in each ten casts, so that none is refused for being busy.
    for (std::uint64_t first = 1; first < velocities_.size(); first += 10) {
      const auto lag =
          static_cast<std::int64_t>((3 * parts_of_tick) + (random_.next() % (6 * parts_of_tick)));
      const Moment shown = std::max(moment_before(world_->tick() + Tick{1}, lag), Moment{});
      commands_.emplace_back(Cast{EntityId{first + (random_.next() % 10)},
                                  static_cast<SkillId>(first / 10 % 4),
                                  Angle(static_cast<std::int32_t>(random_.next() % 36'000)), first,
                                  Rewind{shown, Duration(250)}});
    }
  }

  const Events& step() { return world_->step(commands_); }

  double bytes_per_entity = 0;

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
  std::vector<Command> commands_;
  std::unique_ptr<World> world_;
};

template <class Kind>
double count_of(const Events& events) {
  return static_cast<double>(std::ranges::count_if(
      events, [](const Event& event) { return std::holds_alternative<Kind>(event); }));
}

void time_steps(benchmark::State& state, StepRun& run) {
  double allocated = 0;
  double hits = 0;
  double contacts = 0;
  run.prepare();
  for ([[maybe_unused]] auto tick : state) {
    const std::uint64_t before = allocations();
    const Events& events = run.step();
    allocated += static_cast<double>(allocations() - before);
    state.PauseTiming();
    hits += count_of<Hit>(events);
    contacts += count_of<Contact>(events);
    if (count_of<CastRefused>(events) + count_of<Died>(events) > 0)
      state.SkipWithError("a cast was refused, or a body died");
    run.prepare();
    state.ResumeTiming();
  }
  state.counters["hits"] = {hits, benchmark::Counter::kAvgIterations};
  state.counters["contacts"] = {contacts, benchmark::Counter::kAvgIterations};
  state.counters["allocations"] = {allocated, benchmark::Counter::kAvgIterations};
  state.counters["bytes_per_entity"] = run.bytes_per_entity;
}

}  // namespace

void register_step() {
  for (const Layout layout : {Layout::field, Layout::siege}) {
    for (const std::size_t bodies : {1'000U, 10'000U, 100'000U}) {
      // A world is kept from one repetition to the next.
      const auto kept = std::make_shared<std::unique_ptr<StepRun>>();
      benchmark::RegisterBenchmark(fmt::format("step/{}/{}", name_of(layout), bodies).c_str(),
                                   [=](benchmark::State& state) {
                                     if (!*kept) *kept = std::make_unique<StepRun>(layout, bodies);
                                     time_steps(state, **kept);
                                   })
          ->Unit(benchmark::kMillisecond);
    }
  }
}

}  // namespace riposte::bench
