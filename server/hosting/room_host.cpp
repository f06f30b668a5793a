#include "hosting/room_host.hpp"

#include <boost/asio/post.hpp>

#include "hosting/fanout.hpp"
#include "net/lane_port.hpp"
#include "ops/log.hpp"
#include "session/disconnection.hpp"

namespace riposte {
namespace {

constexpr int seconds_empty = 2;

Instant now() { return std::chrono::steady_clock::now(); }

}  // namespace

RoomHost::RoomHost(asio::io_context& context, unsigned threads, std::shared_ptr<RoomInfo> room_info,
                   OnIdle on_idle, OnFailure on_failure, std::shared_ptr<MemoryBudget> memory,
                   OnMatchEnd on_match_end)
    : strand_(context.get_executor()),
      timer_(strand_),
      room_info_(std::move(room_info)),
      on_idle_(std::move(on_idle)),
      on_match_end_(std::move(on_match_end)),
      on_failure_(std::move(on_failure)),
      memory_(std::move(memory)),
      fanout_(fanout_over(context, threads)) {}

void RoomHost::post(std::function<void()> work, std::function<void()> otherwise) {
  asio::post(strand_,
             [self = shared_from_this(), work = std::move(work), otherwise = std::move(otherwise)] {
               if (self->failure_) {
                 if (otherwise) otherwise();
                 return;
               }
               const Instant start = self->phase_began_ = now();
               self->run_guarded(work);
               LanePort::flush();
               self->last_work_ = now();
               self->worked_ += self->last_work_ - start;
             });
}

void RoomHost::run_guarded(const std::function<void()>& work) {
  if (const auto failure = attempt(memory_.get(), work); failure && !ended_) fail(*failure);
}

void RoomHost::fail(const RoomFailure& failure) {
  const std::string& reason = failure_.emplace(failure.reason);
  timer_.cancel();
  LanePort::flush();
  report(failure, *room_info_);
  if (const std::unique_ptr<RoomController> controller = std::move(controller_)) {
    // With no memory left, either can fail too. The rest must still be done.
    attempt(nullptr, [&] { controller->room_log().abandon(reason, now()); });
    if (Room* room = controller->room())
      attempt(nullptr, [&] { room->abandon_clients(room_failed(reason)); });
  }
  players_.clear();
  if (room_info_->feed) room_info_->feed->end();
  if (on_failure_) on_failure_(reason);
  for (const ControlRequestPtr& pending : std::exchange(requests_, {}))
    pending->fail(room_has_failed(reason));
}

void RoomHost::track(const ControlRequestPtr& pending) {
  pending->return_to([this](const ControlRequestPtr& done) {
    requests_.erase(done);
    // The request can be back with its sender at once, which must then find these up to date.
    if (controller_) publish_stats();
    done->finish();
  });
  requests_.insert(pending);
}

void RoomHost::start(MakeController make_controller) {
  post([this, make_controller = std::move(make_controller)] {
    controller_ = make_controller(now());
    if (Room* room = controller_->room()) {
      room->share_work(fanout_);
      room->time_phases(std::bind_front(&RoomHost::end_phase, this));
    }
    last_tick_time_ = now();
    publish_stats();
    schedule_ = Schedule::aligned(now(), controller_->tick_rate());
    await_tick();
  });
}

void RoomHost::admit(const std::shared_ptr<Connection>& connection, JoinRequest join_request,
                     wire::Deframer unread) {
  post([this, connection, join_request = std::move(join_request),
        unread = std::move(unread)] { join(connection, join_request, unread); },
       [this, connection] {
         connection->poll_on(strand_);
         disconnect_client(*connection, room_failed(failure_.value_or("")),
                           room_info_->origin.room);
       });
}

void RoomHost::join(const std::shared_ptr<Connection>& connection, const JoinRequest& join_request,
                    wire::Deframer unread) {
  ++arrivals_;
  // The connection moves to this strand first, since the room may close it at once.
  connection->poll_on(strand_);
  const ConnectionId id =
      controller_->room()->join(connection, join_request, std::move(unread), now());
  players_.add(id, connection);
}

void RoomHost::poll_players() {
  if (Room* room = controller_->room()) players_.hear(*room);
}

void RoomHost::spectate(const std::shared_ptr<Transport>& transport) {
  post([this, transport] { controller_->room()->spectate(transport); },
       [transport] { transport->close(); });
}

void RoomHost::take(const ControlRequestPtr& pending) {
  const auto pass_on = [this, pending] {
    track(pending);
    if (!pending->request.has_create_room()) {
      if (room_info_->header.stepped) poll_players();
      controller_->take(pending, now());
      return;
    }
    pending->response.mutable_room();
    pending->safe_after = controller_->room_log().safe_after();
    pending->finish();
  };
  post(pass_on, [this, pending] { pending->fail(room_has_failed(failure_.value_or(""))); });
}

void RoomHost::give_notice(Instant stop) {
  post([this, stop] {
    if (Room* room = controller_->room()) room->give_notice(stop);
  });
}

void RoomHost::end(RoomEnd closure, const ControlRequestPtr& pending) {
  const auto close = [this, closure = std::move(closure), pending] {
    if (pending) track(pending);
    timer_.cancel();
    poll_players();
    controller_->end(closure, now());
    ended_ = true;
    players_.clear();
    const bool closed = closure.ending == journal::Ending::closed;
    room_info_->note_end(closed ? "closed" : "paused");
    log::info(closed ? "room_closed" : "room_suspended",
              {{"room", room_info_->origin.room},
               {"reason", closure.reason},
               {"ticks", controller_->room_log().tick().count},
               {"ticks_skipped", ticks_skipped_}});
    const std::uint64_t last = controller_->room_log().safe_after();
    controller_.reset();
    if (!pending) return;
    pending->response.mutable_room();
    pending->safe_after = last;
    pending->finish();
  };
  post(close, [this, pending] {
    if (pending) pending->fail(room_has_failed(failure_.value_or("")));
  });
}

void RoomHost::await_tick() {
  timer_.expires_at(schedule_.deadline());
  timer_.async_wait([self = shared_from_this()](const ErrorCode& /*cancelled*/) {
    if (self->controller_) self->run_guarded([&] { self->run_tick(); });
  });
}

void RoomHost::run_tick() {
  const Instant start = phase_began_ = now();
  const Tick before = controller_->room_log().tick();
  poll_players();
  controller_->run_tick(now());
  LanePort::flush();
  last_tick_time_ = now();
  const std::chrono::nanoseconds taken = last_tick_time_ - start;
  const int rate = controller_->tick_rate();
  Room* room = controller_->room();
  if (room != nullptr) room->note_tick_time(taken);
  load_.note_tick(std::exchange(worked_, {}) + taken,
                  start - std::max(schedule_.deadline(), last_work_), rate);
  last_work_ = last_tick_time_;
  publish_stats();

  const std::int64_t skipped = schedule_.advance(last_tick_time_);
  if (controller_->room_log().tick() != before)
    metrics::time_tick(taken, std::chrono::nanoseconds(std::chrono::seconds(1)) / rate);
  if (skipped > 0 && !room_info_->header.stepped) note_skipped(skipped);
  empty_ticks_ = on_idle_ && controller_->room()->empty() ? empty_ticks_ + 1 : 0;
  if (empty_ticks_ >= seconds_empty * rate) {
    empty_ticks_ = 0;
    on_idle_(arrivals_);
  }
  constexpr int seconds_after_match = 5;
  if (on_match_end_ && room != nullptr && room->world().ending() && !room->frozen() &&
      ++ticks_since_match_ == seconds_after_match * rate)
    on_match_end_();
  await_tick();
}

void RoomHost::note_skipped(std::int64_t ticks) {
  ticks_skipped_ += ticks;
  metrics::count_skipped_ticks(ticks);
  log::warning("ticks_skipped", {{"room", room_info_->origin.room}, {"ticks", ticks}});
}

void RoomHost::end_phase(metrics::Phase phase) {
  const Instant end = now();
  metrics::time_phase(phase, end - std::exchange(phase_began_, end));
  // Whoever has been welcomed must count by then, or a drain would not wait for them.
  if (phase == metrics::Phase::record) publish_stats();
}

void RoomHost::publish_stats() {
  RoomStats stats = controller_->stats();
  stats.load = load_;
  stats.last_tick_time = last_tick_time_;
  room_info_->update(stats);
}

}  // namespace riposte
