// Takes players out of a room: at once, after the game's linger, or to another room.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "session/characters.hpp"
#include "session/disconnection.hpp"
#include "session/waiting_clients.hpp"

namespace riposte {

class Departures {
 public:
  /// Borrows all of them.
  Departures(const std::string& room, const World& world, SessionTable& session_table,
             RoomLog& room_log, Characters& characters)
      : room_(room),
        world_(world),
        session_table_(session_table),
        room_log_(room_log),
        characters_(characters) {}

  /// Ends a connection. Unless that is for good, its session waits for the player to resume. With
  /// no disconnection, the client is told nothing.
  void hang_up(ClientConnection& client, std::optional<Disconnection> disconnection, bool for_good);
  /// Its entity lingers, if the game says so. The time for which it has been away counts.
  void leave(Session& session, const std::optional<Disconnection>& disconnection,
             std::string reason);
  /// Its entity goes in the next step.
  void end(Session& session, const std::optional<Disconnection>& disconnection, std::string reason);
  /// Freezes that character. It is withdrawn in the next step, and its player waits.
  journal::Exported hand_off(EntityId entity, const std::string& to);
  /// Tells the player who waits.
  void settle(journal::Settled settled);

  /// Notes those who have gone and, if there is a command buffer, takes them out of the world.
  void remove_departed(CommandBuffer* command_buffer);
  [[nodiscard]] bool any_pending() const { return !pending_.empty(); }
  /// Whether it has gone, and is not yet out of the world.
  [[nodiscard]] bool is_pending(const std::string& player) const;
  [[nodiscard]] bool is_pending(EntityId entity) const;

  [[nodiscard]] WaitingClients& waiting() { return waiting_; }
  /// Empty once it would be whole again.
  std::optional<PlayerBudget> take_budget_of(const std::string& player);
  void refill_budgets(const Limits& limits, Instant now);

 private:
  struct Pending {
    journal::Joined who;  ///< An NPC has only its entity.
    std::string reason;
    std::optional<journal::WallTime> issued;
    bool handed_off = false;
  };

  const std::string& room_;
  const World& world_;
  SessionTable& session_table_;
  RoomLog& room_log_;
  Characters& characters_;
  WaitingClients waiting_{room_, session_table_};
  std::vector<Pending> pending_;
  /// By player, so that leaving and joining does not refill one.
  std::map<std::string, PlayerBudget> budgets_;
};

}  // namespace riposte
