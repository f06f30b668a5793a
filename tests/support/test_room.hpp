// A real room and real client sessions, joined by strings instead of sockets, on a made-up clock.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "control/game_controller.hpp"
#include "crypto/seal.hpp"
#include "riposte/client/session.hpp"
#include "support/arena.hpp"

namespace riposte::test {

/// Sealed datagrams, both ways.
struct DatagramChannel {
  explicit DatagramChannel(v1::Lane secrets) : keys(std::move(secrets)) {}

  v1::Lane keys;
  Opener opener{keys.client_key()};
  Sealer sealer{keys.id(), keys.server_key()};
  Inbox up;
  std::vector<std::string> down;
  bool blocks_up = false;
  bool blocks_down = false;
  bool moves = false;  ///< The next datagram comes from another address.
  std::size_t longest = 0;
};

struct Pipe final : Transport {
  std::unique_ptr<DatagramTransport> open_lane() override;
  void send(std::string_view bytes) override {
    unread += bytes;
    if (transcript) *transcript += bytes;
    ++writes;
  }
  [[nodiscard]] std::size_t backlog() const override { return unread.size(); }
  void close() override { closed = true; }
  [[nodiscard]] std::string address() const override { return "pipe"; }

  std::string unread;
  std::optional<std::string> transcript;  ///< If it is set, it gets all that is sent.
  int writes = 0;
  bool closed = false;
  bool reading = true;
  ConnectionId seat{};
  std::shared_ptr<DatagramChannel> channel;  ///< Null unless it has a lane.
};

struct Player {
  explicit Player(client::Join join);

  template <class Kind>
  [[nodiscard]] std::vector<Kind> all() const {
    std::vector<Kind> found;
    for (const Event& event : events) {
      if (const auto* kind = std::get_if<Kind>(&event)) found.push_back(*kind);
    }
    return found;
  }
  /// "none" while it is in the room.
  [[nodiscard]] std::string ending() const {
    return session.ending().value_or(client::Ending{"none"}).reason;
  }
  void cast(std::string_view skill, const AimedAt& aim = {});

  std::vector<Event> events;
  /// Each with how many events had come before it.
  std::vector<std::pair<std::size_t, std::string>> messages;
  std::vector<bool> resumes;  ///< Whether events were lost.
  std::vector<Duration> notices;
  client::Session session;
  std::shared_ptr<Pipe> pipe;
};

class TestRoom {
 public:
  explicit TestRoom(std::shared_ptr<const Game> game, const Limits& limits = {},
                    Recording recording = {});
  /// For a room that is recovered, or stepped.
  TestRoom(World world, const Limits& limits, Recording recording, bool stepped = false);

  /// Takes a tick.
  Player& join(client::Join join);
  std::shared_ptr<Pipe> connect(client::Endpoint& session);
  /// Only the player learns that its connection has gone, unless the room is to notice too.
  void cut(Player& player, bool noticed = true);
  /// Takes a tick.
  void reconnect(Player& player);
  /// As a backend would over HTTP, with a path within the room. It takes a tick if it must.
  v1::Response ask(std::string_view path, std::string_view json = "");
  /// As if from that player.
  void send(const Player& player, std::string_view bytes) {
    room_.receive(player.pipe->seat, bytes, now_);
  }

  void step(std::int64_t ticks = 1);
  /// One tick, with a call at the start of each of its parts.
  void step_in_parts(std::size_t parts, const std::function<void(std::size_t part)>& call);
  /// Time passes, and the room is not called.
  void stall(std::chrono::nanoseconds time) { now_ += time; }
  /// While it holds, what clients send waits as it would in a socket.
  void hold_input(bool hold);

  [[nodiscard]] Room& room() { return room_; }
  /// Those of its world, in order of id.
  [[nodiscard]] std::vector<EntityView> entities() const {
    std::vector<EntityView> views;
    room_.world().list(views);
    return views;
  }
  [[nodiscard]] GameController& controller() { return controller_; }
  void close() { controller_.end({.reason = "done"}, now_); }
  [[nodiscard]] Instant now() const { return now_; }

  std::vector<TokenKey> keys;
  bool lanes = false;  ///< For the connections to come.

 private:
  void take(const std::shared_ptr<Pipe>& pipe, std::string_view bytes);

  Instant now_;
  bool holding_ = false;
  std::vector<std::pair<std::shared_ptr<Pipe>, std::string>> held_;
  GameController controller_;
  Room& room_ = *controller_.room();
  std::deque<Player> players_;
  std::vector<std::pair<std::shared_ptr<Pipe>, client::Endpoint*>> connected_;
};

}  // namespace riposte::test
