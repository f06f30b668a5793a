// When a room's ticks are due. Deadlines count from one origin, so the rate does not drift.
#pragma once

#include <chrono>
#include <cstdint>

namespace riposte {

using Instant = std::chrono::steady_clock::time_point;

class Schedule {
 public:
  /// The most ticks that are run back to back after a stall.
  static constexpr std::int64_t max_catch_up = 5;

  Schedule(Instant origin, int tick_rate) : origin_(origin), tick_rate_(tick_rate) {}

  /// It starts up to a quarter of a tick late, so that many small rooms share their wake-ups. A
  /// thread that has slept finds its caches cold.
  static Schedule aligned(Instant now, int tick_rate) {
    const std::int64_t steps = std::int64_t{4} * tick_rate;
    const Instant whole = std::chrono::floor<std::chrono::seconds>(now);
    return {whole + (second * (((now - whole) * steps / second) + 1) / steps), tick_rate};
  }

  [[nodiscard]] Instant deadline() const {
    return origin_ + std::chrono::seconds(passed_ / tick_rate_) +
           (second * (passed_ % tick_rate_) / tick_rate_);
  }

  /// Moves on after a tick. Returns how many deadlines it gave up as too long past.
  std::int64_t advance(Instant now) {
    ++passed_;
    const std::int64_t overdue = ((now - deadline()) * tick_rate_ / second) + 1;
    const std::int64_t skipped = overdue > max_catch_up ? overdue - max_catch_up : 0;
    passed_ += skipped;
    return skipped;
  }

 private:
  static constexpr std::chrono::nanoseconds second = std::chrono::seconds(1);

  Instant origin_;
  std::int64_t tick_rate_;
  std::int64_t passed_ = 0;
};

}  // namespace riposte
