#include "support/table.hpp"

namespace riposte::test {

Player::Player(client::Join join)
    : session(std::move(join),
              {.on_event = [this](const Event& event) { events.push_back(event); }}) {}

void Player::cast(std::string_view skill, const AimedAt& aim) {
  session.send({.cast = {{session.game().find_skill(skill).value(), aim}}});
}

Table::Table(std::shared_ptr<const Game> game, const Limits& limits, Recording recording)
    : room_("table", World::create(std::move(game)).value(), limits, now_, std::move(recording)) {}

Player& Table::join(client::Join join) {
  Player& player = players_.emplace_back(std::move(join));
  player.pipe = connect(player.session);
  step();
  return player;
}

std::shared_ptr<Pipe> Table::connect(client::Endpoint& session) {
  auto pipe = std::make_shared<Pipe>();
  connected_.emplace_back(pipe, &session);
  session.open([this, pipe](std::string_view bytes) { take(pipe, bytes); });
  return pipe;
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
  const auto applicant = read_hello(deframer.next().value(), room_.world().game());
  if (applicant) {
    pipe->seat = room_.join(pipe, *applicant, deframer);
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
  room_.tick(now_);
  for (const auto& [pipe, session] : connected_) {
    if (pipe->reading && !pipe->unread.empty()) session->receive(std::exchange(pipe->unread, {}));
  }
}

}  // namespace riposte::test
