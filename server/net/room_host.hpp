// Runs one room on a strand of its own, and gives it its beats on time.
#pragma once

#include <functional>
#include <memory>

#include "control/desk.hpp"
#include "net/connection.hpp"

namespace riposte {

/// Any thread can call it. No call may follow `end`.
class RoomHost : public std::enable_shared_from_this<RoomHost> {
 public:
  /// Called on the room's strand when it has stood empty for a while, with how many clients have
  /// ever been handed to it. If more have been since, one is on its way.
  using OnIdle = std::function<void(std::uint64_t arrivals)>;

  /// `on_idle` can be empty.
  RoomHost(asio::io_context& context, unsigned threads, std::shared_ptr<Dossier> dossier,
           OnIdle on_idle);

  /// The first call. The desk is made on the room's own strand, since a world can be large.
  void start(MakeDesk make_desk);
  void admit(std::shared_ptr<Connection> connection, Applicant applicant, wire::Deframer unread);
  void spectate(std::shared_ptr<Link> link);
  void take(ErrandPtr errand);
  void give_notice(Instant stop);
  /// Finishes the errand, if there is one, with the room as it ended.
  void end(Closure closure, ErrandPtr errand = nullptr);

 private:
  void post(std::function<void()> work);
  void seat(const std::shared_ptr<Connection>& connection, const Applicant& applicant,
            wire::Deframer unread);
  /// Inputs take effect only on a tick, so reading them all just before one spares a wake-up for
  /// each.
  void hear_players();
  void await_beat();
  void beat();
  void note_skipped(std::int64_t ticks);
  void end_phase(metrics::Phase phase);
  void publish_vitals();

  Strand strand_;
  asio::steady_timer timer_;
  std::shared_ptr<Dossier> dossier_;
  OnIdle on_idle_;
  Fanout fanout_;
  std::vector<std::pair<Seat, std::shared_ptr<Connection>>> players_;
  std::unique_ptr<Desk> desk_;  ///< Null once it has ended.
  Schedule schedule_{{}, 1};
  std::uint64_t arrivals_ = 0;
  int empty_beats_ = 0;
  std::int64_t ticks_skipped_ = 0;
  Load load_;
  std::chrono::nanoseconds worked_{};  ///< Since the last beat ended.
  Instant last_work_;                  ///< When it ended.
  Instant last_beat_;
  Instant phase_began_;
};

}  // namespace riposte
