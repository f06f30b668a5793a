// How a bot plays. It knows only what the server tells any player, so it can play any game.
#pragma once

#include <cmath>
#include <cstdint>

#include <array>
#include <optional>
#include <random>

#include "riposte/client/session.hpp"

namespace riposte::sim {

/// Along the ground, in millimetres.
inline double distance(Position a, Position b) {
  const double x = (a.x - b.x).count;
  const double z = (a.z - b.z).count;
  return std::sqrt((x * x) + (z * z));
}

enum class Behaviour : std::uint8_t { duel, roam, pile, idle, reconnect, slow_reader, cheat };
inline constexpr std::array<std::string_view, 7> behaviour_names{
    "duel", "roam", "pile", "idle", "reconnect", "slow_reader", "cheat"};

class Tactics {
 public:
  Tactics(std::uint64_t seed, Behaviour behaviour) : random_(seed), behaviour_(behaviour) {}

  /// Call it once a tick. `turn` counts the calls, so a silent server does not slow the bot.
  client::Input decide(const client::Session& session, Tick turn);

 private:
  void look(const client::Session& session);
  client::Input choose_input(const client::Session& session, const EntityView& self, Tick turn);
  Angle roam(const EntityView& self, Tick turn, int tick_rate);
  std::optional<client::CastOrder> choose_cast(const client::Session& session,
                                               const EntityView& self, const EntityView& enemy,
                                               Tick turn);
  std::int32_t draw(std::int32_t below) {
    return static_cast<std::int32_t>(random_() % static_cast<std::uint64_t>(below));
  }

  std::mt19937_64 random_;
  Behaviour behaviour_;
  std::optional<Position> home_;  ///< Round which it roams.

  Angle heading_;
  Tick next_turn_;
  Tick next_cast_;
  Position last_place_;
  Tick detour_ends_;
  Tick still_until_;
  std::vector<EntityView> screen_;  ///< Those that matter to the bot, where it sees them.
};

}  // namespace riposte::sim
