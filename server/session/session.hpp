// One player in a room, over however many connections: who it is, what it owns, and whether it is
// here. Its inputs and its outputs are parts of their own.
#pragma once

#include "base/working_set.hpp"
#include "session/session_inputs.hpp"

namespace riposte {

class Session {
 public:
  /// `joined` has no entity yet, unless an earlier server took the player in.
  Session(journal::Joined joined, std::uint32_t epoch, std::uint64_t last_input,
          bool dropped = false)
      : who(std::move(joined)), noted_present_(!dropped), inputs_(last_input), outputs_(epoch) {}

  /// The player steers it, sees through it and hears all about it. The first is its own for good.
  void own(EntityId entity);
  void disown(EntityId entity) {
    outputs_.interest().remove_observer(entity);
    inputs_.note_lost(entity);
  }
  [[nodiscard]] bool can_own_more() const {
    return outputs_.interest().observers().size() <= max_owned_summons;
  }
  void for_each_owned(const auto& visit) const {
    for (const Interest::Observer& owned : outputs_.interest().observers()) visit(owned.id);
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

  [[nodiscard]] std::chrono::nanoseconds away_for() const { return away_; }
  /// Its player has left, and its entity stays. That ends if a client is attached.
  void linger(journal::Lingering lingering) {
    lingering_ = std::make_unique<journal::Lingering>(std::move(lingering));
    noted_present_ = false;
  }
  /// Null unless it does.
  [[nodiscard]] const journal::Lingering* lingering() const { return lingering_.get(); }
  void note_import() { outputs_.note_import(); }
  /// It must be away.
  void change_game(const Game& from, const Game& to) {
    journal::renumber_player(who, from, to);
    outputs_.forget_all();
  }
  [[nodiscard]] std::uint64_t last_input() const { return inputs_.last_applied(); }
  /// The room has lost time, in which the client played on.
  void note_stall() { inputs_.pardon(); }
  void take_commands(const InputContext& context, CommandBuffer& command_buffer);
  /// Refuses the inputs that came by then.
  void refuse_inputs(Instant until, const InputContext& context) {
    if (stage_ == Stage::playing) inputs_.refuse_until(until, *client_, context, outputs_);
  }
  void refuse(std::uint64_t input, Refusal reason) {
    outputs_.refuse(CommandRefused{input, reason});
  }

  [[nodiscard]] PlayerBudget& budget() { return inputs_.budget(); }

  /// The number up to which it has read the room's messages. Empty before its first update.
  [[nodiscard]] std::optional<std::uint64_t> messages_read() const {
    return outputs_.messages().read();
  }
  /// Appends to `stream` what this tick has for its stream, and keeps what the player must not
  /// miss. Different sessions can do so on different threads. It prefetches `next` as it goes.
  void update(const UpdateContext& context, std::string& stream, WorkingSet& next);
  /// What that will read. The second reads what the first lists.
  void list_heads(WorkingSet& set) const {
    if (client_ != nullptr) set.add(client_);
    outputs_.list_heads(set);
  }
  void list_memory(WorkingSet& set) const {
    outputs_.list_memory(set);
    if (client_ != nullptr && client_->lane() != nullptr)
      client_->lane()->transport().list_outgoing(set);
  }
  /// Starts to load what `take_commands` will read.
  void prefetch_parts() const {
    if (client_ != nullptr) prefetch(client_);
    prefetch_line(outputs_.interest().observers().data());
  }
  [[nodiscard]] bool in_crowd() const { return outputs_.in_crowd(); }
  /// For a farewell.
  void append_unsure_events(std::string& out) {
    if (stage_ == Stage::playing) outputs_.append_unsure_events(out);
  }

  journal::Joined who;                      ///< With its present team.
  std::optional<journal::WallTime> issued;  ///< Of its latest token.

 private:
  enum class Stage : std::uint8_t { away, let_in, playing };

  void welcome(const UpdateContext& context, std::string& out);

  ClientConnection* client_ = nullptr;
  Stage stage_ = Stage::away;
  bool noted_present_;
  bool new_ticket_ = false;
  bool halt_due_ = who.entity != EntityId::none;
  std::string ticket_;  ///< Until it is sent.
  std::uint64_t received_ = 0;
  std::chrono::nanoseconds away_{};
  SessionInputs inputs_;
  SessionOutputs outputs_;
  std::unique_ptr<journal::Lingering> lingering_;
};

}  // namespace riposte
