#include "session/session.hpp"

#include "crypto/crypto.hpp"
#include "ops/metrics.hpp"
#include "session/input_commands.hpp"
#include "wire/events.hpp"
#include "wire/geometry.hpp"
#include "wire/kit.hpp"

namespace riposte {
namespace {

/// Memory that is reused from one session to the next.
struct Workspace {
  std::vector<InputQueue::Waiting> inputs;
  v1::Gait gait;
  std::string kept;
  std::string fields;
};

Workspace& workspace() {
  static thread_local Workspace memory;
  return memory;
}

bool does_more_than_cast(const v1::Input& input) {
  return input.movement_case() != v1::Input::MOVEMENT_NOT_SET || input.has_face() ||
         input.has_guard() || input.cancel() || input.has_hits();
}

}  // namespace

void Session::attach(ClientConnection& client, std::string ticket, std::uint64_t received) {
  client_ = &client;
  client.session = this;
  if (const std::string digest = sha256(ticket); std::exchange(who.ticket, digest) != digest) {
    new_ticket_ = who.entity != EntityId::none;
    last_applied_ = 0;
  }
  ticket_ = std::move(ticket);
  received_ = received;
  away_ = {};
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

bool Session::admits(const v1::Input& input) {
  // A client that resumes may repeat what it could not know had arrived.
  if (input.sequence() <= last_applied_) return false;
  last_applied_ = input.sequence();
  if (input.entity() == 0 || EntityId{input.entity()} == who.entity) return true;
  refuse(input.sequence(), Refusal::unknown_entity);
  ++forgeries_;
  return false;
}

void Session::pass_on_message(const v1::Input& input, Instant now, RoomLog& room_log) {
  if (!input.has_message()) return;
  const auto time_for = [](double bytes) {
    return std::chrono::duration_cast<Instant::duration>(
        std::chrono::duration<double>(bytes / max_said_bytes_a_second));
  };
  const Instant paid =
      std::max(quiet_from_, now) + time_for(static_cast<double>(input.message().size()));
  if (paid > now + time_for(max_said_burst)) {
    refuse(input.sequence(), Refusal::too_fast);
    return;
  }
  quiet_from_ = paid;
  room_log.note(journal::Said{who.entity, input.sequence(), input.message()});
}

void Session::take_orders(const World& world, Instant now, CommandBuffer& command_buffer,
                          RoomLog& room_log) {
  const EntityId entity = who.entity;
  if (entity == EntityId::none) return;
  if (std::exchange(halt_due_, false)) command_buffer.add(Walk{entity}, {});
  // Inputs that came with the hello wait for the welcome.
  if (stage_ != Stage::playing) return;
  for (int replays = client_->take_replays(); replays > 0; --replays)
    command_buffer.add(Accuse{entity, Offence::replay}, {});
  if (std::exchange(pardon_due_, false)) command_buffer.add(Pardon{entity}, {});

  std::vector<InputQueue::Waiting>& taken = workspace().inputs;
  client_->inputs().take(world.saved_strides(entity), casting_, world.game().tick_rate, taken);
  for (auto& [input, arrived, behind, skipped] : taken) {
    if (!admits(input)) continue;
    if (skipped) {
      input.clear_stride();
      if (input.has_walk()) input.clear_movement();
    }
    const Rewind measured{
        {}, client_->round_trip(), std::chrono::ceil<Duration>(now - arrived), behind};
    append_commands(input, entity, replicator_, measured, command_buffer.commands);
    command_buffer.origins.resize(command_buffer.commands.size(), {this, input.sequence()});
    pass_on_message(input, now, room_log);
  }
  for (; forgeries_ > 0; --forgeries_) command_buffer.add(Accuse{entity, Offence::authority}, {});
}

void Session::refuse_inputs(Instant until, Instant now, RoomLog* room_log) {
  if (stage_ != Stage::playing) return;
  while (const auto input = client_->inputs().take_oldest(until)) {
    pardon_due_ = true;
    if (!admits(*input)) continue;
    if (input->has_cast()) {
      wire::append_event(
          refusals_, CastRefused{{who.entity, SkillId{input->cast().skill()}, input->sequence()},
                                 Refusal::paused});
      metrics::count_refusal(Refusal::paused);
    }
    if (does_more_than_cast(*input) || (input->has_message() && room_log == nullptr))
      refuse(input->sequence(), Refusal::paused);
    if (room_log != nullptr) pass_on_message(*input, now, *room_log);
  }
}

void Session::welcome(const UpdateContext& context, std::string& out) {
  v1::Welcome own;
  own.set_entity(wire::number(who.entity));
  own.set_ticket(std::exchange(ticket_, {}));
  own.set_epoch(context.epoch);
  own.set_last_input(last_applied_);
  own.set_events_lost(replicator_.has_looked() && !outbox_.holds_all_after(received_));
  if (const Lane* lane = client_->lane()) *own.mutable_lane() = lane->transport().keys();
  context.shared_welcome.append(own, out);

  // A client that moves itself may have played on while it was away.
  pardon_due_ = replicator_.has_looked();
  replicator_ = Replicator(who.entity, received_);
  budget_ = Budget(context.budget, context.tick_snapshot.world().game().tick_rate);
  stage_ = Stage::playing;
}

void Session::append_unsure_events(std::string& out) {
  static_assert(int{v1::Farewell::kMissedFieldNumber} == v1::Update::kMissedFieldNumber);
  if (stage_ == Stage::playing) outbox_.append_missed(replicator_.sent().baseline().parcel, out);
}

std::size_t Session::plan_update(std::string& fields) {
  Baselines& sent = replicator_.sent();
  std::size_t bytes = budget_.earn();
  if (Lane* lane = client_->lane()) {
    sent.acknowledge(lane->acknowledged());
    if (sent.unacknowledged() >= Lane::most_under_way) lane->close();
    if (lane->is_open()) bytes = std::min(bytes, Lane::capacity);
    wire::append_number(fields, v1::Update::kLaneOpenFieldNumber, lane->is_open() ? 1 : 0);
  }
  if (sent.latest().serial > 0) outbox_.acknowledge(client_->acknowledged());
  outbox_.append_missed(sent.baseline().parcel, fields);
  return bytes;
}

bool Session::append_events(const UpdateContext& context, std::optional<std::size_t> bytes,
                            std::string& fields) {
  std::string& kept = workspace().kept;
  kept.assign(refusals_);
  fields += std::exchange(refusals_, {});
  if (bytes) {
    replicator_.append_events(context.tick_snapshot, std::min(*bytes / 3, max_bystander_bytes),
                              fields, kept);
  } else {
    replicator_.keep_events(context.tick_snapshot, kept);
  }
  fields += messages_;
  kept += std::exchange(messages_, {});
  const Tick tick = context.tick_snapshot.world().tick();
  if (!kept.empty()) outbox_.add(tick, context.ticked ? tick : tick + Tick{1}, kept);
  return !kept.empty();
}

bool Session::sits_out(const UpdateContext& context) const {
  const std::uint64_t turn =
      wire::number(context.tick_snapshot.world().tick()) + wire::number(who.entity);
  return context.ticked && in_crowd() &&
         turn % static_cast<std::uint64_t>(context.throttle.thinning()) != 0;
}

void Session::update(const UpdateContext& context, std::string& messages) {
  // With no entity, its replicator would be a spectator's.
  if (who.entity == EntityId::none) return;
  auto& [inputs, gait, kept, fields] = workspace();
  const TickSnapshot& tick_snapshot = context.tick_snapshot;
  fields.clear();
  const bool welcomed = stage_ == Stage::let_in;
  if (welcomed) welcome(context, messages);
  if (const EntityView* self = tick_snapshot.find(who.entity)) {
    casting_ = self->casting.has_value();
    who.team = self->team;
  }

  if (stage_ == Stage::playing) client_->note_tick_time(context.throttle.last());
  if (sits_out(context)) {
    budget_.earn();
    append_events(context, std::nullopt, fields);
    return;
  }

  const Sight& sight = replicator_.look(tick_snapshot);
  const std::size_t bytes = stage_ == Stage::playing ? plan_update(fields) : 0;
  const bool has_parcel = append_events(context, bytes, fields) || welcomed;
  if (stage_ != Stage::playing) return;

  wire::append_number(fields, v1::Update::kLastInputFieldNumber, last_applied_);
  wire::append_number(fields, v1::Update::kParcelFieldNumber, has_parcel ? outbox_.last() : 0);
  wire::append_number(fields, v1::Update::kPausedFieldNumber, context.paused ? 1 : 0);
  if (client_->predicts()) {
    wire::encode(tick_snapshot.world().gait_of(who.entity), gait);
    wire::append_message(fields, v1::Update::kGaitFieldNumber, gait);
  }
  replicator_.append_changes(tick_snapshot, sight, outbox_.last(), bytes, fields);
  budget_.spend(fields.size());
  if (client_->send(messages, fields))
    replicator_.sent().acknowledge(replicator_.sent().latest().serial);
  if (context.stops_in) client_->give_notice(messages, *context.stops_in);
}

}  // namespace riposte
