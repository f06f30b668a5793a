// Asks the server for a bot's paths, and steers it along their waypoints.
#pragma once

#include <deque>
#include <utility>

#include "riposte/client/session.hpp"

namespace riposte::sim {

class PathFollower {
 public:
  /// The input that asks for it. The bot then stands until the answer comes.
  client::Input ask(Position goal, Tick turn);
  void take(const PathPlanned& planned);
  void forget();
  /// One stride, or none if it has no path left: it has arrived, or something is in its way.
  std::optional<client::Input> follow(const client::Session& session, Tick turn);
  /// After each of the bot's strides.
  void note_sent(const client::Session& session, const client::Input& input,
                 std::uint64_t sequence);

  /// The server walks a path that it has planned until a stride takes over, which no client
  /// predicts.
  [[nodiscard]] bool mispredicts(const client::Session& session) const {
    return server_walks_ || session.last_input() < took_over_;
  }
  [[nodiscard]] bool waits() const { return asked_.has_value(); }
  /// Whether the last path was to end at its goal.
  [[nodiscard]] bool reaches() const { return reaches_; }
  /// True once after it has dropped a path on which it got no further.
  bool take_blocked() { return std::exchange(blocked_, false); }

 private:
  std::optional<Tick> asked_;
  std::deque<Position> waypoints_;
  bool reaches_ = true;
  bool blocked_ = false;
  std::optional<double> nearest_;  ///< That it has been to the next waypoint.
  int stalled_ = 0;                ///< Ticks since then.
  bool server_walks_ = false;
  std::uint64_t took_over_ = 0;
};

}  // namespace riposte::sim
