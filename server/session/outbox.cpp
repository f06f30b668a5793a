#include "session/outbox.hpp"

#include "ops/limits.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/geometry.hpp"
#include "wire/short_writer.hpp"

namespace riposte {

void Outbox::add(Tick tick, Tick proof, std::string_view events) {
  if (const std::size_t dropped = begin_of(first_); first_ > 0 && 2 * dropped >= events_.size()) {
    events_.erase(0, dropped);
    parcels_.erase(parcels_.begin(),
                   parcels_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_, 0)));
    for (Parcel& parcel : parcels_) parcel.end -= dropped;
  }
  events_ += events;
  parcels_.push_back({tick, proof, events_.size()});
  while (bytes_held() > max_outbox_bytes) drop_oldest();
}

std::size_t Outbox::bytes_held() const {
  constexpr std::size_t overhead = 48;
  return events_.size() - begin_of(first_) + ((parcels_.size() - first_) * overhead);
}

void Outbox::acknowledge(Tick tick) {
  while (first_ < parcels_.size() && parcels_[first_].proof <= tick) drop_oldest();
}

void Outbox::drop_oldest() {
  ++first_;
  ++dropped_;
}

void Outbox::append_missed(std::uint64_t parcel, std::string& out) const {
  if (parcel >= last()) return;
  for (std::uint64_t number = std::max(parcel, dropped_) + 1; number <= last(); ++number) {
    const std::size_t index = first_ + (number - dropped_ - 1);
    const std::size_t size = parcels_[index].end - begin_of(index);
    wire::ShortWriter head;
    head.put(v1::Update::Missed::kTickFieldNumber, wire::number(parcels_[index].tick));
    head.put(v1::Update::Missed::kParcelFieldNumber, number);
    wire::append_field_header(out, v1::Update::kMissedFieldNumber, head.bytes().size() + size);
    out += head.bytes();
    out.append(events_, begin_of(index), size);
  }
}

}  // namespace riposte
