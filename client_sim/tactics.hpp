// How a bot plays. It knows only what the server tells any player, so it can play any game.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <utility>

#include "client_sim/behaviour.hpp"
#include "client_sim/path_follower.hpp"

namespace riposte::sim {

class Tactics {
 public:
  Tactics(std::uint64_t seed, Behaviour behaviour) : random_(seed), behaviour_(behaviour) {}

  /// Call it once a tick. `turn` counts the calls, so a silent server does not slow the bot.
  client::Input decide(const client::Session& session, Tick turn);
  /// After each of the bot's strides.
  void note_sent(const client::Session& session, const client::Input& input,
                 std::uint64_t sequence) {
    path_.note_sent(session, input, sequence);
  }
  void take(const PathPlanned& planned) { path_.take(planned); }
  /// True once for each ten seconds that it has spent travelling within 2 m of one spot.
  bool take_stuck() { return std::exchange(stuck_, false); }

 private:
  void look(const client::Session& session);
  client::Input choose_input(const client::Session& session, const EntityView& self, Tick turn);
  /// By a path: to the enemy, or with none to its objective, or else to anywhere on the map.
  client::Input travel(const client::Session& session, const EntityView& self,
                       const EntityView* enemy, Tick turn);
  void begin_detour(Tick turn, int tick_rate);
  void note_travel(Position at, int tick_rate);
  Position anywhere_on(const Map& map);
  void jump_now_and_then(const client::Session& session, const EntityView& self,
                         client::Input& input);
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
  std::optional<Position> objective_;

  Angle heading_;
  Tick next_turn_;
  Tick next_cast_;
  Tick cast_ends_;
  Position last_place_;
  Tick detour_ends_;
  Tick still_until_;

  PathFollower path_;
  Tick placed_;                      ///< When the server last put it somewhere.
  std::optional<Position> chased_;   ///< Where the enemy was to whom its path leads.
  std::optional<Position> way_out_;  ///< Its next goal, after a path that was blocked.
  Tick asks_from_;
  Tick chases_from_;
  Position travelled_from_;
  int ticks_travelling_ = 0;  ///< Since it was last 2 m from there.
  bool stuck_ = false;

  std::vector<EntityView> screen_;  ///< Those that matter to the bot, where it sees them.
};

}  // namespace riposte::sim
