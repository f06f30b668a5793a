#include "hosting/directory.hpp"

#include <fmt/format.h>

#include <future>
#include <random>

#include "control/request_reader.hpp"
#include "session/disconnection.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

constexpr std::size_t max_closing_reason_bytes = 256;
constexpr std::chrono::seconds patience_at_start{5};
/// A crowd at the door must not have every room looked at for each of them.
constexpr std::chrono::milliseconds load_holds_for{100};
/// A backend that has closed a room comes back for its last results.
constexpr std::chrono::seconds time_for_last_results{5};

Problem why_not_open(const RoomInfo& room) {
  const auto reason = room.failure();
  return reason ? room_has_failed(*reason) : room_is_closed();
}

}  // namespace

Directory::Directory(asio::io_context& pool, const ServerOptions& options, ServedGame game,
                     journal::Journal* journal)
    : pool_(pool), options_(options), journal_(journal), game_(std::move(game)) {}

void Directory::recover() {
  if (journal_ == nullptr) return;
  std::vector<PreparedRoom> prepared_rooms;
  for (const journal::fs::path& folder : journal::rooms_in(options_.journal.folder)) {
    if (auto prepared = factory_.recover(folder)) prepared_rooms.push_back(std::move(*prepared));
  }

  // An epoch must be on the disk before anyone hears of it, or a second crash would repeat it.
  std::vector<std::future<void>> epochs;
  for (PreparedRoom& prepared : prepared_rooms) {
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<RoomInfo> room_info = prepared.room_info;
    if (!prepared.make_controller) {
      file(room_info);
      note_closed(room_info);
      continue;
    }
    const auto safe = std::make_shared<std::promise<void>>();
    epochs.push_back(safe->get_future());
    room_info->feed->watch(room_info->feed->added(), [safe] { safe->set_value(); });
    // The older one's end had not reached the disk.
    if (const auto older = open_.find(room_info->origin.room); older != open_.end())
      close(older, "replaced", nullptr);
    open(std::move(prepared)).vouched = true;
  }
  const Instant deadline = std::chrono::steady_clock::now() + patience_at_start;
  for (const std::future<void>& epoch : epochs) epoch.wait_until(deadline);
}

void Directory::set_game(ServedGame game) {
  const std::scoped_lock lock(mutex_);
  if (game.files != game_.files) std::swap(game_, game);
}

std::shared_ptr<const Game> Directory::game() const {
  const std::scoped_lock lock(mutex_);
  return game_.game;
}

std::vector<std::string> Directory::game_paths() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> paths;
  paths.reserve(game_.files.size());
  for (const SourceFile& file : game_.files) paths.push_back(file.path);
  return paths;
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
    const bool lives_on =
        journal_ != nullptr && (room.room_info->header.by_backend || room.vouched);
    room.host->end({.ending = lives_on ? journal::Ending::suspended : journal::Ending::closed,
                    .reason = "shutdown",
                    .server_stops = true});
  }
}

ServerHealth Directory::health() const {
  const std::scoped_lock lock(mutex_);
  const Instant now = std::chrono::steady_clock::now();
  ServerHealth health = assess_rooms(now);
  if (journal_ != nullptr)
    health.journal_lag = now - std::min(journal_->unwritten_since().value_or(now), now);
  return health;
}

ServerHealth Directory::assess_rooms(Instant now) const {
  std::vector<std::shared_ptr<RoomInfo>> rooms;
  rooms.reserve(open_.size());
  for (const auto& [name, room] : open_) rooms.push_back(room.room_info);
  ServerHealth health = assess(rooms, options_, now);
  health.clients = clients();
  health.draining = draining_ || stopping_;
  for (const auto& room : closing_)
    health.hung_rooms += is_hung(room->stats(), options_, now) ? 1U : 0U;
  health.deserted &= now >= awaited_until_;
  return health;
}

std::optional<Disconnection> Directory::objection_to_newcomer(const std::string& room) {
  if (draining_) return shutting_down();
  if (const Instant now = std::chrono::steady_clock::now(); now - load_judged_ > load_holds_for) {
    overloaded_ = assess_rooms(now).overloaded;
    load_judged_ = now;
  }
  if (overloaded_) return full("the server is overloaded (--max-load)");
  if (const auto open = open_.find(room);
      open != open_.end() && is_overloaded(*open->second.room_info, options_))
    return full("the room is overloaded (--max-load)");
  return std::nullopt;
}

std::optional<Disconnection> Directory::admit(const std::shared_ptr<Connection>& connection,
                                              JoinRequest join_request, wire::Deframer unread) {
  const std::scoped_lock lock(mutex_);
  if (join_request.ticket.empty() && clients() >= options_.limits.max_clients)
    return full(fmt::format("the server has {} clients (--max-clients)", clients()));
  // A hung room could not answer, and its queue would hold the connection.
  if (const auto room = open_.find(join_request.room);
      room != open_.end() && join_request.ticket.empty() &&
      is_hung(room->second.room_info->stats(), options_, std::chrono::steady_clock::now()))
    return full("the room has stopped ticking (--hang-timeout)");
  join_request.unwelcome = objection_to_newcomer(join_request.room);
  const auto room = room_for(join_request);
  if (!room) return room.error();
  if (join_request.ticket.empty()) {
    join_request.wanted_in = (*room)->room_info->game();
    join_request.wanted = spawn_request_of(join_request, *join_request.wanted_in);
  }
  ++(*room)->arrivals;
  (*room)->vouched |= join_request.vouched;
  connection->hold(token_);
  (*room)->host->admit(connection, std::move(join_request), std::move(unread));
  return std::nullopt;
}

