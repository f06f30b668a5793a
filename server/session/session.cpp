#include "session/session.hpp"

#include "crypto/crypto.hpp"
#include "wire/geometry.hpp"

namespace riposte {

void Session::own(EntityId entity) {
  if (who.entity == EntityId::none) who.entity = entity;
  outputs_.interest().add_observer(entity);
}

void Session::attach(ClientConnection& client, std::string ticket, std::uint64_t received) {
  client_ = &client;
  client.session = this;
  if (const std::string digest = sha256(ticket); std::exchange(who.ticket, digest) != digest) {
    new_ticket_ = who.entity != EntityId::none;
    inputs_.number_afresh();
  }
  ticket_ = std::move(ticket);
  received_ = received;
  away_ = {};
  lingering_.reset();
}

void Session::detach() {
  client_ = nullptr;
  stage_ = Stage::away;
  halt_due_ = true;
}

void Session::note_presence(RoomLog& room_log) {
  const bool present = client_ != nullptr;
  if (who.entity == EntityId::none) return;
  if (std::exchange(new_ticket_, false) || (present && !noted_present_)) {
    room_log.note(journal::Resumed{who.entity, who.ticket});
    noted_present_ = true;
  }
  if (!present && std::exchange(noted_present_, false)) room_log.note(journal::Dropped{who.entity});
}

void Session::take_commands(const InputContext& context, CommandBuffer& command_buffer) {
  if (who.entity == EntityId::none) return;
  if (std::exchange(halt_due_, false))
    for_each_owned([&](EntityId entity) { command_buffer.add(Walk{entity}, {}); });
  // Inputs that came with the hello wait for the welcome.
  if (stage_ == Stage::playing) inputs_.take(*client_, context, outputs_, command_buffer);
}

void Session::welcome(const UpdateContext& context, std::string& out) {
  v1::Welcome own;
  own.set_entity(wire::number(who.entity));
  own.set_ticket(std::exchange(ticket_, {}));
  own.set_epoch(context.epoch);
  own.set_last_input(inputs_.last_applied());
  own.set_events_lost(outputs_.restart(context, received_));
  if (const Lane* lane = client_->lane()) *own.mutable_lane() = lane->transport().keys();
  context.shared_welcome.append(own, out);
  // A client that moves itself may have played on while it was away.
  if (outputs_.has_looked()) inputs_.pardon();
  stage_ = Stage::playing;
}

void Session::update(const UpdateContext& context, std::string& stream, WorkingSet& next) {
  // With no entity, it would see as a spectator does.
  if (who.entity == EntityId::none) return;
  if (stage_ == Stage::let_in) welcome(context, stream);
  ClientConnection* playing = stage_ == Stage::playing ? client_ : nullptr;
  if (playing != nullptr) playing->note_tick_time(context.throttle.last());
  outputs_.update(context, playing, inputs_.last_applied(), stream, next);
  who.team = outputs_.team().value_or(who.team);
}

}  // namespace riposte
