#include "net/directory.hpp"

#include <fmt/format.h>

#include <future>
#include <random>

#include "common/text.hpp"

namespace riposte {
namespace {

constexpr std::size_t max_closing_reason_bytes = 256;
constexpr std::chrono::seconds patience_at_start{5};
/// A crowd at the door must not have every room looked at for each of them.
constexpr std::chrono::milliseconds load_holds_for{100};
/// A backend that has closed a room comes back for its last results.
constexpr std::chrono::seconds time_for_last_results{5};

}  // namespace

Directory::Directory(asio::io_context& pool, const ServerOptions& options, ServedGame game,
                     journal::Journal* journal)
    : pool_(pool), options_(options), journal_(journal), game_(std::move(game)) {}

void Directory::recover() {
  if (journal_ == nullptr) return;
  std::vector<Charter> charters;
  for (const journal::fs::path& folder : journal::rooms_in(options_.journal.folder)) {
    if (auto charter = founder_.recover(folder)) charters.push_back(std::move(*charter));
  }

  // An epoch must be on the disk before anyone hears of it, or a second crash would repeat it.
  std::vector<std::future<void>> epochs;
  for (Charter& charter : charters) {
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<Dossier> dossier = charter.dossier;
    if (!charter.make_desk) {
      file(dossier);
      note_closed(dossier);
      continue;
    }
    const auto safe = std::make_shared<std::promise<void>>();
    epochs.push_back(safe->get_future());
    dossier->feed->watch(dossier->feed->added() + 1, [safe] { safe->set_value(); });
    // The older one's end had not reached the disk.
    if (const auto older = open_.find(dossier->origin.room); older != open_.end())
      close(older, "replaced", nullptr);
    open(std::move(charter)).vouched = true;
  }
  const Instant deadline = std::chrono::steady_clock::now() + patience_at_start;
  for (const std::future<void>& epoch : epochs) epoch.wait_until(deadline);
}

void Directory::set_game(ServedGame game) {
  const std::scoped_lock lock(mutex_);
  std::swap(game_, game);
}

std::shared_ptr<const Game> Directory::game() const {
  const std::scoped_lock lock(mutex_);
  return game_.game;
}

void Directory::drain(Instant stop) {
  const std::scoped_lock lock(mutex_);
  draining_ = true;
  for (const auto& [name, room] : open_) room.host->give_notice(stop);
}

void Directory::stop() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  for (const auto& [name, room] : std::exchange(open_, {})) {
    const bool lives_on = journal_ != nullptr && (room.dossier->header.by_backend || room.vouched);
    room.host->end({.ending = lives_on ? journal::Ending::suspended : journal::Ending::closed,
                    .reason = "shutdown",
                    .server_stops = true});
  }
}

Checkup Directory::checkup() const {
  const std::scoped_lock lock(mutex_);
  const Instant now = std::chrono::steady_clock::now();
  Checkup checkup = assess_rooms(now);
  if (journal_ != nullptr)
    checkup.journal_lag = now - std::min(journal_->unwritten_since().value_or(now), now);
  return checkup;
}

Checkup Directory::assess_rooms(Instant now) const {
  std::vector<std::shared_ptr<Dossier>> rooms;
  rooms.reserve(open_.size());
  for (const auto& [name, room] : open_) rooms.push_back(room.dossier);
  Checkup checkup = assess(rooms, options_, now);
  checkup.clients = clients();
  checkup.draining = draining_ || stopping_;
  for (const auto& room : closing_)
    checkup.hung_rooms += is_hung(room->vitals(), options_, now) ? 1U : 0U;
  checkup.deserted &= now >= awaited_until_;
  return checkup;
}

