// Notes the hits that a bot sees on its own screen, claims those that need it, and later checks
// them against the server's.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "client_sim/hit_prediction.hpp"

namespace riposte::sim {

class HitChecker {
 public:
  /// Before each of the bot's strides. It adds any claim of hits.
  void prepare(const client::Session& session, client::Input& input);
  /// After it.
  void watch(const client::Session& session, std::uint64_t sequence);
  void observe(const client::Session& session, const Event& event, Tick tick);
  /// After each tick's events. Counts the casts whose results are all in.
  void settle(const client::Session& session, Tally& tally);

 private:
  struct Seen {
    EntityId victim{};
    std::size_t strike = 0;
    Tick shown;
    Tick age;  ///< Its cast's.
    /// Others touched at the very same moment, with no room left in `max_targets`. The server
    /// draws lots among them.
    std::vector<EntityId> ties;

    [[nodiscard]] bool is_of(EntityId entity) const;
  };

  struct Watched {
    std::uint64_t sequence = 0;  ///< 0 until it has been sent.
    client::CastOrder order;
    Pose aim;
    Angle pitch;
    Tick age;                              ///< The bot's strides since it cast.
    std::optional<Tick> answered;          ///< The server's tick.
    std::optional<Tick> interrupted;       ///< At that age. Nothing that would have come later did.
    std::map<std::size_t, Pose> launches;  ///< By strike.
    std::vector<Seen> seen;
    std::vector<EntityId> hit;
  };

  void add(const client::Session& session, const client::CastOrder& order);
  /// At its claimed strikes, or at the others. Gives those whom it had not seen hit before.
  std::vector<EntityId> look(const client::Session& session, Watched& cast, bool claimed) const;
  /// The server names no victim who has gone out of sight. This is one such that the bot saw hit.
  static EntityId unnamed_victim(const client::Session& session, const Watched& cast);
  Watched* find(const client::Session& session, const CastId& id);
  void count(const client::Session& session, const Watched& cast, Tally& tally) const;

  std::deque<Watched> casts_;
  std::deque<std::pair<Tick, EntityId>> deaths_;  ///< The recent ones.
  Pose own_before_;
  Moment shown_before_;
};

}  // namespace riposte::sim
