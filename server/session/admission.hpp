// Takes players and imported characters into a room. It lets only a few players in on each tick,
// and those who resume first, so that a crowd at the door does not delay the tick.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "session/departures.hpp"
#include "session/disconnection.hpp"

namespace riposte {

class Admission {
 public:
  /// Borrows all of them.
  Admission(const std::string& room, const World& world, const Limits& limits,
            SessionTable& session_table, const RoomLog& room_log, Characters& characters,
            Departures& departures)
      : room_(room),
        world_(world),
        limits_(limits),
        session_table_(session_table),
        room_log_(room_log),
        characters_(characters),
        departures_(departures) {}

  /// Queues the connection, or disconnects it.
  void take(ClientConnection& client, const JoinRequest& join_request, Instant now);
  /// Whether anyone waits for a tick in which to enter.
  [[nodiscard]] bool has_joins() const;
  /// Lets at most that many in. Only with a command buffer, for their spawns, does it take new
  /// players.
  void admit(std::size_t most, CommandBuffer* command_buffer, Instant now);
  /// Call it after a patch has replaced the world's game.
  void change_game() { features_ = features_needed(world_.game()); }
  /// With those who are staged or frozen.
  [[nodiscard]] std::optional<Disconnection> objection_to_one_more() const;

 private:
  struct Join {
    ConnectionId connection_id{};
    JoinRequest join_request;
    Instant arrived;
  };

  /// Says whether it has dealt with the client, which then needs no new entity.
  bool take_known(ClientConnection& client, const JoinRequest& join_request);
  void resume(Session& session, ClientConnection& client, const JoinRequest& join_request);
  [[nodiscard]] bool is_barred(const JoinRequest& join_request) const;
  [[nodiscard]] tl::expected<SpawnRequest, Disconnection> check(
      const JoinRequest& join_request) const;
  void let_in(ClientConnection& client, const JoinRequest& join_request,
              CommandBuffer& command_buffer);
  /// Null if it has no player, or cannot enter.
  Session* bring_in(const std::string& character, CommandBuffer& command_buffer);
  void bring_in_unattended(CommandBuffer& command_buffer);
  void restore_scores(CommandBuffer& command_buffer);
  Spawn spawn_for(SpawnRequest wanted);
  void turn_away(ClientConnection& client, const Disconnection& disconnection,
                 const JoinRequest& join_request);

  const std::string& room_;
  const World& world_;
  const Limits& limits_;
  SessionTable& session_table_;
  const RoomLog& room_log_;
  Characters& characters_;
  Departures& departures_;
  std::vector<ClientFeature> features_ = features_needed(world_.game());
  std::deque<ConnectionId> resumes_;
  std::deque<Join> joins_;
  std::vector<std::string> newcomers_;   ///< The last tick's players whose scores follow them.
  std::vector<std::size_t> team_sizes_;  ///< By id, while it admits.
};

}  // namespace riposte
