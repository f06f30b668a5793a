#include "net/room_host.hpp"

#include <boost/asio/post.hpp>

#include "log/log.hpp"
#include "net/fanout.hpp"
#include "net/lane_port.hpp"

namespace riposte {
namespace {

constexpr int seconds_empty = 2;

Instant now() { return std::chrono::steady_clock::now(); }

}  // namespace

RoomHost::RoomHost(asio::io_context& context, unsigned threads, std::shared_ptr<Dossier> dossier,
                   OnIdle on_idle)
    : strand_(context.get_executor()),
      timer_(strand_),
      dossier_(std::move(dossier)),
      on_idle_(std::move(on_idle)),
      fanout_(fanout_over(context, threads)) {}

void RoomHost::post(std::function<void()> work) {
  asio::post(strand_, [self = shared_from_this(), work = std::move(work)] {
    const Instant start = self->phase_began_ = now();
    work();
    LanePort::flush();
    self->last_work_ = now();
    self->worked_ += self->last_work_ - start;
  });
}

void RoomHost::start(MakeDesk make_desk) {
  post([this, make_desk = std::move(make_desk)] {
    desk_ = make_desk(now());
    if (Room* room = desk_->room()) {
      room->share_work(fanout_);
      room->time_phases(std::bind_front(&RoomHost::end_phase, this));
    }
    last_beat_ = now();
    publish_vitals();
    schedule_ = Schedule(now(), desk_->beats_a_second());
    await_beat();
  });
}

void RoomHost::admit(std::shared_ptr<Connection> connection, Applicant applicant,
                     wire::Deframer unread) {
  post([this, connection = std::move(connection), applicant = std::move(applicant),
        unread = std::move(unread)] { seat(connection, applicant, unread); });
}

void RoomHost::seat(const std::shared_ptr<Connection>& connection, const Applicant& applicant,
                    wire::Deframer unread) {
  ++arrivals_;
  // The connection moves to this strand first, since the room may close it at once.
  connection->poll_on(strand_);
  players_.emplace_back(desk_->room()->join(connection, applicant, std::move(unread), now()),
                        connection);
}

void RoomHost::hear_players() {
  if (players_.empty()) return;
  Room& room = *desk_->room();
  room.pass_time(now());
  std::erase_if(players_, [&](const auto& player) {
    return !player.second->poll(
        [&room, seat = player.first](std::string_view bytes, Instant arrived) {
          if (bytes.empty()) {
            room.disconnect(seat);
          } else {
            room.receive(seat, bytes, arrived);
          }
        });
  });
}

void RoomHost::spectate(std::shared_ptr<Link> link) {
  post([this, link = std::move(link)] { desk_->room()->spectate(link); });
}

void RoomHost::take(ErrandPtr errand) {
  post([this, errand = std::move(errand)] {
    // The errand can be back with its sender at once, which must then find these up to date.
    errand->return_to([this](const ErrandPtr& done) {
      publish_vitals();
      done->finish();
    });
    if (!errand->request.has_create_room()) {
      if (dossier_->header.stepped) hear_players();
      desk_->take(errand, now());
      return;
    }
    errand->response.mutable_room();
    errand->safe_after = desk_->chronicle().covering();
    errand->finish();
  });
}

void RoomHost::give_notice(Instant stop) {
  post([this, stop] {
    if (Room* room = desk_->room()) room->give_notice(stop);
  });
}

void RoomHost::end(Closure closure, ErrandPtr errand) {
  post([this, closure = std::move(closure), errand = std::move(errand)] {
    timer_.cancel();
    hear_players();
    desk_->end(closure, now());
    players_.clear();
    const bool closed = closure.ending == journal::Ending::closed;
    dossier_->note_end(closed ? "closed" : "paused");
    log::info(closed ? "room_closed" : "room_suspended",
              {{"room", dossier_->origin.room},
               {"reason", closure.reason},
               {"ticks", desk_->chronicle().tick().count},
               {"ticks_skipped", ticks_skipped_}});
    const std::uint64_t last = desk_->chronicle().covering();
    desk_.reset();
    if (!errand) return;
    errand->response.mutable_room();
    errand->safe_after = last;
    errand->finish();
  });
}

void RoomHost::await_beat() {
  timer_.expires_at(schedule_.deadline());
  timer_.async_wait([self = shared_from_this()](const ErrorCode& /*cancelled*/) {
    if (self->desk_) self->beat();
  });
}

void RoomHost::beat() {
  const Instant start = phase_began_ = now();
  const Tick before = desk_->chronicle().tick();
  hear_players();
  desk_->beat(now());
  LanePort::flush();
  last_beat_ = now();
  const std::chrono::nanoseconds taken = last_beat_ - start;
  const int rate = desk_->beats_a_second();
  if (Room* room = desk_->room()) room->note_tick_time(taken);
  load_.note_beat(std::exchange(worked_, {}) + taken,
                  start - std::max(schedule_.deadline(), last_work_), rate);
  last_work_ = last_beat_;
  publish_vitals();

  const std::int64_t skipped = schedule_.advance(last_beat_);
  if (desk_->chronicle().tick() != before)
    metrics::time_tick(taken, std::chrono::nanoseconds(std::chrono::seconds(1)) / rate);
  if (skipped > 0 && !dossier_->header.stepped) note_skipped(skipped);
  empty_beats_ = on_idle_ && desk_->room()->empty() ? empty_beats_ + 1 : 0;
  if (empty_beats_ >= seconds_empty * rate) {
    empty_beats_ = 0;
    on_idle_(arrivals_);
  }
  await_beat();
}

void RoomHost::note_skipped(std::int64_t ticks) {
  ticks_skipped_ += ticks;
  metrics::count_skipped_ticks(ticks);
  log::warning("ticks_skipped", {{"room", dossier_->origin.room}, {"ticks", ticks}});
}

void RoomHost::end_phase(metrics::Phase phase) {
  const Instant end = now();
  metrics::time_phase(phase, end - std::exchange(phase_began_, end));
  // Whoever has been welcomed must count by then, or a drain would not wait for them.
  if (phase == metrics::Phase::record) publish_vitals();
}

void RoomHost::publish_vitals() {
  Vitals vitals = desk_->vitals();
  vitals.load = load_;
  vitals.last_beat = last_beat_;
  dossier_->update(vitals);
}

}  // namespace riposte
