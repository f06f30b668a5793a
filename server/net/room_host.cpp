#include "net/room_host.hpp"

#include <boost/asio/post.hpp>

#include "log/log.hpp"
#include "net/lane_port.hpp"

namespace riposte {
namespace {

constexpr int seconds_empty = 2;

Instant now() { return std::chrono::steady_clock::now(); }

}  // namespace

RoomHost::RoomHost(asio::io_context& context, std::shared_ptr<Dossier> dossier, OnIdle on_idle)
    : strand_(context.get_executor()),
      timer_(strand_),
      dossier_(std::move(dossier)),
      on_idle_(std::move(on_idle)) {}

void RoomHost::post(std::function<void()> work) {
  asio::post(strand_, [self = shared_from_this(), work = std::move(work)] {
    work();
    LanePort::flush();
  });
}

void RoomHost::start(MakeDesk make_desk) {
  post([this, make_desk = std::move(make_desk)] {
    desk_ = make_desk(now());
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
  const auto seat = std::make_shared<Seat>();
  connection->read_on(strand_, [self = shared_from_this(), seat](std::string_view bytes) {
    if (bytes.empty()) {
      self->desk_->room()->disconnect(*seat);
    } else {
      self->desk_->room()->receive(*seat, bytes, now());
    }
    return true;
  });
  *seat = desk_->room()->join(connection, applicant, std::move(unread), now());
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
    desk_->end(ending, reason, now());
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
  desk_->beat(now());
  LanePort::flush();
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
