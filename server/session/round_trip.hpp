// Measures a client's round trip from its acknowledgements, as RFC 6298 does for TCP.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "base/working_set.hpp"
#include "ops/schedule.hpp"
#include "riposte/units.hpp"

namespace riposte {

/// When each of a room's latest updates was sent.
class SendTimes {
 public:
  void note(Tick tick, Instant now) {
    latest_ = tick;
    latest_time_ = times_.at(place_of(tick)) = now;
  }
  /// The latest tick is being sent again, so its acknowledgement measures nothing.
  void ignore_latest() { times_.at(place_of(latest_)).reset(); }

  [[nodiscard]] std::optional<Instant> latest() const { return latest_time_; }
  [[nodiscard]] bool has_sent(Tick tick) const { return tick <= latest_; }
  /// Empty for a tick that has not been sent, or was sent too long ago to matter.
  [[nodiscard]] std::optional<Instant> of(Tick tick) const {
    if (tick <= Tick{} || tick > latest_ || (latest_ - tick).count >= std::ssize(times_))
      return std::nullopt;
    return times_.at(place_of(tick));
  }
  void list_memory(WorkingSet& set) const {
    set.add(&times_[place_of(latest_)]);
    set.add(&times_[place_of(latest_ + Tick{1})]);
  }

 private:
  static constexpr std::size_t kept = 512;

  static std::size_t place_of(Tick tick) { return static_cast<std::size_t>(tick.count) % kept; }

  Tick latest_;
  std::optional<Instant> latest_time_;
  std::vector<std::optional<Instant>> times_{kept};
};

class RoundTrip {
 public:
  void add(std::chrono::duration<double, std::milli> sample) {
    if (!std::exchange(measured_, true)) {
      mean_ = sample.count();
      deviation_ = mean_ / 2;
      return;
    }
    deviation_ += (std::abs(sample.count() - mean_) - deviation_) / 4;
    mean_ += (sample.count() - mean_) / 8;
  }

  /// With its jitter. 0 for a client that acknowledges nothing.
  [[nodiscard]] Duration bound() const { return Duration(std::llround(mean_ + (4 * deviation_))); }

 private:
  bool measured_ = false;
  double mean_ = 0;
  double deviation_ = 0;
};

}  // namespace riposte
