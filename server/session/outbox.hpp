// The events that a player must not miss, in numbered parcels, until it has acknowledged them.
#pragma once

#include <list>
#include <string>

#include "riposte/units.hpp"

namespace riposte {

class Outbox {
 public:
  /// Each epoch has numbers of its own, so that a parcel of an earlier one counts as lost.
  explicit Outbox(std::uint32_t epoch) : dropped_(std::uint64_t{epoch} << 32U) {}

  /// `events` are fields of an update. Acknowledging `proof` shows that they arrived.
  void add(Tick tick, Tick proof, std::string_view events);
  void acknowledge(Tick tick);
  /// The number of the last parcel.
  [[nodiscard]] std::uint64_t last() const { return dropped_ + parcels_.size(); }
  [[nodiscard]] bool holds_all_after(std::uint64_t parcel) const { return parcel >= dropped_; }
  /// Those after that one, as fields of an update.
  void append_missed(std::uint64_t parcel, std::string& out) const;

 private:
  struct Parcel {
    Tick tick;
    Tick proof;
    std::string events;
  };

  void drop_oldest();

  std::list<Parcel> parcels_;
  std::size_t bytes_ = 0;
  std::uint64_t dropped_;  ///< The number of the last that it no longer holds.
};

}  // namespace riposte
