// One player in a room, over however many connections. Its inputs become commands, and each tick's
// snapshot becomes its update.
#pragma once

#include "replication/budget.hpp"
#include "replication/replicator.hpp"
#include "results/room_log.hpp"
#include "session/client_connection.hpp"
#include "session/outbox.hpp"
#include "session/throttle.hpp"
#include "session/welcome.hpp"
#include "wire/events.hpp"

namespace riposte {

class Session;

/// The commands of the coming step, and where each came from.
struct CommandBuffer {
  struct Origin {
    Session* session = nullptr;  ///< Null unless a player is to hear of a refusal.
    std::uint64_t input = 0;
  };

  /// Gives its index.
  std::size_t add(Command command, Origin origin) {
    commands.push_back(std::move(command));
    origins.push_back(origin);
    return commands.size() - 1;
  }

  std::vector<Command> commands;
  std::vector<Origin> origins;
};

/// What every update of one tick, or of one tick between two ticks, is made from.
struct UpdateContext {
  const TickSnapshot& tick_snapshot;
  const SharedWelcome& shared_welcome;
  std::size_t budget = 0;  ///< Of each client, in bytes a second.
  std::uint32_t epoch = 0;
  bool ticked = true;
  bool paused = false;
  Throttle throttle;
  std::optional<Duration> stops_in;  ///< The server does.
};

class Session {
 public:
  /// `joined` has no entity yet, unless an earlier server took the player in.
  Session(journal::Joined joined, std::uint32_t epoch, std::uint64_t last_input,
          bool dropped = false)
      : who(std::move(joined)),
        noted_present_(!dropped),
        outbox_(epoch),
        last_applied_(last_input) {}

  void embody(EntityId entity) {
    who.entity = entity;
    replicator_ = Replicator(entity);
  }
  /// Null while the player is away.
  [[nodiscard]] ClientConnection* client() const { return client_; }
  /// It is sent nothing until it is let in. With another ticket, it numbers its inputs afresh.
  void attach(ClientConnection& client, std::string ticket, std::uint64_t received);
  void let_in() { stage_ = Stage::let_in; }
  void detach();
  /// Notes whether the player has gone or come back since the last call.
  void note_presence(RoomLog& room_log);
  /// Gives how long it has now been away.
  std::chrono::nanoseconds stay_away(std::chrono::nanoseconds elapsed) { return away_ += elapsed; }

  /// The room has lost time, in which the client played on.
  void note_stall() { pardon_due_ = true; }
  void take_orders(const World& world, Instant now, CommandBuffer& command_buffer,
                   RoomLog& room_log);
  /// Refuses the inputs that came by then. Their messages pass, if there is a log for them.
  void refuse_inputs(Instant until, Instant now, RoomLog* room_log);
  void refuse(std::uint64_t input, Refusal reason) {
    wire::append_event(refusals_, CommandRefused{input, reason});
  }
  /// A backend's message, which follows the next update's events.
  void tell(std::string_view data) { append_message(messages_, data); }
  /// Appends to `messages` what this tick has for its stream, and keeps what the player must not
  /// miss. Different sessions can do so on different threads.
  void update(const UpdateContext& context, std::string& messages);
  /// Starts to load what that will read.
  void prefetch_update() const {
    if (client_ != nullptr) prefetch(client_);
    if (!in_crowd()) replicator_.prefetch_state();
  }
  [[nodiscard]] bool in_crowd() const { return replicator_.count_seen() > Throttle::crowd; }

  /// For a farewell: those that went by its lane, and are not acknowledged.
  void append_unsure_events(std::string& out);

  journal::Joined who;  ///< With its present team.

 private:
  enum class Stage : std::uint8_t { away, let_in, playing };

  /// Says whether it is new, and is for the player's own entity.
  bool admits(const v1::Input& input);
  void pass_on_message(const v1::Input& input, Instant now, RoomLog& room_log);
  void welcome(const UpdateContext& context, std::string& out);
  [[nodiscard]] bool sits_out(const UpdateContext& context) const;
  /// Settles what the update builds on, and gives the bytes that it may take.
  std::size_t plan_update(std::string& fields);
  /// Appends this tick's, and says whether there are any that the player must not miss. With no
  /// bytes, there is to be no update.
  bool append_events(const UpdateContext& context, std::optional<std::size_t> bytes,
                     std::string& fields);

  ClientConnection* client_ = nullptr;
  Stage stage_ = Stage::away;
  std::string ticket_;  ///< Until it is sent.
  std::uint64_t received_ = 0;
  std::chrono::nanoseconds away_{};
  bool noted_present_;
  bool new_ticket_ = false;
  bool halt_due_ = who.entity != EntityId::none;
  bool pardon_due_ = false;
  int forgeries_ = 0;
  bool casting_ = false;  ///< As of the last update.
  Instant quiet_from_;    ///< When its messages so far will have been paid for.
  Replicator replicator_;
  Budget budget_{0, 1};
  Outbox outbox_;
  std::uint64_t last_applied_;
  // Both are fields of an update.
  std::string refusals_;
  std::string messages_;
};

}  // namespace riposte
