// The events that a player must not miss, in numbered parcels, until it has acknowledged them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/working_set.hpp"
#include "riposte/units.hpp"
#include "session/message_log.hpp"
#include "wire/writer.hpp"

namespace riposte {

class Outbox {
 public:
  /// Each epoch has numbers of its own, so that a parcel of an earlier one counts as lost.
  explicit Outbox(std::uint32_t epoch) : dropped_(std::uint64_t{epoch} << 32U) {}

  /// `events` are fields of an update, and the messages follow them. Acknowledging `proof` shows
  /// that they arrived.
  void add(Tick tick, Tick proof, std::string_view events,
           std::span<const SharedMessages> messages);
  void acknowledge(Tick tick);
  /// For a client whose numbers are another room's. Gives the last that it need not be sent.
  std::uint64_t number_after(std::uint64_t received);
  /// What it holds counts as lost.
  void drop_all();
  /// The number of the last parcel.
  [[nodiscard]] std::uint64_t last() const { return dropped_ + parcels_.size() - first_; }
  [[nodiscard]] bool holds_all_after(std::uint64_t parcel) const { return parcel >= dropped_; }
  /// Where the next parcel will go, if it holds any.
  void list_memory(WorkingSet& set) const {
    if (first_ == parcels_.size()) return;
    set.add(&parcels_.back());
    set.add(events_.data() + events_.size());
  }
  /// Those after that one, as fields of an update.
  void append_missed(std::uint64_t parcel, wire::Writer& out) const;

 private:
  struct Parcel {
    Tick tick;
    Tick proof;
    std::size_t end = 0;  ///< Of its events.
  };

  [[nodiscard]] std::size_t begin_of(std::size_t index) const {
    return index == 0 ? 0 : parcels_[index - 1].end;
  }
  [[nodiscard]] std::size_t bytes_held() const;
  void drop_oldest();

  // Those that have been dropped stay at the front of both until they are the greater part.
  std::vector<Parcel> parcels_;
  std::string events_;
  std::size_t first_ = 0;  ///< Of the parcels that are held.
  std::uint64_t dropped_;  ///< The number of the last that it no longer holds.
  std::vector<std::pair<std::uint64_t, SharedMessages>>
      messages_;  ///< Each after its parcel's number.
  std::size_t message_bytes_ = 0;
};

}  // namespace riposte
