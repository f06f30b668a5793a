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
    work();
    LanePort::flush();
  });
}

void RoomHost::start(MakeDesk make_desk) {
  post([this, make_desk = std::move(make_desk)] {
    desk_ = make_desk(now());
    if (Room* room = desk_->room()) room->share_work(fanout_);
    dossier_->update(desk_->vitals());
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
      dossier_->update(desk_->vitals());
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

void RoomHost::end(journal::Ending ending, std::string reason, ErrandPtr errand) {
  post([this, ending, reason = std::move(reason), errand = std::move(errand)] {
    timer_.cancel();
    hear_players();
    desk_->end(ending, reason, now());
    players_.clear();
    const bool closed = ending == journal::Ending::closed;
    dossier_->note_end(closed ? "closed" : "paused");
    log::info(closed ? "room_closed" : "room_suspended",
              {{"room", dossier_->origin.room},
               {"reason", reason},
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
  const Instant start = now();
  hear_players();
  desk_->beat(now());
  LanePort::flush();
  if (Room* room = desk_->room()) room->note_tick_time(now() - start);
  dossier_->update(desk_->vitals());
  if (const std::int64_t skipped = schedule_.advance(now());
      skipped > 0 && !dossier_->header.stepped) {
    ticks_skipped_ += skipped;
    log::warning("ticks_skipped", {{"room", dossier_->origin.room}, {"ticks", skipped}});
  }
  empty_beats_ = on_idle_ && desk_->room()->empty() ? empty_beats_ + 1 : 0;
  if (empty_beats_ >= seconds_empty * desk_->beats_a_second()) {
    empty_beats_ = 0;
    on_idle_(arrivals_);
  }
  await_beat();
}

}  // namespace riposte
