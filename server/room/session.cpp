#include "room/session.hpp"

#include "common/crypto.hpp"
#include "metrics/metrics.hpp"
#include "room/orders.hpp"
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

void Session::attach(Line& line, std::string ticket, std::uint64_t received) {
  line_ = &line;
  line.session = this;
  if (const std::string digest = sha256(ticket); std::exchange(who.ticket, digest) != digest) {
    new_ticket_ = who.entity != EntityId::none;
    last_applied_ = 0;
  }
  ticket_ = std::move(ticket);
  received_ = received;
  away_ = {};
}

void Session::detach() {
  line_ = nullptr;
  stage_ = Stage::away;
  halt_due_ = true;
}

void Session::note_presence(Chronicle& chronicle) {
  const bool present = line_ != nullptr;
  if (who.entity == EntityId::none) return;
  if (std::exchange(new_ticket_, false) || (present && !noted_present_)) {
    chronicle.note(journal::Resumed{who.entity, who.ticket});
    noted_present_ = true;
  }
  if (!present && std::exchange(noted_present_, false))
    chronicle.note(journal::Dropped{who.entity});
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

void Session::pass_on_message(const v1::Input& input, Instant now, Chronicle& chronicle) {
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
  chronicle.note(journal::Said{who.entity, input.sequence(), input.message()});
}

void Session::take_orders(const World& world, Instant now, Agenda& agenda, Chronicle& chronicle) {
  const EntityId entity = who.entity;
  if (entity == EntityId::none) return;
  if (std::exchange(halt_due_, false)) agenda.add(Walk{entity}, {});
  // Inputs that came with the hello wait for the welcome.
  if (stage_ != Stage::playing) return;
  for (int replays = line_->take_replays(); replays > 0; --replays)
    agenda.add(Accuse{entity, Offence::replay}, {});
  if (std::exchange(pardon_due_, false)) agenda.add(Pardon{entity}, {});

  std::vector<InputQueue::Waiting>& taken = workspace().inputs;
  line_->inputs().take(world.saved_strides(entity), casting_, world.game().tick_rate, taken);
  for (auto& [input, arrived, behind, skipped] : taken) {
    if (!admits(input)) continue;
    if (skipped) {
      input.clear_stride();
      if (input.has_walk()) input.clear_movement();
    }
    const Rewind link{{}, line_->round_trip(), std::chrono::ceil<Duration>(now - arrived), behind};
    append_commands(input, entity, viewer_, link, agenda.commands);
    agenda.origins.resize(agenda.commands.size(), {this, input.sequence()});
    pass_on_message(input, now, chronicle);
  }
  for (; forgeries_ > 0; --forgeries_) agenda.add(Accuse{entity, Offence::authority}, {});
}

void Session::refuse_inputs(Instant until, Instant now, Chronicle* chronicle) {
  if (stage_ != Stage::playing) return;
  while (const auto input = line_->inputs().take_oldest(until)) {
    pardon_due_ = true;
    if (!admits(*input)) continue;
    if (input->has_cast()) {
      wire::append_event(
          refusals_, CastRefused{{who.entity, SkillId{input->cast().skill()}, input->sequence()},
                                 Refusal::paused});
      metrics::count_refusal(Refusal::paused);
    }
    if (does_more_than_cast(*input) || (input->has_message() && chronicle == nullptr))
      refuse(input->sequence(), Refusal::paused);
    if (chronicle != nullptr) pass_on_message(*input, now, *chronicle);
  }
}

void Session::welcome(const Bulletin& bulletin, std::string& out) {
  v1::Welcome own;
  own.set_entity(wire::number(who.entity));
  own.set_ticket(std::exchange(ticket_, {}));
  own.set_epoch(bulletin.epoch);
  own.set_last_input(last_applied_);
  own.set_events_lost(viewer_.has_looked() && !outbox_.holds_all_after(received_));
  if (const Lane* lane = line_->lane()) *own.mutable_lane() = lane->link().keys();
  bulletin.greeting.append(own, out);

  // A client that moves itself may have played on while it was away.
  pardon_due_ = viewer_.has_looked();
  viewer_ = Viewer(who.entity, received_);
  budget_ = Budget(bulletin.budget, bulletin.frame.world().game().tick_rate);
  stage_ = Stage::playing;
}

void Session::append_unsure_events(std::string& out) {
  static_assert(int{v1::Farewell::kMissedFieldNumber} == v1::Update::kMissedFieldNumber);
  if (stage_ == Stage::playing) outbox_.append_missed(viewer_.sent().baseline().parcel, out);
}

std::size_t Session::plan_update(std::string& fields) {
  Baselines& sent = viewer_.sent();
  std::size_t bytes = budget_.earn();
  if (Lane* lane = line_->lane()) {
    sent.acknowledge(lane->acknowledged());
    if (sent.unacknowledged() >= Lane::most_under_way) lane->close();
    if (lane->is_open()) bytes = std::min(bytes, Lane::capacity);
    wire::append_number(fields, v1::Update::kLaneOpenFieldNumber, lane->is_open() ? 1 : 0);
  }
  if (sent.latest().serial > 0) outbox_.acknowledge(line_->acknowledged());
  outbox_.append_missed(sent.baseline().parcel, fields);
  return bytes;
}

bool Session::append_events(const Bulletin& bulletin, std::optional<std::size_t> bytes,
                            std::string& fields) {
  std::string& kept = workspace().kept;
  kept.assign(refusals_);
  fields += std::exchange(refusals_, {});
  if (bytes) {
    viewer_.append_events(bulletin.frame, std::min(*bytes / 3, max_bystander_bytes), fields, kept);
  } else {
    viewer_.keep_events(bulletin.frame, kept);
  }
  fields += messages_;
  kept += std::exchange(messages_, {});
  const Tick tick = bulletin.frame.world().tick();
  if (!kept.empty()) outbox_.add(tick, bulletin.ticked ? tick : tick + Tick{1}, kept);
  return !kept.empty();
}

bool Session::sits_out(const Bulletin& bulletin) const {
  const std::uint64_t turn = wire::number(bulletin.frame.world().tick()) + wire::number(who.entity);
  return bulletin.ticked && in_crowd() &&
         turn % static_cast<std::uint64_t>(bulletin.pace.thinning()) != 0;
}

void Session::update(const Bulletin& bulletin, std::string& messages) {
  // With no entity, its viewer would be a spectator's.
  if (who.entity == EntityId::none) return;
  auto& [inputs, gait, kept, fields] = workspace();
  const Frame& frame = bulletin.frame;
  fields.clear();
  const bool welcomed = stage_ == Stage::let_in;
  if (welcomed) welcome(bulletin, messages);
  if (const EntityView* self = frame.find(who.entity)) {
    casting_ = self->casting.has_value();
    who.team = self->team;
  }

  if (stage_ == Stage::playing) line_->note_tick_time(bulletin.pace.last());
  if (sits_out(bulletin)) {
    budget_.earn();
    append_events(bulletin, std::nullopt, fields);
    return;
  }

  const Sight& sight = viewer_.look(frame);
  const std::size_t bytes = stage_ == Stage::playing ? plan_update(fields) : 0;
  const bool has_parcel = append_events(bulletin, bytes, fields) || welcomed;
  if (stage_ != Stage::playing) return;

  wire::append_number(fields, v1::Update::kLastInputFieldNumber, last_applied_);
  wire::append_number(fields, v1::Update::kParcelFieldNumber, has_parcel ? outbox_.last() : 0);
  wire::append_number(fields, v1::Update::kPausedFieldNumber, bulletin.paused ? 1 : 0);
  if (line_->predicts()) {
    wire::encode(frame.world().gait_of(who.entity), gait);
    wire::append_message(fields, v1::Update::kGaitFieldNumber, gait);
  }
  viewer_.append_changes(frame, sight, outbox_.last(), bytes, fields);
  budget_.spend(fields.size());
  if (line_->send(messages, fields)) viewer_.sent().acknowledge(viewer_.sent().latest().serial);
  if (bulletin.stops_in) line_->give_notice(messages, *bulletin.stops_in);
}

}  // namespace riposte
