#include "support/test_room.hpp"
#include "control/routes.hpp"
#include "session/disconnection.hpp"

namespace riposte::test {

namespace {

class ChannelTransport final : public DatagramTransport {
 public:
  explicit ChannelTransport(std::shared_ptr<DatagramChannel> channel)
      : channel_(std::move(channel)) {}

  [[nodiscard]] const v1::Lane& keys() const override { return channel_->keys; }
  void collect(Inbox& inbox) override { inbox = std::exchange(channel_->up, {}); }
  void send(std::string_view content) override {
    std::string datagram;
    channel_->sealer.seal(content, datagram);
    channel_->longest = std::max(channel_->longest, datagram.size());
    if (!channel_->blocks_down) channel_->down.push_back(datagram);
  }

 private:
  std::shared_ptr<DatagramChannel> channel_;
};

}  // namespace

std::unique_ptr<DatagramTransport> Pipe::open_lane() {
  channel = std::make_shared<DatagramChannel>(new_lane_keys());
  return std::make_unique<ChannelTransport>(channel);
}

Player::Player(client::Join join)
    : session(std::move(join),
              {.on_event = [this](const Event& event, Tick) { events.push_back(event); },
               .on_message =
                   [this](std::string_view data) { messages.emplace_back(events.size(), data); },
               .on_resume = [this](bool lost) { resumes.push_back(lost); },
               .on_notice = [this](Duration stops_in) { notices.push_back(stops_in); }}) {}

void Player::cast(std::string_view skill, const AimedAt& aim) {
  session.send({.cast = {{session.game().find_skill(skill).value(), aim}}});
}

TestRoom::TestRoom(std::shared_ptr<const Game> game, const Limits& limits, Recording recording)
    : TestRoom(World::create(std::move(game)).value(), limits, std::move(recording)) {}

TestRoom::TestRoom(World world, const Limits& limits, Recording recording, bool stepped)
    : controller_("table", std::move(world), limits, stepped, std::move(recording), now_) {}

Player& TestRoom::join(client::Join join) {
  Player& player = players_.emplace_back(std::move(join));
  player.pipe = connect(player.session);
  step();
  return player;
}

std::shared_ptr<Pipe> TestRoom::connect(client::Endpoint& session) {
  auto pipe = std::make_shared<Pipe>();
  connected_.emplace_back(pipe, &session);
  client::Carrier carrier{[this, pipe](std::string_view bytes) { take(pipe, bytes); }};
  if (lanes) {
    carrier.datagram = [this, pipe](std::string_view datagram) {
      DatagramChannel& channel = *pipe->channel;
      channel.longest = std::max(channel.longest, datagram.size());
      std::string content;
      if (!channel.blocks_up && channel.opener.open(datagram, content) != Opener::Outcome::refused)
        channel.up.add(content, now_, std::exchange(channel.moves, false));
    };
  }
  session.open(carrier);
  return pipe;
}

void TestRoom::cut(Player& player, bool noticed) {
  player.pipe->reading = false;
  player.session.lose({"lost"});
  if (noticed) room_.disconnect(player.pipe->seat);
}

void TestRoom::reconnect(Player& player) {
  player.pipe = connect(player.session);
  step();
}

v1::Response TestRoom::ask(std::string_view path, std::string_view json) {
  const auto pending = std::make_shared<ControlRequest>();
  bool done = false;
  pending->return_to([&](const ControlRequestPtr&) { done = true; });
  if (const auto problem =
          read_route(path.starts_with('/') ? "POST" : "GET", "/v1/rooms/table" + std::string(path),
                     json, pending->request)) {
    pending->fail(*problem);
  } else {
    controller_.take(pending, now_);
  }
  while (!done) step();
  return pending->response;
}

void TestRoom::take(const std::shared_ptr<Pipe>& pipe, std::string_view bytes) {
  if (holding_) {
    held_.emplace_back(pipe, bytes);
    return;
  }
  if (pipe->seat != ConnectionId::none || pipe->closed) {
    room_.receive(pipe->seat, bytes, now_);
    return;
  }
  wire::Deframer deframer(wire::max_client_message);
  deframer.feed(bytes);
  const auto join_request = read_hello(deframer.next().value(), keys, 1000);
  if (join_request) {
    pipe->seat = room_.join(pipe, *join_request, deframer, now_);
  } else {
    disconnect_client(*pipe, join_request.error());
  }
}

void TestRoom::hold_input(bool hold) {
  holding_ = hold;
  for (const auto& [pipe, bytes] : std::exchange(held_, {})) take(pipe, bytes);
}

void TestRoom::step(std::int64_t ticks) {
  for (; ticks > 0; --ticks) step_in_parts(1, [](std::size_t) {});
}

void TestRoom::step_in_parts(std::size_t parts, const std::function<void(std::size_t part)>& call) {
  for (std::size_t part = 0; part < parts; ++part) {
    call(part);
    now_ += std::chrono::nanoseconds(1s) / room_.world().game().tick_rate / parts;
  }
  controller_.run_tick(now_);
  for (const auto& [pipe, session] : connected_) {
    if (pipe->reading && !pipe->unread.empty()) session->receive(std::exchange(pipe->unread, {}));
    if (!pipe->reading || !pipe->channel) continue;
    for (const std::string& datagram : std::exchange(pipe->channel->down, {}))
      session->receive_datagram(datagram);
  }
}

}  // namespace riposte::test
