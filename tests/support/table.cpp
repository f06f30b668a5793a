#include "support/table.hpp"
#include "control/routes.hpp"

namespace riposte::test {

namespace {

class AirwayLink final : public DatagramLink {
 public:
  explicit AirwayLink(std::shared_ptr<Airway> airway) : airway_(std::move(airway)) {}

  [[nodiscard]] const v1::Lane& keys() const override { return airway_->keys; }
  void collect(std::vector<Arrival>& arrivals) override {
    arrivals = std::exchange(airway_->up, {});
  }
  void send(std::string_view content) override {
    std::string datagram;
    airway_->sealer.seal(content, datagram);
    airway_->longest = std::max(airway_->longest, datagram.size());
    if (!airway_->blocks_down) airway_->down.push_back(datagram);
  }

 private:
  std::shared_ptr<Airway> airway_;
};

}  // namespace

std::unique_ptr<DatagramLink> Pipe::open_lane() {
  airway = std::make_shared<Airway>(new_lane_keys());
  return std::make_unique<AirwayLink>(airway);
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

Table::Table(std::shared_ptr<const Game> game, const Limits& limits, Recording recording)
    : Table(World::create(std::move(game)).value(), limits, std::move(recording)) {}

Table::Table(World world, const Limits& limits, Recording recording, bool stepped)
    : desk_("table", std::move(world), limits, stepped, std::move(recording), now_) {}

Player& Table::join(client::Join join) {
  Player& player = players_.emplace_back(std::move(join));
  player.pipe = connect(player.session);
  step();
  return player;
}

std::shared_ptr<Pipe> Table::connect(client::Endpoint& session) {
  auto pipe = std::make_shared<Pipe>();
  connected_.emplace_back(pipe, &session);
  client::Carrier carrier{[this, pipe](std::string_view bytes) { take(pipe, bytes); }};
  if (lanes) {
    carrier.datagram = [this, pipe](std::string_view datagram) {
      Airway& airway = *pipe->airway;
      airway.longest = std::max(airway.longest, datagram.size());
      std::string content;
      if (!airway.blocks_up && airway.opener.open(datagram, content) != Opener::Outcome::refused)
        airway.up.push_back({content, now_, std::exchange(airway.moves, false)});
    };
  }
  session.open(carrier);
  return pipe;
}

void Table::cut(Player& player, bool noticed) {
  player.pipe->reading = false;
  player.session.lose({"lost"});
  if (noticed) room_.disconnect(player.pipe->seat);
}

void Table::reconnect(Player& player) {
  player.pipe = connect(player.session);
  step();
}

v1::Response Table::ask(std::string_view path, std::string_view json) {
  const auto errand = std::make_shared<Errand>();
  bool done = false;
  errand->return_to([&](const ErrandPtr&) { done = true; });
  if (const auto problem =
          read_route(path.starts_with('/') ? "POST" : "GET", "/v1/rooms/table" + std::string(path),
                     json, errand->request)) {
    errand->fail(*problem);
  } else {
    desk_.take(errand, now_);
  }
  while (!done) step();
  return errand->response;
}

void Table::take(const std::shared_ptr<Pipe>& pipe, std::string_view bytes) {
  if (holding_) {
    held_.emplace_back(pipe, bytes);
    return;
  }
  if (pipe->seat != Seat::none || pipe->closed) {
    room_.receive(pipe->seat, bytes, now_);
    return;
  }
  wire::Deframer deframer(wire::max_client_message);
  deframer.feed(bytes);
  const auto applicant = read_hello(deframer.next().value(), keys, 1000);
  if (applicant) {
    pipe->seat = room_.join(pipe, *applicant, deframer, now_);
  } else {
    dismiss(*pipe, applicant.error());
  }
}

void Table::hold_input(bool hold) {
  holding_ = hold;
  for (const auto& [pipe, bytes] : std::exchange(held_, {})) take(pipe, bytes);
}

void Table::step(std::int64_t ticks) {
  for (; ticks > 0; --ticks) step_in_parts(1, [](std::size_t) {});
}

void Table::step_in_parts(std::size_t parts, const std::function<void(std::size_t part)>& call) {
  for (std::size_t part = 0; part < parts; ++part) {
    call(part);
    now_ += std::chrono::nanoseconds(1s) / room_.world().game().tick_rate / parts;
  }
  desk_.beat(now_);
  for (const auto& [pipe, session] : connected_) {
    if (pipe->reading && !pipe->unread.empty()) session->receive(std::exchange(pipe->unread, {}));
    if (!pipe->reading || !pipe->airway) continue;
    for (const std::string& datagram : std::exchange(pipe->airway->down, {}))
      session->receive_datagram(datagram);
  }
}

}  // namespace riposte::test
