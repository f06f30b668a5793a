#include "session/spectators.hpp"

#include <fmt/format.h>

#include "session/disconnection.hpp"
#include "wire/framing.hpp"

namespace riposte {

void Spectator::append_update(const TickSnapshot& tick_snapshot,
                              const SharedWelcome& shared_welcome, bool paused, std::string& out) {
  if (replicator_.sent().latest().serial == 0) shared_welcome.append({}, out);
  const std::size_t bytes = budget_.earn();
  replicator_.follow(tick_snapshot);
  replicator_.look(tick_snapshot);
  wire::Writer update;
  wire::Writer kept;
  replicator_.append_events(tick_snapshot, bytes / 3, update, kept);
  update.put(v1::Update::kPausedFieldNumber, paused ? 1 : 0);
  replicator_.append_changes(tick_snapshot, 0, bytes, update);
  replicator_.sent().acknowledge(replicator_.sent().latest().serial);
  budget_.spend(update.size());
  wire::append_frame(out, v1::ServerMessage::kUpdateFieldNumber, update.bytes());
}

void Spectators::admit(std::shared_ptr<Transport> transport, int tick_rate) {
  if (watching_.size() < max_spectators) {
    watching_.emplace_back(std::move(transport), tick_rate);
  } else {
    disconnect_client(*transport,
                      full(fmt::format("the room has the limit of {} spectators", max_spectators)));
  }
}

void Spectators::show(const TickSnapshot& tick_snapshot, const SharedWelcome& shared_welcome,
                      bool paused) {
  std::erase_if(watching_, [&](const auto& watcher) {
    if (watcher.first->backlog() <= max_spectator_backlog + shared_welcome.size()) return false;
    watcher.first->close();
    return true;
  });
  for (auto& [transport, spectator] : watching_) {
    std::string bytes;
    spectator.append_update(tick_snapshot, shared_welcome, paused, bytes);
    transport->send(bytes);
  }
}

void Spectators::close(const Disconnection& disconnection) {
  for (const auto& [transport, spectator] : std::exchange(watching_, {})) {
    transport->send(farewell_of(disconnection));
    transport->close();
  }
}

}  // namespace riposte
