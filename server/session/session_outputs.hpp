// Makes a player's updates from each tick's snapshot, and keeps the events that it must not miss,
// over however many connections.
#pragma once

#include "replication/budget.hpp"
#include "replication/replicator.hpp"
#include "session/client_connection.hpp"
#include "session/outbox.hpp"
#include "session/throttle.hpp"
#include "session/welcome.hpp"
#include "wire/events.hpp"

namespace riposte {

/// The shared inputs of every update of one tick, or of one idle tick.
struct UpdateContext {
  const TickSnapshot& tick_snapshot;
  const SharedWelcome& shared_welcome;
  const MessageLog& messages;
  std::size_t budget = 0;  ///< Of each client, in bytes a second.
  std::uint32_t epoch = 0;
  bool ticked = true;
  bool paused = false;
  Throttle throttle;
  std::optional<Duration> stops_in;  ///< The time until the server stops, if it is draining.
};

class SessionOutputs {
 public:
  explicit SessionOutputs(std::uint32_t epoch) : outbox_(epoch) {}

  /// Its observers are the entities that the player owns.
  [[nodiscard]] Interest& interest() { return replicator_.interest(); }
  [[nodiscard]] const Interest& interest() const { return replicator_.interest(); }
  /// The player's own entity, which it must have.
  [[nodiscard]] EntityId self() const { return interest().observers().front().id; }
  /// Whether the player's own entity was casting in the latest snapshot.
  [[nodiscard]] bool casting() const { return casting_; }
  [[nodiscard]] std::optional<TeamId> team() const { return team_; }
  [[nodiscard]] bool in_crowd() const { return interest().seen().size() > Throttle::crowd; }
  [[nodiscard]] bool has_looked() const { return !interest().seen().empty(); }

  /// It comes before the next update's other events.
  void refuse(const Event& refusal) { wire::append_event(refusals_, refusal); }
  [[nodiscard]] const MessageReader& messages() const { return messages_; }

  /// For a new connection, whose client has had the parcels up to that one. Says whether it has
  /// missed any that are no longer kept.
  bool restart(const UpdateContext& context, std::uint64_t received);
  /// Its client's first connection here may follow one to another room.
  void note_import() { imported_ = true; }
  /// When the room has a new game and new snapshots. It keeps only what the player owns.
  void forget_all();

  /// With each snapshot. It appends to `stream` what goes by the client's stream. With no client,
  /// it only keeps what the player must not miss. It prefetches `next` as it goes.
  void update(const UpdateContext& context, ClientConnection* client, std::uint64_t last_input,
              std::string& stream, WorkingSet& next);
  /// What that will read. The second reads what the first lists.
  void list_heads(WorkingSet& set) const { replicator_.list_heads(set); }
  void list_memory(WorkingSet& set) const {
    replicator_.list_memory(set);
    outbox_.list_memory(set);
  }
  /// For a farewell: those that went by its lane, and are not acknowledged.
  void append_unsure_events(std::string& out);

 private:
  [[nodiscard]] bool sits_out(const UpdateContext& context) const;
  /// Settles what the update builds on, and gives the bytes that it may take.
  std::size_t plan_update(ClientConnection& client, wire::Writer& fields);
  /// Appends this tick's, and says whether there are any that the player must not miss. With no
  /// bytes, there is to be no update.
  bool append_events(const UpdateContext& context, const ClientConnection* client,
                     std::optional<std::size_t> bytes, wire::Writer& fields);

  Replicator replicator_;
  Budget budget_{0, 1};
  Outbox outbox_;
  SnapshotNumber own_read_ = 0;  ///< The one from which `casting_` and `team_` were read.
  bool casting_ = false;
  bool imported_ = false;
  bool forgot_ = false;
  std::optional<TeamId> team_;
  wire::Writer refusals_;  ///< Fields of an update.
  MessageReader messages_;
};

}  // namespace riposte
