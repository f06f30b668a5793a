// Takes players into a room and out of it. It lets only a few in on each tick, and those who resume
// first, so that a crowd at the door does not delay the tick.
#pragma once

#include <deque>

#include "session/hello.hpp"
#include "session/session_table.hpp"

namespace riposte {

class Admission {
 public:
  /// Borrows all of them.
  Admission(const std::string& room, const Game& game, const Limits& limits,
            SessionTable& session_table, const RoomLog& room_log)
      : room_(room),
        game_(game),
        limits_(limits),
        session_table_(session_table),
        room_log_(room_log) {}

  /// Queues the connection, or disconnects it.
  void take(ClientConnection& client, const JoinRequest& join_request, Instant now);
  [[nodiscard]] bool has_joins() const { return !joins_.empty(); }
  /// Lets at most that many in. Only with a command buffer, for their spawns, does it take new
  /// players.
  void admit(std::size_t most, CommandBuffer* command_buffer, Instant now);

  /// Ends a connection. Unless that is for good, its session waits for the player to resume. With
  /// no disconnection, the client is told nothing.
  void hang_up(ClientConnection& client, std::optional<Disconnection> disconnection, bool for_good);
  /// Its entity goes in the next step.
  void end(Session& session, const std::optional<Disconnection>& disconnection, std::string reason);

  /// Notes those who have gone and, if there is a command buffer, despawns them.
  void remove_departed(RoomLog& room_log, CommandBuffer* command_buffer);

 private:
  struct Join {
    ConnectionId connection_id{};
    JoinRequest join_request;
    SpawnRequest wanted;
    Instant arrived;
  };
  struct Departure {
    journal::Left left;
    std::string player;
  };

  /// Returns whether the client's session was here already.
  bool take_over(ClientConnection& client, const JoinRequest& join_request);
  void resume(Session& session, ClientConnection& client, std::string ticket,
              std::uint64_t received);
  [[nodiscard]] bool is_barred(const JoinRequest& join_request) const;
  [[nodiscard]] std::optional<Disconnection> objection_to(const JoinRequest& join_request) const;
  void let_in(ClientConnection& client, Join join, CommandBuffer& command_buffer);
  Spawn spawn_for(SpawnRequest wanted);
  void turn_away(ClientConnection& client, const Disconnection& disconnection,
                 const JoinRequest& join_request);

  const std::string& room_;
  const Game& game_;
  const Limits& limits_;
  SessionTable& session_table_;
  const RoomLog& room_log_;
  std::vector<ClientFeature> features_ = features_needed(game_);
  std::deque<ConnectionId> resumes_;
  std::deque<Join> joins_;
  std::vector<Departure> departures_;
  /// By player, until each is whole again, so that leaving and joining does not refill one.
  std::map<std::string, PlayerBudget> budgets_of_departed_;
  std::vector<std::size_t> team_sizes_;  ///< By id, while it admits.
};

}  // namespace riposte
