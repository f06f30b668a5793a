// Notes the hits that a bot sees on its own screen, and later checks them against the server's.
// It judges the areas that strike at once, which are those whose result a client can foresee.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "client_sim/tally.hpp"
#include "riposte/client/session.hpp"

namespace riposte::sim {

class HitChecker {
 public:
  /// After each of the bot's strides.
  void watch(const client::Session& session, const client::Input& input, std::uint64_t sequence);
  void observe(const client::Session& session, const Event& event, Tick tick);
  /// After each tick's events. Counts the casts whose results are all in.
  void settle(const client::Session& session, SeenHits& tally);

 private:
  struct Seen {
    EntityId victim{};
    Tick shown;
    Tick windup;
  };

  struct Watched {
    std::uint64_t sequence = 0;
    client::CastOrder order;
    Pose aim;
    Angle pitch;
    Tick age;                         ///< The bot's strides since it cast.
    std::optional<Tick> answered;     ///< The server's tick.
    std::optional<Tick> interrupted;  ///< Strikes with a longer wind-up than this never came.
    std::vector<Seen> seen;
    std::vector<EntityId> hit;
  };

  static void look(const client::Session& session, const Area& area, Watched& cast);
  /// The server names no victim who has gone out of sight. This is one such that the bot saw hit.
  static EntityId unnamed_victim(const client::Session& session, const Watched& cast);
  Watched* find(const client::Session& session, const CastId& id);

  std::deque<Watched> casts_;
  std::deque<std::pair<Tick, EntityId>> deaths_;  ///< The recent ones.
};

}  // namespace riposte::sim
