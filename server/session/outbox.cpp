#include "session/outbox.hpp"

#include "ops/limits.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"

namespace riposte {

void Outbox::add(Tick tick, Tick proof, std::string_view events) {
  parcels_.push_back({tick, proof, std::string(events)});
  bytes_ += sizeof(Parcel) + events.size();
  while (bytes_ > max_outbox_bytes) drop_oldest();
}

void Outbox::acknowledge(Tick tick) {
  while (!parcels_.empty() && parcels_.front().proof <= tick) drop_oldest();
}

void Outbox::drop_oldest() {
  bytes_ -= sizeof(Parcel) + parcels_.front().events.size();
  parcels_.pop_front();
  ++dropped_;
}

void Outbox::append_missed(std::uint64_t parcel, std::string& out) const {
  if (parcel >= last()) return;
  std::uint64_t number = dropped_;
  for (const Parcel& held : parcels_) {
    if (++number <= parcel) continue;
    v1::Update::Missed missed;
    missed.set_tick(wire::number(held.tick));
    missed.set_parcel(number);
    wire::append_field_header(out, v1::Update::kMissedFieldNumber,
                              missed.ByteSizeLong() + held.events.size());
    missed.AppendToString(&out);
    out += held.events;
  }
}

}  // namespace riposte
