// A world and the commands of its coming tick, for the benchmarks of a whole step.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "base/random.hpp"
#include "riposte/world.hpp"

namespace riposte::bench {

class StepScene {
 public:
  StepScene() = default;
  StepScene(const StepScene&) = delete;
  StepScene& operator=(const StepScene&) = delete;
  virtual ~StepScene() = default;

  /// Replaces the commands with those of the world's next tick.
  virtual void prepare(const World& world) = 0;
  /// What shows that the scene is not running as it is meant to. Null if nothing does.
  [[nodiscard]] virtual const char* find_fault(const Events& events) const = 0;

  std::shared_ptr<Game> game = std::make_shared<Game>();
  std::vector<Command> commands;  ///< At first, the spawns.

 protected:
  /// Of 100 to 300 ms, for a cast in the world's next tick.
  static Rewind draw_rewind(const World& world, Random& random) {
    const auto lag =
        static_cast<std::int64_t>((3 * parts_of_tick) + (random.next() % (6 * parts_of_tick)));
    return {std::max(moment_before(world.tick() + Tick{1}, lag), Moment{}), Duration(250)};
  }
};

template <class Kind>
double count_of(const Events& events) {
  return static_cast<double>(std::ranges::count_if(
      events, [](const Event& event) { return std::holds_alternative<Kind>(event); }));
}

}  // namespace riposte::bench
