#include "net/room_host.hpp"

#include <boost/asio/post.hpp>

#include "log/log.hpp"

namespace riposte {
namespace {

constexpr std::chrono::seconds empty_room_time{2};

Instant now() { return std::chrono::steady_clock::now(); }

}  // namespace

RoomHost::RoomHost(asio::io_context& context, std::string name, World world, const Limits& limits,
                   Recording recording, OnIdle on_idle)
    : strand_(context.get_executor()),
      timer_(strand_),
      room_(std::move(name), std::move(world), limits, now(), std::move(recording)),
      schedule_(now(), room_.world().game().tick_rate),
      on_idle_(std::move(on_idle)) {}

void RoomHost::start() {
  log::info("room_opened", {{"room", room_.name()}});
  asio::post(strand_, [self = shared_from_this()] { self->await_tick(); });
}

void RoomHost::admit(std::shared_ptr<Connection> connection, Applicant applicant,
                     wire::Deframer unread) {
  asio::post(strand_, [self = shared_from_this(), connection = std::move(connection),
                       applicant = std::move(applicant), unread = std::move(unread)]() mutable {
    self->seat(connection, applicant, std::move(unread));
  });
}

void RoomHost::seat(const std::shared_ptr<Connection>& connection, const Applicant& applicant,
                    wire::Deframer unread) {
  ++arrivals_;
  // The connection moves to this strand first, since the room may close it at once.
  const auto seat = std::make_shared<Seat>();
  connection->read_on(strand_, [self = shared_from_this(), seat](std::string_view bytes) {
    if (bytes.empty()) {
      self->room_.leave(*seat);
    } else {
      self->room_.receive(*seat, bytes, now());
    }
    return true;
  });
  *seat = room_.join(connection, applicant, std::move(unread));
}

void RoomHost::close(std::string reason) {
  asio::post(strand_, [self = shared_from_this(), reason = std::move(reason)] {
    self->closed_ = true;
    self->timer_.cancel();
    self->room_.close(reason, now());
    log::info("room_closed", {{"room", self->room_.name()},
                              {"ticks", self->room_.world().tick().count},
                              {"ticks_skipped", self->ticks_skipped_}});
  });
}

void RoomHost::await_tick() {
  timer_.expires_at(schedule_.deadline());
  timer_.async_wait([self = shared_from_this()](const ErrorCode& /*cancelled*/) {
    if (!self->closed_) self->tick();
  });
}

void RoomHost::tick() {
  room_.tick(now());
  if (const std::int64_t skipped = schedule_.advance(now()); skipped > 0) {
    ticks_skipped_ += skipped;
    log::warning("ticks_skipped", {{"room", room_.name()}, {"ticks", skipped}});
  }
  empty_for_ = room_.size() == 0 ? empty_for_ + Tick{1} : Tick{};
  if (empty_for_ >= room_.world().game().ticks(empty_room_time)) {
    empty_for_ = {};
    on_idle_(arrivals_);
  }
  await_tick();
}

}  // namespace riposte
