#include "session/session_outputs.hpp"

#include "wire/geometry.hpp"
#include "wire/kit.hpp"

namespace riposte {

bool SessionOutputs::restart(const UpdateContext& context, std::uint64_t received) {
  if (std::exchange(imported_, false) || received > outbox_.last())
    received = outbox_.number_after(received);
  replicator_.restart(received);
  budget_ = Budget(context.budget, context.tick_snapshot.world().game().tick_rate);
  return (std::exchange(forgot_, false) || has_looked()) && !outbox_.holds_all_after(received);
}

void SessionOutputs::forget_all() {
  Replicator fresh;
  for (const Interest::Observer& owned : interest().observers())
    fresh.interest().add_observer(owned.id);
  replicator_ = std::move(fresh);
  outbox_.drop_all();
  refusals_ = {};
  own_read_ = 0;
  team_.reset();
  forgot_ = true;
}

void SessionOutputs::append_unsure_events(std::string& out) {
  static_assert(int{v1::Farewell::kMissedFieldNumber} == v1::Update::kMissedFieldNumber);
  wire::Writer missed;
  outbox_.append_missed(replicator_.sent().baseline().parcel, missed);
  out += missed.bytes();
}

std::size_t SessionOutputs::plan_update(ClientConnection& client, wire::Writer& fields) {
  Baselines& sent = replicator_.sent();
  std::size_t bytes = budget_.earn();
  if (Lane* lane = client.lane()) {
    sent.acknowledge(lane->acknowledged());
    if (sent.unacknowledged() >= Lane::most_under_way) lane->close();
    if (lane->is_open()) bytes = std::min(bytes, Lane::capacity);
    fields.put(v1::Update::kLaneOpenFieldNumber, lane->is_open() ? 1 : 0);
  }
  if (sent.latest().serial > 0) outbox_.acknowledge(client.acknowledged());
  outbox_.append_missed(sent.baseline().parcel, fields);
  return bytes;
}

bool SessionOutputs::append_events(const UpdateContext& context, const ClientConnection* client,
                                   std::optional<std::size_t> bytes, wire::Writer& fields) {
  static thread_local wire::Writer kept;
  kept.clear();
  if (!refusals_.empty()) {
    fields.append(refusals_.bytes());
    kept.append(refusals_.bytes());
    refusals_ = {};
  }
  if (bytes) {
    replicator_.append_events(context.tick_snapshot, std::min(*bytes / 3, max_bystander_bytes),
                              fields, kept);
  } else {
    replicator_.keep_events(context.tick_snapshot, kept);
  }
  std::vector<SharedMessages> messages;
  if (bytes && !messages_.up_to_date(context.messages)) {
    messages = messages_.take(context.messages, self(),
                              client != nullptr ? client->transport().backlog() : 0);
    for (const SharedMessages& shared : messages) fields.append(*shared);
  }
  if (kept.empty() && messages.empty()) return false;
  const Tick tick = context.tick_snapshot.world().tick();
  outbox_.add(tick, context.ticked ? tick : tick + Tick{1}, kept.bytes(), messages);
  return true;
}

bool SessionOutputs::sits_out(const UpdateContext& context) const {
  const auto thinning = static_cast<std::uint64_t>(context.throttle.thinning());
  return thinning > 1 && context.ticked && in_crowd() &&
         (wire::number(context.tick_snapshot.world().tick()) + wire::number(self())) % thinning !=
             0;
}

void SessionOutputs::update(const UpdateContext& context, ClientConnection* client,
                            std::uint64_t last_input, std::string& stream, WorkingSet& next) {
  static thread_local wire::Writer fields;
  const TickSnapshot& snapshot = context.tick_snapshot;
  fields.clear();
  next.prefetch_more();
  replicator_.follow(snapshot);
  const Slot slot = interest().self();
  if (slot != no_slot && snapshot.stamps(slot).kit > own_read_) {
    own_read_ = snapshot.number();
    casting_ = snapshot.entities().condition(slot).casting.has_value();
    team_ = snapshot.entities().condition(slot).team;
  }
  messages_.follow(context.messages, team_.value_or(TeamId::none));

  const bool first = client != nullptr && replicator_.sent().latest().serial == 0;
  if (!first && sits_out(context)) {
    budget_.earn();
    append_events(context, client, std::nullopt, fields);
    return;
  }
  if (client != nullptr && client->lane() != nullptr) client->lane()->transport().prefetch_keys();
  replicator_.look(snapshot);
  next.prefetch_more();
  const std::size_t bytes = client != nullptr ? plan_update(*client, fields) : 0;
  const bool has_parcel = append_events(context, client, bytes, fields) || first;
  if (client == nullptr) return;

  next.prefetch_more();
  if (const Lane* lane = client->lane()) lane->transport().prefetch_cipher();
  fields.put(v1::Update::kLastInputFieldNumber, last_input);
  fields.put(v1::Update::kParcelFieldNumber, has_parcel ? outbox_.last() : 0);
  fields.put(v1::Update::kPausedFieldNumber, context.paused ? 1 : 0);
  if (client->predicts())
    wire::append_gait(fields, slot != no_slot ? snapshot.entities().gait(slot) : Gait{});
  replicator_.append_changes(snapshot, outbox_.last(), bytes, fields);
  budget_.spend(fields.size());
  next.prefetch_more();
  if (client->send(stream, fields.bytes()))
    replicator_.sent().acknowledge(replicator_.sent().latest().serial);
  if (client->wants_map()) client->send_map_piece(stream, snapshot.world().game().map.get());
  if (context.stops_in) client->give_notice(stream, *context.stops_in);
}

}  // namespace riposte
