#include "agones/agent.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "config/json.hpp"
#include "ops/log.hpp"

namespace riposte::agones {
namespace {

constexpr std::chrono::milliseconds time_between_reports{500};
/// The sidecar takes a second or so to show a removal, and refuses a second one.
constexpr std::chrono::seconds time_for_removal{5};

ControlRequestPtr unheeded_request() {
  auto pending = std::make_shared<ControlRequest>();
  pending->return_to([](const ControlRequestPtr& /*done*/) {});
  return pending;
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
      latest_ = std::move(server);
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
      if (changed_.wait_for(lock, stop, time_between_reports, [&] { return latest_.has_value(); }))
        server = std::exchange(latest_, std::nullopt);
    }
    if (!server || stop.stop_requested()) continue;
    const Instant now = std::chrono::steady_clock::now();
    keep_allocations(*server, now);
    const ServerHealth health = directory_.health();
    // Agones would delete the pod, and with it the matches that still go on.
    if (health.hung_rooms == 0 || health.any_ticking) tell("POST", "/health");
    // To call an allocated server ready would hand it back to the fleet.
    const bool allocated = server->state == "Allocated";
    if (!ready && !health.draining) ready = allocated || tell("POST", "/ready");
    publish(*server, "rooms", health.rooms);
    publish(*server, "players", health.players);
    const bool accepting =
        !server->retired && !health.draining && !health.overloaded && health.hung_rooms == 0;
    publish(*server, "accepting", accepting ? 1 : 0);
    // An autoscaler counts what is free. The list's capacity could say so too, but lowering that
    // drops any match that has just been added.
    publish(*server, "slots", accepting ? server->rooms.size() : UINT64_MAX);

    // A room that has closed since the bookings were kept is still to be taken off the list.
    const bool booked = std::ranges::any_of(
        allocations_, [](const auto& one) { return one.second.room != nullptr; });
    if (!allocated || booked || health.rooms > 0 || last_in_use == Instant()) last_in_use = now;
    if (now - last_in_use > options_.agones.linger && on_spent_) std::exchange(on_spent_, {})();
  }
}

void Agent::keep_allocations(const GameServer& server, Instant now) {
  // One that has ended is kept until the list shows that, or it would be opened again.
  std::erase_if(allocations_, [&](const auto& allocation) {
    return !allocation.second.room && !server.rooms.contains(allocation.first);
  });
  for (const std::string& room : server.rooms) {
    if (!allocations_.contains(room)) allocations_[room] = {open(room), now};
  }
  for (auto& [room, allocation] : allocations_) {
    if (allocation.room) close_if_unused(allocation, now);
    if (allocation.room || !server.rooms.contains(room) || now < allocation.removed_by) continue;
    if (!tell("POST", "/v1beta1/lists/rooms:removeValue",
              fmt::format(R"({{"value":{}}})", json_string(room))))
      continue;
    allocation.removed_by = now + time_for_removal;
  }
}

std::shared_ptr<RoomInfo> Agent::open(const std::string& room) {
  const ControlRequestPtr pending = unheeded_request();
  pending->request.mutable_create_room()->set_id(room);
  const auto problem =
      room.empty() ? Problem{"invalid", "id", "must not be empty"} : directory_.create(pending);
  // A quick player or the backend can have opened it first.
  if (!problem || problem->code == "conflict") return directory_.find(room);
  log::error("allocation_refused", {{"room", room}, {"error", problem->text}});
  return nullptr;
}

void Agent::close_if_unused(Allocation& allocation, Instant now) {
  const RoomStats stats = allocation.room->stats();
  if (stats.players > 0) allocation.last_in_use = now;
  if (!stats.open()) {
    allocation.room = nullptr;
  } else if (now - allocation.last_in_use > options_.agones.linger) {
    const ControlRequestPtr pending = unheeded_request();
    pending->request.mutable_close_room()->set_reason("empty");
    directory_.forward(*allocation.room, pending);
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
