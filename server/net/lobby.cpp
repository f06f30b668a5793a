#include "net/lobby.hpp"

#include <random>

#include <fmt/format.h>
#include <boost/asio/post.hpp>

#include "common/text.hpp"

namespace riposte {
namespace {

/// The wait for a hello is cut into parts, so that a stall of the server's uses up only one.
constexpr int waits_for_hello = 4;

Dismissal full(std::string detail) { return {v1::Farewell::REASON_FULL, std::move(detail)}; }

/// Answers at once and keeps nothing, for a client that the server cannot afford to wait for.
class Doorstep final : public Link {
 public:
  explicit Doorstep(tcp::socket socket) : socket_(std::move(socket)) {
    socket_.non_blocking(true, ignored_);
  }

  void send(std::string_view bytes) override { socket_.write_some(asio::buffer(bytes), ignored_); }
  [[nodiscard]] std::size_t backlog() const override { return 0; }
  void close() override {
    std::array<char, wire::max_client_message> hello{};
    socket_.read_some(asio::buffer(hello), ignored_);  // Unread input would cause a reset.
    socket_.close(ignored_);
  }
  [[nodiscard]] std::string address() const override { return address_of(socket_); }

 private:
  tcp::socket socket_;
  ErrorCode ignored_;
};

}  // namespace

Lobby::Lobby(Strand strand, ServedGame game, ServerOptions options, journal::Journal* journal)
    : strand_(std::move(strand)),
      game_(std::move(game)),
      journal_(journal),
      options_(std::move(options)) {}

void Lobby::take(tcp::socket socket, bool affordable) {
  const auto clients = static_cast<std::size_t>(token_.use_count() - 1);
  if (!affordable || clients >= options_.limits.max_clients) {
    Doorstep link(std::move(socket));
    dismiss(link,
            full(affordable ? fmt::format("the server has {} clients (--max-clients)", clients)
                            : "the server is out of file descriptors (ulimit -n)"));
    return;
  }
  const auto connection = std::make_shared<Connection>(std::move(socket), strand_, token_);
  const auto visitor = std::make_shared<Visitor>(Visitor{connection, asio::steady_timer(strand_)});
  visitors_.insert(visitor);
  connection->read_on(strand_,
                      [this, visitor](std::string_view bytes) { return hear(visitor, bytes); });
  await_hello(visitor, waits_for_hello);
}

void Lobby::await_hello(const std::shared_ptr<Visitor>& visitor, int waits) {
  const Duration timeout = options_.limits.idle_timeout;
  visitor->deadline.expires_after(timeout / waits_for_hello);
  visitor->deadline.async_wait([this, visitor, waits, timeout](const ErrorCode& /*cancelled*/) {
    if (!visitors_.contains(visitor)) return;
    if (waits > 1) {
      await_hello(visitor, waits - 1);
      return;
    }
    dismiss(*visitor->connection,
            {v1::Farewell::REASON_SILENT,
             fmt::format("it sent no Hello within {} (--idle-timeout)", format_duration(timeout))});
    forget(visitor);
  });
}

bool Lobby::hear(const std::shared_ptr<Visitor>& visitor, std::string_view bytes) {
  visitor->deframer.feed(bytes);
  std::optional<Dismissal> dismissal;
  if (const auto hello = visitor->deframer.next()) {
    dismissal = place(*visitor, *hello);
  } else if (visitor->deframer.oversized()) {
    dismissal = oversized();
  } else if (!bytes.empty()) {
    return true;
  }
  if (dismissal) dismiss(*visitor->connection, *dismissal);
  forget(visitor);
  return false;
}

void Lobby::forget(const std::shared_ptr<Visitor>& visitor) {
  visitor->deadline.cancel();
  visitors_.erase(visitor);
}

std::optional<Dismissal> Lobby::place(Visitor& visitor, std::string_view hello) {
  const auto applicant = read_hello(hello, *game_.game);
  if (!applicant) return applicant.error();
  const auto known = rooms_.find(applicant->room);
  if (known == rooms_.end() && rooms_.size() >= options_.limits.max_rooms) {
    return full(fmt::format("the server has {} rooms (--max-rooms)", rooms_.size()));
  }
  OpenRoom& room = known == rooms_.end() ? open(applicant->room) : known->second;
  ++room.arrivals;
  room.host->admit(visitor.connection, *applicant, std::move(visitor.deframer));
  return std::nullopt;
}

Lobby::OpenRoom& Lobby::open(const std::string& name) {
  const auto close_if_unvisited = [this, name](std::uint64_t arrivals) {
    asio::post(strand_, [this, name, arrivals] {
      const auto room = rooms_.find(name);
      if (room == rooms_.end() || room->second.arrivals != arrivals) return;
      room->second.host->close("empty");
      rooms_.erase(room);
    });
  };
  World world =
      World::create(game_.game, {options_.seed ? *options_.seed : std::random_device()()}).value();
  Recording recording{
      .time = std::chrono::floor<Duration>(std::chrono::system_clock::now().time_since_epoch())};
  if (journal_ != nullptr) {
    recording.recorder =
        journal_->record(journal::new_instance(name, recording.time),
                         {rules_version, RIPOSTE_VERSION, name, recording.time, game_.files});
    recording.checkpoint_interval = journal_->options().checkpoint_interval;
  }
  OpenRoom& room = rooms_[name];
  room.host =
      std::make_shared<RoomHost>(strand_.get_inner_executor().context(), name, std::move(world),
                                 options_.limits, recording, close_if_unvisited);
  room.host->start();
  return room;
}

void Lobby::close() {
  for (const auto& visitor : std::exchange(visitors_, {})) {
    visitor->deadline.cancel();
    dismiss(*visitor->connection, shutting_down());
  }
  for (const auto& [name, room] : std::exchange(rooms_, {})) room.host->close("shutdown");
}

}  // namespace riposte