tl::expected<Directory::OpenRoom*, Disconnection> Directory::room_for(
    const JoinRequest& join_request) {
  if (stopping_) return tl::unexpected(shutting_down());
  if (const auto known = open_.find(join_request.room); known != open_.end()) {
    if (!known->second.room_info->header.referee) return &known->second;
    return tl::unexpected(Disconnection{v1::Farewell::REASON_BAD_HELLO,
                                        "that room is a referee's, and takes no players"});
  }
  const std::shared_ptr<RoomInfo> last = room_index_.latest(join_request.room);
  if (auto redirect = last ? last->moved_to() : std::nullopt)
    return tl::unexpected(moved(std::move(*redirect)));
  if (!join_request.ticket.empty()) return tl::unexpected(no_session());
  if (join_request.unwelcome) return tl::unexpected(*join_request.unwelcome);
  // A match that is over must not start again because a token for it is still good.
  if (last && last->header.by_backend) {
    if (auto reason = last->failure()) return tl::unexpected(room_failed(std::move(*reason)));
    return tl::unexpected(Disconnection{v1::Farewell::REASON_ROOM_CLOSED, "the room has closed"});
  }
  if (const auto spawn = spawn_request_of(join_request, *game_.game); !spawn)
    return tl::unexpected(spawn.error());
  if (open_.size() >= options_.limits.max_rooms)
    return tl::unexpected(full(fmt::format("the server has {} rooms (--max-rooms)", open_.size())));
  v1::CreateRoom request;
  request.set_id(join_request.room);
  return &open(factory_.create(request, false, game_).value());
}

Directory::OpenRoom& Directory::open(PreparedRoom prepared) {
  const std::shared_ptr<RoomInfo>& room_info = prepared.room_info;
  RoomHost::OnIdle close_if_unvisited = [this, room_info](std::uint64_t arrivals) {
    const std::scoped_lock lock(mutex_);
    const auto room = open_.find(room_info->origin.room);
    if (room != open_.end() && room->second.room_info == room_info &&
        room->second.arrivals == arrivals)
      close(room, "empty", nullptr);
  };
  if (room_info->header.by_backend) close_if_unvisited = nullptr;
  RoomHost::OnMatchEnd close_after_match = [this, room_info] {
    const std::scoped_lock lock(mutex_);
    const auto room = open_.find(room_info->origin.room);
    if (room != open_.end() && room->second.room_info == room_info)
      close(room, "match_ended", nullptr);
  };
  // Its backend, which alone makes its time pass, also says when it is over.
  if (room_info->header.stepped) close_after_match = nullptr;
  RoomHost::OnFailure set_aside = [this, room_info](const std::string& reason) {
    const std::scoped_lock lock(mutex_);
    if (journal_ != nullptr) journal_->set_aside(room_info->origin.instance, reason);
    const auto room = open_.find(room_info->origin.room);
    if (room != open_.end() && room->second.room_info == room_info) forget_open(room);
  };
  file(room_info);
  OpenRoom& room = open_[room_info->origin.room] = {
      room_info,
      std::make_shared<RoomHost>(pool_, options_.threads, room_info, std::move(close_if_unvisited),
                                 std::move(set_aside), std::move(prepared.memory),
                                 std::move(close_after_match))};
  room.host->start(std::move(prepared.make_controller));
  return room;
}

void Directory::close(OpenRooms::iterator room, const std::string& reason,
                      const ControlRequestPtr& pending,
                      const std::optional<journal::Redirect>& moved_to) {
  room->second.host->end({.reason = reason, .moved_to = moved_to}, pending);
  std::erase_if(closing_, [](const auto& room_info) { return !room_info->stats().open(); });
  closing_.push_back(room->second.room_info);
  forget_open(room);
}

std::optional<Problem> Directory::close_for_backend(OpenRooms::iterator room,
                                                    const ControlRequestPtr& pending) {
  const v1::CloseRoom& request = pending->request.close_room();
  RoomInfo& room_info = *room->second.room_info;
  std::optional<journal::Redirect> moved_to;
  if (request.has_moved_to()) {
    RequestReader reader;
    moved_to = reader.server("moved_to", request.moved_to());
    moved_to->room = room_info.origin.room;
    if (moved_to->address.empty() && moved_to->web_address.empty())
      reader.fail("moved_to", "needs an address");
    if (room_info.stats().state != "frozen")
      reader.fail("moved_to", "is for a room that an export has frozen", "conflict");
    if (reader.problem) return reader.problem;
    room_info.note_move(*moved_to);
    if (journal_ != nullptr) journal_->note_move(room_info.origin.instance, *moved_to);
  }
  const char* usual_reason = moved_to ? "moved" : "closed";
  close(room, request.reason().empty() ? usual_reason : request.reason(), pending, moved_to);
  return std::nullopt;
}

