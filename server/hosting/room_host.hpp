// Runs one room on a strand of its own, and gives it its ticks on time.
#pragma once

#include <functional>
#include <memory>
#include <set>

#include "control/room_controller.hpp"
#include "hosting/failure.hpp"
#include "hosting/player_sockets.hpp"

namespace riposte {

/// Any thread can call it. No call may follow `end`. If the room throws or passes its memory
/// budget, the host stops it, and answers every later call with the reason.
class RoomHost : public std::enable_shared_from_this<RoomHost> {
 public:
  /// Called on the room's strand when it has stood empty for a while, with how many clients have
  /// ever been handed to it. If more have been since, one is on its way.
  using OnIdle = std::function<void(std::uint64_t arrivals)>;
  /// Called a few seconds after a script has ended its match.
  using OnMatchEnd = std::function<void()>;

  /// Called on the room's strand, once it has been stopped.
  using OnFailure = std::function<void(const std::string& reason)>;

  /// The callbacks and `memory` can be null.
  RoomHost(asio::io_context& context, unsigned threads, std::shared_ptr<RoomInfo> room_info,
           OnIdle on_idle, OnFailure on_failure = {}, std::shared_ptr<MemoryBudget> memory = {},
           OnMatchEnd on_match_end = {});

  /// The first call. The controller is made on the room's own strand, since a world can be large.
  void start(MakeController make_controller);
  void admit(const std::shared_ptr<Connection>& connection, JoinRequest join_request,
             wire::Deframer unread);
  void spectate(const std::shared_ptr<Transport>& transport);
  void take(const ControlRequestPtr& pending);
  void give_notice(Instant stop);
  /// Finishes the request, if there is one, with the room as it ended.
  void end(RoomEnd closure, const ControlRequestPtr& pending = nullptr);

 private:
  /// A room that has failed does `otherwise` in place of the work, if that is given.
  void post(std::function<void()> work, std::function<void()> otherwise = {});
  void run_guarded(const std::function<void()>& work);
  void fail(const RoomFailure& failure);
  /// Until it is finished, so that a failure can answer it.
  void track(const ControlRequestPtr& pending);
  void join(const std::shared_ptr<Connection>& connection, const JoinRequest& join_request,
            wire::Deframer unread);
  void poll_players();
  void await_tick();
  void run_tick();
  void note_skipped(std::int64_t ticks);
  void end_phase(metrics::Phase phase);
  void publish_stats();

  Strand strand_;
  asio::steady_timer timer_;
  std::shared_ptr<RoomInfo> room_info_;
  OnIdle on_idle_;
  OnMatchEnd on_match_end_;
  int ticks_since_match_ = 0;
  OnFailure on_failure_;
  std::shared_ptr<MemoryBudget> memory_;
  std::optional<std::string> failure_;
  std::set<ControlRequestPtr> requests_;
  bool ended_ = false;
  Fanout fanout_;
  PlayerSockets players_;
  std::unique_ptr<RoomController> controller_;  ///< Null once it has ended.
  Schedule schedule_{{}, 1};
  std::uint64_t arrivals_ = 0;
  int empty_ticks_ = 0;
  std::int64_t ticks_skipped_ = 0;
  Load load_;
  std::chrono::nanoseconds worked_{};  ///< Since the last tick ended.
  Instant last_work_;                  ///< When it ended.
  Instant last_tick_time_;
  Instant phase_began_;
};

}  // namespace riposte
