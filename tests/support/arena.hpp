// Builds a fight in a few lines, steps it, and remembers what happened when.
#pragma once

#include <chrono>
#include <memory>
#include <random>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "riposte/world.hpp"
#include "support/printing.hpp"

namespace riposte::test {

using namespace std::chrono_literals;

/// From the text of a game file. Throws its mistakes.
std::shared_ptr<const Game> game_of(std::string_view toml);
/// With that text as its one script, main.lua.
std::shared_ptr<const Game> game_of(std::string_view toml, std::string_view lua);
/// tests/data/duel.toml
std::shared_ptr<const Game> duel();

/// On the ground, in metres.
inline Position at(double x, double z) { return {metres(x), {}, metres(z)}; }

inline constexpr TeamId red{1};
inline constexpr TeamId blue{2};

class Arena {
 public:
  explicit Arena(std::shared_ptr<const Game> game = duel(), std::uint64_t seed = 0);

  /// Takes a tick.
  EntityId spawn(std::string_view archetype, Position where, TeamId team = TeamId::none,
                 Angle yaw = {});

  // These wait for the next step.
  Arena& order(const Command& command);
  Arena& cast(EntityId caster, std::string_view skill, const AimedAt& aim = {});

  Arena& step(std::int64_t ticks = 1);
  Arena& run_for(Duration time) { return step(world_.game().ticks(time).count); }
  /// Steps until the next step is that tick.
  Arena& run_to(std::int64_t tick) { return step(tick - 1 - world_.tick().count); }

  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] EntityView operator[](EntityId id) const { return world_.find(id).value(); }

  template <class Kind>
  [[nodiscard]] std::vector<std::pair<std::int64_t, Kind>> timed() const {
    std::vector<std::pair<std::int64_t, Kind>> found;
    for (const auto& [tick, event] : events_) {
      if (const auto* kind = std::get_if<Kind>(&event)) found.emplace_back(tick.count, *kind);
    }
    return found;
  }
  template <class Kind>
  [[nodiscard]] std::vector<Kind> all() const {
    std::vector<Kind> found;
    for (const auto& [tick, kind] : timed<Kind>()) found.push_back(kind);
    return found;
  }
  [[nodiscard]] std::vector<Hit> hits() const { return all<Hit>(); }
  /// Of casts and of other commands.
  [[nodiscard]] std::vector<Refusal> refusals() const;

 private:
  World world_;
  std::vector<Command> commands_;
  std::vector<std::pair<Tick, Event>> events_;
};

::testing::Matcher<Hit> HitOn(EntityId victim, std::int64_t damage);  // NOLINT(*-identifier-naming)

/// One tick's commands for a random brawl of about `size` entities, sound and unsound.
std::vector<Command> random_commands(const World& world, std::size_t size, std::mt19937_64& random);

}  // namespace riposte::test