std::optional<Dismissal> Directory::objection_to_newcomer(const std::string& room) {
  if (draining_) return shutting_down();
  if (const Instant now = std::chrono::steady_clock::now(); now - load_judged_ > load_holds_for) {
    overloaded_ = assess_rooms(now).overloaded;
    load_judged_ = now;
  }
  if (overloaded_) return full("the server is overloaded (--max-load)");
  if (const auto open = open_.find(room);
      open != open_.end() && is_overloaded(*open->second.dossier, options_))
    return full("the room is overloaded (--max-load)");
  return std::nullopt;
}

std::optional<Dismissal> Directory::admit(const std::shared_ptr<Connection>& connection,
                                          Applicant applicant, wire::Deframer unread) {
  const std::scoped_lock lock(mutex_);
  if (applicant.ticket.empty() && clients() >= options_.limits.max_clients)
    return full(fmt::format("the server has {} clients (--max-clients)", clients()));
  // A hung room could not answer, and its queue would hold the connection.
  if (const auto room = open_.find(applicant.room);
      room != open_.end() && applicant.ticket.empty() &&
      is_hung(room->second.dossier->vitals(), options_, std::chrono::steady_clock::now()))
    return full("the room has stopped ticking (--hang-timeout)");
  applicant.unwelcome = objection_to_newcomer(applicant.room);
  const auto room = room_for(applicant);
  if (!room) return room.error();
  ++(*room)->arrivals;
  (*room)->vouched |= applicant.vouched;
  connection->hold(token_);
  (*room)->host->admit(connection, std::move(applicant), std::move(unread));
  return std::nullopt;
}

tl::expected<Directory::OpenRoom*, Dismissal> Directory::room_for(const Applicant& applicant) {
  if (stopping_) return tl::unexpected(shutting_down());
  if (const auto known = open_.find(applicant.room); known != open_.end()) {
    if (!known->second.dossier->header.referee) return &known->second;
    return tl::unexpected(Dismissal{v1::Farewell::REASON_BAD_HELLO,
                                    "that room is a referee's, and takes no players"});
  }
  if (!applicant.ticket.empty()) return tl::unexpected(no_session());
  if (applicant.unwelcome) return tl::unexpected(*applicant.unwelcome);
  // A match that is over must not start again because a token for it is still good.
  if (const auto last = catalogue_.latest(applicant.room); last && last->header.by_backend)
    return tl::unexpected(Dismissal{v1::Farewell::REASON_ROOM_CLOSED, "the room has closed"});
  if (const auto wishes = wishes_of(applicant, *game_.game); !wishes)
    return tl::unexpected(wishes.error());
  if (open_.size() >= options_.limits.max_rooms)
    return tl::unexpected(full(fmt::format("the server has {} rooms (--max-rooms)", open_.size())));
  v1::CreateRoom request;
  request.set_id(applicant.room);
  return &open(founder_.found(request, false, game_).value());
}

Directory::OpenRoom& Directory::open(Charter charter) {
  const std::shared_ptr<Dossier>& dossier = charter.dossier;
  RoomHost::OnIdle close_if_unvisited = [this, dossier](std::uint64_t arrivals) {
    const std::scoped_lock lock(mutex_);
    const auto room = open_.find(dossier->origin.room);
    if (room != open_.end() && room->second.dossier == dossier && room->second.arrivals == arrivals)
      close(room, "empty", nullptr);
  };
  if (dossier->header.by_backend) close_if_unvisited = nullptr;
  file(dossier);
  OpenRoom& room = open_[dossier->origin.room] = {
      dossier,
      std::make_shared<RoomHost>(pool_, options_.threads, dossier, std::move(close_if_unvisited))};
  room.host->start(std::move(charter.make_desk));
  return room;
}

void Directory::close(OpenRooms::iterator room, const std::string& reason,
                      const ErrandPtr& errand) {
  room->second.host->end({.reason = reason}, errand);
  std::erase_if(closing_, [](const auto& dossier) { return !dossier->vitals().open(); });
  closing_.push_back(room->second.dossier);
  if (room->second.dossier->header.by_backend)
    awaited_until_ = std::chrono::steady_clock::now() + time_for_last_results;
  note_closed(room->second.dossier);
  open_.erase(room);
}

