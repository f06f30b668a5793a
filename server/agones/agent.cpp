#include "agones/agent.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "document/json.hpp"
#include "log/log.hpp"

namespace riposte::agones {
namespace {

constexpr std::chrono::milliseconds time_between_reports{500};
/// The sidecar takes a second or so to show a removal, and refuses a second one.
constexpr std::chrono::seconds time_for_removal{5};

ErrandPtr unheeded_errand() {
  auto errand = std::make_shared<Errand>();
  errand->return_to([](const ErrandPtr& /*done*/) {});
  return errand;
}

}  // namespace

Agent::Agent(const ServerOptions& options, Directory& directory, std::function<void()> on_spent)
    : options_(options), directory_(directory), on_spent_(std::move(on_spent)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): a server that cannot stop its threads must abort.
Agent::~Agent() {
  watcher_.request_stop();
  reporter_ = {};
  tell("POST", "/shutdown");
}

void Agent::watch(const std::stop_token& stop) {
  // The sidecar can start after the server does.
  for (bool failing = false; !stop.stop_requested();) {
    const auto outcome = sidecar_.watch("/watch/gameserver", stop, [&](std::string_view line) {
      auto server = read_game_server(line);
      if (!server) return;
      failing = false;
      const std::scoped_lock lock(mutex_);
      news_ = std::move(server);
      changed_.notify_all();
    });
    if (!stop.stop_requested() && !std::exchange(failing, true))
      log::warning("agones_failed", {{"path", "/watch/gameserver"},
                                     {"error", outcome ? "it ended" : outcome.error()}});
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, time_between_reports, [] { return false; });
  }
}

void Agent::report(const std::stop_token& stop) {
  std::optional<GameServer> server;
  bool ready = false;
  for (Instant last_in_use; !stop.stop_requested();) {
    {
      std::unique_lock lock(mutex_);
      if (changed_.wait_for(lock, stop, time_between_reports, [&] { return news_.has_value(); }))
        server = std::exchange(news_, std::nullopt);
    }
    if (!server || stop.stop_requested()) continue;
    const Instant now = std::chrono::steady_clock::now();
    keep_bookings(*server, now);
    const Checkup checkup = directory_.checkup();
    if (checkup.hung_rooms == 0) tell("POST", "/health");
    // To call an allocated server ready would hand it back to the fleet.
    const bool allocated = server->state == "Allocated";
    if (!ready && !checkup.draining) ready = allocated || tell("POST", "/ready");
    publish(*server, "rooms", checkup.rooms);
    publish(*server, "players", checkup.players);
    const bool accepting = !checkup.draining && !checkup.overloaded && checkup.hung_rooms == 0;
    publish(*server, "accepting", accepting ? 1 : 0);

    // A room that has closed since the bookings were kept is still to be taken off the list.
    const bool booked =
        std::ranges::any_of(bookings_, [](const auto& one) { return one.second.room != nullptr; });
    if (!allocated || booked || checkup.rooms > 0 || last_in_use == Instant()) last_in_use = now;
    if (now - last_in_use > options_.agones.linger && on_spent_) std::exchange(on_spent_, {})();
  }
}

void Agent::keep_bookings(const GameServer& server, Instant now) {
  // One that has ended is kept until the list shows that, or it would be opened again.
  std::erase_if(bookings_, [&](const auto& booking) {
    return !booking.second.room && !server.rooms.contains(booking.first);
  });
  for (const std::string& room : server.rooms) {
    if (!bookings_.contains(room)) bookings_[room] = {open(room), now};
  }
  for (auto& [room, booking] : bookings_) {
    if (booking.room) close_if_unused(booking, now);
    if (booking.room || !server.rooms.contains(room) || now < booking.removed_by) continue;
    if (!tell("POST", "/v1beta1/lists/rooms:removeValue",
              fmt::format(R"({{"value":{}}})", json_string(room))))
      continue;
    booking.removed_by = now + time_for_removal;
  }
}

std::shared_ptr<Dossier> Agent::open(const std::string& room) {
  const ErrandPtr errand = unheeded_errand();
  errand->request.mutable_create_room()->set_id(room);
  const auto problem =
      room.empty() ? Problem{"invalid", "id", "must not be empty"} : directory_.create(errand);
  // A quick player or the backend can have opened it first.
  if (!problem || problem->code == "conflict") return directory_.find(room);
  log::error("allocation_refused", {{"room", room}, {"error", problem->text}});
  return nullptr;
}

void Agent::close_if_unused(Booking& booking, Instant now) {
  const Vitals vitals = booking.room->vitals();
  if (vitals.players > 0) booking.last_in_use = now;
  if (!vitals.open()) {
    booking.room = nullptr;
  } else if (now - booking.last_in_use > options_.agones.linger) {
    const ErrandPtr errand = unheeded_errand();
    errand->request.mutable_close_room()->set_reason("empty");
    directory_.forward(*booking.room, errand);
  }
}

void Agent::publish(const GameServer& server, const std::string& counter, std::uint64_t count) {
  const auto capacity = server.capacities.find(counter);
  if (capacity == server.capacities.end()) return;
  count = std::min(count, capacity->second);  // Agones refuses more.
  if (const auto last = published_.find(counter); last != published_.end() && last->second == count)
    return;
  if (tell("PATCH", "/v1beta1/counters/" + counter, fmt::format(R"({{"count":"{}"}})", count)))
    published_[counter] = count;
}

bool Agent::tell(std::string_view method, const std::string& path, std::string_view json) {
  const auto outcome = sidecar_.call(method, path, json);
  if (outcome) {
    failing_.erase(path);
  } else if (failing_.insert(path).second) {
    log::warning("agones_failed", {{"path", path}, {"error", outcome.error()}});
  }
  return outcome.has_value();
}

}  // namespace riposte::agones