void Directory::forget_open(OpenRooms::iterator room) {
  if (room->second.room_info->header.by_backend)
    awaited_until_ = std::chrono::steady_clock::now() + time_for_last_results;
  note_closed(room->second.room_info);
  open_.erase(room);
}

void Directory::file(const std::shared_ptr<RoomInfo>& room_info) {
  room_index_.file(room_info, !open_.contains(room_info->origin.room));
}

void Directory::note_closed(const std::shared_ptr<RoomInfo>& room_info) {
  room_index_.note_closed(room_info, journal_ != nullptr);
  if (journal_ == nullptr) return;
  for (const std::string& instance : journal_->take_deleted()) room_index_.note_deleted(instance);
}

std::shared_ptr<RoomInfo> Directory::find(const std::string& room) const {
  const std::scoped_lock lock(mutex_);
  return room_index_.find(room);
}

std::vector<std::shared_ptr<RoomInfo>> Directory::list(bool closed_too) const {
  std::vector<std::shared_ptr<RoomInfo>> rooms;
  {
    const std::scoped_lock lock(mutex_);
    if (closed_too) rooms = room_index_.closed();
    for (const auto& [name, room] : open_) rooms.push_back(room.room_info);
  }
  std::ranges::sort(rooms, {},
                    [](const auto& room) -> const std::string& { return room->origin.instance; });
  return rooms;
}

std::optional<Problem> Directory::create(const ControlRequestPtr& pending,
                                         std::optional<journal::MovedRoom> moved) {
  v1::CreateRoom& request = *pending->request.mutable_create_room();
  if (moved) request.set_id(moved->header.room);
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
  auto prepared =
      moved ? factory_.take_over(std::move(*moved)) : factory_.create(request, true, game_);
  if (!prepared) return prepared.error();
  pending->request.set_room(prepared->room_info->origin.instance);
  OpenRoom& room = open(std::move(*prepared));
  room.vouched = true;
  room.host->take(pending);
  return std::nullopt;
}

std::optional<Problem> Directory::forward(const RoomInfo& room, const ControlRequestPtr& pending) {
  const std::string reason = pending->request.close_room().reason();
  if (reason.size() > max_closing_reason_bytes)
    return Problem{"invalid", "reason", "must be at most 256 bytes long"};
  const std::scoped_lock lock(mutex_);
  if (stopping_) return server_is_stopping();
  const auto found = open_.find(room.origin.room);
  if (found == open_.end() || found->second.room_info.get() != &room) return why_not_open(room);
  if (pending->request.has_close_room()) return close_for_backend(found, pending);
  if (pending->request.has_reload_room()) pending->game = game_;
  // Once it is frozen, only its backend may end it.
  found->second.vouched |= pending->request.has_export_room();
  found->second.host->take(pending);
  return std::nullopt;
}

std::optional<Problem> Directory::spectate(const RoomInfo& room,
                                           const std::shared_ptr<Transport>& transport) {
  if (room.header.referee)
    return Problem{"invalid", "room", "is a referee's, and has no world to show"};
  const std::scoped_lock lock(mutex_);
  const auto found = open_.find(room.origin.room);
  if (found == open_.end() || found->second.room_info.get() != &room) return why_not_open(room);
  found->second.host->spectate(transport);
  return std::nullopt;
}

std::optional<Problem> Directory::hold(const RoomInfo& room, bool held) {
  constexpr std::chrono::seconds patience_with_hold{10};
  const auto outcome = std::make_shared<std::promise<std::string>>();
  std::future<std::string> failure = outcome->get_future();
  {
    const std::scoped_lock lock(mutex_);
    if (stopping_) return server_is_stopping();
    if (journal_ == nullptr)
      return Problem{"invalid", "", "a hold needs a server with a --journal"};
    journal_->hold(room.origin.instance, held,
                   [outcome](std::string why) { outcome->set_value(std::move(why)); });
  }
  const bool answered = failure.wait_for(patience_with_hold) == std::future_status::ready;
  const std::string why = answered ? failure.get() : "the disk has not answered";
  if (!why.empty()) return Problem{"unavailable", "room", "its hold is not stored: " + why};
  room.held = held;
  return std::nullopt;
}

std::optional<Problem> Directory::acknowledge(const RoomInfo& room, std::uint64_t sequence) {
  if (const std::uint64_t last = room.feed->extent().readable; sequence > last)
    return Problem{"invalid", "sequence", fmt::format("is past the room's last result, {}", last)};
  const std::scoped_lock lock(mutex_);
  if (stopping_) return server_is_stopping();
  if (journal_ != nullptr) journal_->acknowledge(room.origin.instance, sequence);
  return std::nullopt;
}

}  // namespace riposte
