#include "room/session.hpp"

#include "common/crypto.hpp"
#include "room/orders.hpp"
#include "wire/geometry.hpp"
#include "wire/kit.hpp"

namespace riposte {
namespace {

/// Memory that is reused from one session to the next.
struct Workspace {
  std::vector<InputQueue::Waiting> inputs;
  v1::Update update;
  std::string events;
  std::string kept;
  std::string fields;
  std::string bytes;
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
  for (auto& [input, arrived, skipped] : taken) {
    if (!admits(input)) continue;
    if (skipped) {
      input.clear_stride();
      if (input.has_walk()) input.clear_movement();
    }
    const Rewind link{{}, line_->round_trip(), std::chrono::ceil<Duration>(now - arrived)};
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
    if (input->has_cast())
      append_event(refusals_,
                   CastRefused{{who.entity, SkillId{input->cast().skill()}, input->sequence()},
                               Refusal::paused});
    if (does_more_than_cast(*input) || (input->has_message() && chronicle == nullptr))
      refuse(input->sequence(), Refusal::paused);
    if (chronicle != nullptr) pass_on_message(*input, now, *chronicle);
  }
}

void Session::welcome(const Bulletin& bulletin, std::string& out, std::string& fields) {
  v1::Welcome own;
  own.set_entity(wire::number(who.entity));
  own.set_ticket(std::exchange(ticket_, {}));
  own.set_epoch(bulletin.epoch);
  own.set_last_input(last_applied_);
  own.set_events_lost(viewer_.has_looked() && !outbox_.holds_all_after(received_));
  bulletin.greeting.append(own, out);
  outbox_.append_missed(received_, fields);
  // A client that moves itself may have played on while it was away.
  pardon_due_ = viewer_.has_looked();
  viewer_ = {};
  stage_ = Stage::playing;
}

void Session::update(const Bulletin& bulletin) {
  auto& [inputs, update, events, kept, fields, bytes] = workspace();
  const Frame& frame = bulletin.frame;
  const Tick tick = frame.world().tick();
  bytes.clear();
  fields.clear();
  const bool welcomed = stage_ == Stage::let_in;
  if (welcomed) welcome(bulletin, bytes, fields);
  if (const EntityView* self = frame.find(who.entity)) {
    casting_ = self->casting.has_value();
    who.team = self->team;
  }

  const Sight& sight = viewer_.look(frame, who.entity);
  events = kept = std::exchange(refusals_, {});
  const std::uint32_t hits_left_out = viewer_.append_events(frame, who.entity, events, kept);
  events += messages_;
  kept += std::exchange(messages_, {});
  if (!kept.empty()) outbox_.add(tick, bulletin.ticked ? tick : tick + Tick{1}, kept);
  if (stage_ != Stage::playing) return;

  if (!welcomed) outbox_.acknowledge(line_->acknowledged());
  viewer_.encode(frame, sight, who.entity, update, fields);
  update.set_hits_left_out(hits_left_out);
  update.set_last_input(last_applied_);
  update.set_parcel(welcomed || !kept.empty() ? outbox_.last() : 0);
  update.set_paused(bulletin.paused);
  if (line_->predicts()) {
    wire::encode(frame.world().gait_of(who.entity), *update.mutable_gait());
  } else {
    update.clear_gait();
  }
  wire::append_spliced_frame(bytes, v1::ServerMessage::kUpdateFieldNumber, update,
                             fields += events);
  line_->send(bytes);
}

}  // namespace riposte
