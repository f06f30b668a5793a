#include "hosting/player_sockets.hpp"

#include "net/lane_port.hpp"

namespace riposte {

void PlayerSockets::add(ConnectionId id, std::shared_ptr<Connection> connection) {
  LanePort* const port = connection->lane_port();
  if (port != nullptr) lane_port_ = port;
  const bool watched =
      port != nullptr && connection->watch(poller_, static_cast<std::uint64_t>(id));
  players_.push_back({id, std::move(connection), watched});
}

std::span<PlayerSockets::Player* const> PlayerSockets::due() {
  static thread_local std::vector<Player*> due;
  due.clear();
  const std::span<const std::uint64_t> readable = poller_.readable();
  run_pipeline<6>(
      std::span(players_),
      [](const Player& player) {
        if (player.watched) player.connection->prefetch_head();
      },
      [&](Player& player) {
        if (!player.watched || player.connection->needs_poll() ||
            std::ranges::binary_search(readable, static_cast<std::uint64_t>(player.id)))
          due.push_back(&player);
      });
  return due;
}

void PlayerSockets::hear(Room& room) {
  if (players_.empty()) return;
  room.prefetch_more();
  if (lane_port_ != nullptr) lane_port_->catch_up();
  room.pass_time(std::chrono::steady_clock::now());
  ConnectionId sender{};
  const std::function reader = [&](std::string_view bytes, Instant arrived) {
    if (bytes.empty()) {
      room.disconnect(sender);
    } else {
      room.receive(sender, bytes, arrived);
    }
  };
  const std::function prefetch_room = [&] { room.prefetch_more(); };
  for (std::span rest = due(); !rest.empty();) {
    const std::span run = rest.first(std::min(rest.size(), Connection::most_read_ahead));
    std::array<Connection*, Connection::most_read_ahead> connections{};
    std::ranges::transform(run, connections.begin(),
                           [](const Player* player) { return player->connection.get(); });
    Connection::read_ahead(std::span(connections).first(run.size()), prefetch_room);
    for (Player* player : run) {
      sender = player->id;
      if (!player->connection->poll(reader)) player->connection.reset();
    }
    rest = rest.subspan(run.size());
  }
  std::erase_if(players_, [](const Player& player) { return !player.connection; });
}

}  // namespace riposte