void Directory::file(const std::shared_ptr<Dossier>& dossier) {
  catalogue_.file(dossier, !open_.contains(dossier->origin.room));
}

void Directory::note_closed(const std::shared_ptr<Dossier>& dossier) {
  catalogue_.note_closed(dossier, journal_ != nullptr);
  if (journal_ == nullptr) return;
  for (const std::string& instance : journal_->take_deleted()) catalogue_.note_deleted(instance);
}

std::shared_ptr<Dossier> Directory::find(const std::string& room) const {
  const std::scoped_lock lock(mutex_);
  return catalogue_.find(room);
}

std::vector<std::shared_ptr<Dossier>> Directory::list(bool closed_too) const {
  std::vector<std::shared_ptr<Dossier>> rooms;
  {
    const std::scoped_lock lock(mutex_);
    if (closed_too) rooms = catalogue_.closed();
    for (const auto& [name, room] : open_) rooms.push_back(room.dossier);
  }
  std::ranges::sort(rooms, {},
                    [](const auto& room) -> const std::string& { return room->origin.instance; });
  return rooms;
}

std::optional<Problem> Directory::create(const ErrandPtr& errand) {
  v1::CreateRoom& request = *errand->request.mutable_create_room();
  if (request.id().empty()) request.set_id(fmt::format("room-{:08x}", std::random_device()()));
  if (request.id().size() > max_name_bytes)
    return Problem{"invalid", "id", "must be at most 64 bytes long"};
  const std::scoped_lock lock(mutex_);
  if (stopping_ || draining_) return server_is_stopping();
  if (open_.contains(request.id()))
    return Problem{"conflict", "id",
                   fmt::format("a room {} is open already", in_quotes(request.id()))};
  if (open_.size() >= options_.limits.max_rooms)
    return Problem{"limit", "", fmt::format("the server has {} rooms (--max-rooms)", open_.size())};
  auto charter = founder_.found(request, true, game_);
  if (!charter) return charter.error();
  errand->request.set_room(charter->dossier->origin.instance);
  open(std::move(*charter)).host->take(errand);
  return std::nullopt;
}

std::optional<Problem> Directory::forward(const Dossier& room, const ErrandPtr& errand) {
  const std::string reason = errand->request.close_room().reason();
  if (reason.size() > max_closing_reason_bytes)
    return Problem{"invalid", "reason", "must be at most 256 bytes long"};
  const std::scoped_lock lock(mutex_);
  if (stopping_) return server_is_stopping();
  const auto found = open_.find(room.origin.room);
  if (found == open_.end() || found->second.dossier.get() != &room) return room_is_closed();
  if (errand->request.has_close_room()) {
    close(found, reason.empty() ? "closed" : reason, errand);
  } else {
    found->second.host->take(errand);
  }
  return std::nullopt;
}

std::optional<Problem> Directory::spectate(const Dossier& room, std::shared_ptr<Link> link) {
  if (room.header.referee)
    return Problem{"invalid", "room", "is a referee's, and has no world to show"};
  const std::scoped_lock lock(mutex_);
  const auto found = open_.find(room.origin.room);
  if (found == open_.end() || found->second.dossier.get() != &room) return room_is_closed();
  found->second.host->spectate(std::move(link));
  return std::nullopt;
}

std::optional<Problem> Directory::acknowledge(const Dossier& room, std::uint64_t sequence) {
  if (const std::uint64_t last = room.feed->extent().readable; sequence > last)
    return Problem{"invalid", "sequence", fmt::format("is past the room's last result, {}", last)};
  const std::scoped_lock lock(mutex_);
  if (stopping_) return server_is_stopping();
  if (journal_ != nullptr) journal_->acknowledge(room.origin.instance, sequence);
  return std::nullopt;
}

}  // namespace riposte
