#include "session/outbox.hpp"

#include <algorithm>

#include "ops/limits.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/geometry.hpp"

namespace riposte {

void Outbox::add(Tick tick, Tick proof, std::string_view events,
                 std::span<const SharedMessages> messages) {
  if (const std::size_t dropped = begin_of(first_); first_ > 0 && 2 * dropped >= events_.size()) {
    events_.erase(0, dropped);
    parcels_.erase(parcels_.begin(),
                   parcels_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_, 0)));
    for (Parcel& parcel : parcels_) parcel.end -= dropped;
  }
  events_ += events;
  parcels_.push_back({tick, proof, events_.size()});
  for (const SharedMessages& bytes : messages) {
    messages_.emplace_back(last(), bytes);
    message_bytes_ += bytes->size();
  }
  while (bytes_held() > max_outbox_bytes) drop_oldest();
}

std::size_t Outbox::bytes_held() const {
  constexpr std::size_t overhead = 48;
  return events_.size() - begin_of(first_) + message_bytes_ +
         ((parcels_.size() - first_) * overhead);
}

void Outbox::acknowledge(Tick tick) {
  while (first_ < parcels_.size() && parcels_[first_].proof <= tick) drop_oldest();
}

std::uint64_t Outbox::number_after(std::uint64_t received) {
  const std::uint64_t shift =
      std::clamp(received, dropped_, std::max(dropped_, UINT64_MAX / 2)) - dropped_;
  for (auto& [number, bytes] : messages_) number += shift;
  return dropped_ += shift;
}

void Outbox::drop_all() {
  while (first_ < parcels_.size()) drop_oldest();
}

void Outbox::drop_oldest() {
  ++first_;
  ++dropped_;
  auto kept = messages_.begin();
  for (; kept != messages_.end() && kept->first <= dropped_; ++kept)
    message_bytes_ -= kept->second->size();
  messages_.erase(messages_.begin(), kept);
}

void Outbox::append_missed(std::uint64_t parcel, wire::Writer& out) const {
  if (parcel >= last()) return;
  for (std::uint64_t number = std::max(parcel, dropped_) + 1; number <= last(); ++number) {
    const std::size_t index = first_ + (number - dropped_ - 1);
    const auto& [tick, proof, end] = parcels_[index];
    const std::string_view events =
        std::string_view(events_).substr(0, end).substr(begin_of(index));
    const auto messages = std::ranges::equal_range(messages_, number, {},
                                                   [](const auto& held) { return held.first; });
    std::size_t size = events.size();
    for (const auto& held : messages) size += held.second->size();
    const std::uint64_t tick_number = wire::number(tick);
    out.put_header(v1::Update::kMissedFieldNumber,
                   2 + wire::varint_size(tick_number) + wire::varint_size(number) + size);
    out.put_always(v1::Update::Missed::kTickFieldNumber, tick_number);
    out.put_always(v1::Update::Missed::kParcelFieldNumber, number);
    out.append(events);
    for (const auto& held : messages) out.append(*held.second);
  }
}

}  // namespace riposte
