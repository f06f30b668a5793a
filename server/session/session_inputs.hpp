// Turns a player's inputs into commands, over however many connections.
#pragma once

#include "results/room_log.hpp"
#include "session/client_connection.hpp"
#include "session/command_buffer.hpp"
#include "session/player_budget.hpp"
#include "session/session_outputs.hpp"

namespace riposte {

/// What the inputs of one tick are taken with.
struct InputContext {
  const TickSnapshot& snapshot;  ///< The latest, which says whom a player can name.
  const Limits& limits;
  Instant now;
  RoomLog* room_log = nullptr;  ///< Null if players' messages cannot be kept.
};

/// A player sees through, and can command, no more of its summons than this.
inline constexpr std::size_t max_owned_summons = 64;

/// Its functions refuse an input through the session's outputs.
class SessionInputs {
 public:
  explicit SessionInputs(std::uint64_t last_applied) : last_applied_(last_applied) {}

  [[nodiscard]] std::uint64_t last_applied() const { return last_applied_; }
  [[nodiscard]] PlayerBudget& budget() { return budget_; }
  void number_afresh() { last_applied_ = 0; }
  /// Its client has played on while the room did not.
  void pardon() { pardon_due_ = true; }

  /// The client must be playing.
  void take(ClientConnection& client, const InputContext& context, SessionOutputs& outputs,
            CommandBuffer& commands);
  /// Refuses the inputs that came by then. Their messages pass, if there is a log for them.
  void refuse_until(Instant until, ClientConnection& client, const InputContext& context,
                    SessionOutputs& outputs);

  /// Inputs for that summon may still be on their way, and are no forgeries.
  void note_lost(EntityId summon);

 private:
  /// The entity that it is for. None if it is a repeat, or is for one that is not the player's.
  EntityId admit(const v1::Input& input, const InputContext& context, SessionOutputs& outputs);
  /// Says whether the budget allows it, and if not has the player accused.
  bool afford(InputCost cost, EntityId self, const InputContext& context, CommandBuffer& commands);
  void accuse(Accuse accusation, int times, const InputContext& context, CommandBuffer& commands);
  /// Journals the input's message for the backend. Returns whether it did.
  bool pass_on_message(const v1::Input& input, const InputContext& context,
                       SessionOutputs& outputs);

  std::uint64_t last_applied_;
  bool pardon_due_ = false;
  int forgeries_ = 0;
  std::vector<EntityId> lost_summons_;  ///< The latest.
  Instant quiet_from_;                  ///< When its messages so far will have been paid for.
  PlayerBudget budget_;
  Instant next_flood_offence_;
};

}  // namespace riposte
