// One world and its players. It knows no socket and no clock, and one thread at a time calls it.
#pragma once

#include "ops/metrics.hpp"
#include "session/admission.hpp"
#include "session/disconnection.hpp"
#include "session/spectators.hpp"
#include "session/throttle.hpp"
#include "session/update_order.hpp"

namespace riposte {

/// Does the items from one index up to another.
using Work = std::function<void(std::size_t first, std::size_t end)>;
/// Has all of that many items done, on any threads, before it returns.
using Fanout = std::function<void(std::size_t count, const Work& work)>;

class Room {
 public:
  /// Called within a tick, before it is recorded, with its events.
  using Hook = std::function<void(const Events&)>;
  /// Called as each phase of a tick ends.
  using OnPhaseEnd = std::function<void(metrics::Phase)>;

  Room(std::string name, World world, const Limits& limits, Instant now, Recording recording = {});
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;
  ~Room() = default;

  /// `unread` holds whatever came after the hello. The room may disconnect the client at once.
  ConnectionId join(std::shared_ptr<Transport> transport, const JoinRequest& join_request,
                    wire::Deframer unread, Instant now);
  /// These two ignore a connection whose client has been disconnected.
  void receive(ConnectionId connection_id, std::string_view bytes, Instant now);
  void disconnect(ConnectionId connection_id);
  /// The spectator is sent everything, until it stops reading.
  void spectate(std::shared_ptr<Transport> transport) {
    spectators_.admit(std::move(transport), world_.game().tick_rate);
  }

  /// Comes before bytes that have waited, so that a stall of the server's does not make them a
  /// flood.
  void pass_time(Instant now);

  /// Starts to load a little more of what the next tick will read. Call it between other work.
  void prefetch_more() { next_tick_.prefetch_more(); }

  /// For encoding and sending updates.
  void share_work(Fanout fanout) { fanout_ = std::move(fanout); }
  void time_phases(OnPhaseEnd lap) { on_phase_end_ = std::move(lap); }
  /// Of its last tick. A room that cannot keep up sends fewer updates to those in crowds.
  void note_tick_time(std::chrono::nanoseconds taken) { throttle_.note(taken, period()); }
  void tick(Instant now, const Hook& hook = {});
  /// In place of a tick: it keeps the clients informed, and the world stands still.
  void idle(Instant now, const Hook& hook = {});
  /// Tells its players, and any who resume, that the server stops by then.
  void give_notice(Instant stop) { stop_ = stop; }
  /// Disconnects everyone.
  void close(const Disconnection& disconnection, const std::string& reason, Instant now);
  /// Its other copy goes on, so its players have not left, and it gives out no parcels.
  void close_frozen(const std::optional<journal::Redirect>& moved_to, const std::string& reason,
                    Instant now);
  /// Leaves its sessions for the next server to take up.
  void suspend(Instant now);
  /// For a room that has thrown. It tells every client, and touches nothing else.
  void abandon_clients(const Disconnection& disconnection);

  // What a backend does. It takes effect in the next tick, or if need be in the next idle tick.
  /// Gives its index among the step's commands.
  std::size_t order(Command command) { return command_buffer_.add(std::move(command), {}); }
  void kick(Session& session, const std::string& detail);
  /// Fails if the entity has too many.
  [[nodiscard]] bool set_property(journal::PropertySet change);
  [[nodiscard]] MessageLog& messages() { return messages_; }
  [[nodiscard]] Characters& characters() { return characters_; }
  [[nodiscard]] Departures& departures() { return departures_; }
  /// Why it can take no more characters, if it cannot.
  [[nodiscard]] std::optional<std::string> objection_to_import() const;

  // These take effect at once.
  /// Unpausing thaws it too.
  void pause(bool paused, Instant now);
  /// Pauses it, so that not even a batch or a new player makes it tick.
  void freeze(Instant now);
  /// Moves it to that game, and gives the notes of what it has lost. Its clients resume.
  tl::expected<std::vector<std::string>, std::vector<Flaw>> patch(const ServedGame& served,
                                                                  Instant now);
  [[nodiscard]] bool frozen() const { return room_log_.metadata().frozen; }

  [[nodiscard]] bool paused() const { return room_log_.metadata().paused; }
  /// Whether any player is getting fewer updates.
  [[nodiscard]] bool thinned() const;
  /// Whether anything waits that only a tick can do.
  [[nodiscard]] bool needs_tick() const;
  /// It has no player, not even one who is away or who waits to join.
  [[nodiscard]] bool empty() const {
    return session_table_.sessions() + session_table_.clients() +
                   characters_.table().staged.size() + characters_.table().frozen.size() ==
               0 &&
           !frozen();
  }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const TickSnapshot& tick_snapshot() const { return tick_snapshot_; }
  [[nodiscard]] SessionTable& session_table() { return session_table_; }
  [[nodiscard]] RoomLog& room_log() { return room_log_; }

 private:
  /// Takes up what an earlier server left, if one did.
  void restore(const journal::RoomMetadata& metadata);
  [[nodiscard]] std::chrono::nanoseconds period() const;
  [[nodiscard]] std::size_t welcomes_a_tick() const;
  void hang_up(ClientConnection& client, const std::optional<Disconnection>& disconnection,
               bool for_good);

  void check_players(Instant now, bool ticked);
  void check_absences(std::chrono::nanoseconds elapsed);
  void gather_commands(Instant now);
  void answer_commands(const Events& events, Instant now);
  void give_summon(EntityId summon, EntityId owner);
  void note_failure(const ScriptFailed& failure, Instant now);
  void capture_walls();
  void answer(const CommandRefused& refused);
  void note_violation(const Violation& violation);
  void handle_flag(const Flagged& flagged);
  void send_updates(const Events& events, bool ticked);
  void forget_sent_messages();
  void list_next_tick(std::span<Session* const> sessions);

  WorkingSet next_tick_;  ///< Empty in a large room, whose loops are long enough to prefetch ahead.
  std::string name_;
  World world_;
  Limits limits_;
  Instant last_heard_;
  Instant last_tick_time_;
  SharedWelcome shared_welcome_;
  RoomLog room_log_;
  SessionTable session_table_;
  UpdateOrder update_order_;
  PropertyStore property_store_;
  Characters characters_{world_, room_log_, session_table_, property_store_};
  Departures departures_{name_, world_, session_table_, room_log_, characters_};
  Admission admission_{name_, world_, limits_, session_table_, room_log_, characters_, departures_};
  Spectators spectators_;
  MessageLog messages_{limits_.max_backlog};
  CommandBuffer command_buffer_;
  std::size_t startup_commands_ =
      0;  ///< How many of its commands can wait for a tick that is due anyway.
  TickSnapshot tick_snapshot_;
  SendTimes sent_;
  Throttle throttle_;
  std::optional<Instant> stop_;
  std::vector<Wall>
      scripted_walls_;  ///< As last captured, in a game whose scripts can change them.
  std::map<std::string, Instant> failures_logged_;  ///< By handler.
  OnPhaseEnd on_phase_end_ = [](metrics::Phase /*ended*/) {};
  Fanout fanout_ = [](std::size_t count, const Work& work) { work(0, count); };
};

}  // namespace riposte
