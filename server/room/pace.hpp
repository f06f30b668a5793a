// How long a room's ticks take, and how far it must thin its crowds' updates to keep them on time.
#pragma once

#include <algorithm>
#include <chrono>

namespace riposte {

class Pace {
 public:
  /// Those who see no more entities than this get every tick's update, whatever the load.
  static constexpr std::size_t crowd = 100;
  static constexpr int most_thinning = 6;

  void note(std::chrono::nanoseconds taken, std::chrono::nanoseconds period) {
    last_ = taken;
    // One stall is no reason to thin.
    load_ += (std::min(std::chrono::duration<double>(taken) / period, 2.0) - load_) / 8;
    if (++ticks_steady_ >= 8 && load_ > 0.8 && thinning_ < most_thinning) change(1);
    // Only if the whole cost could grow by as much as the updates would.
    if (ticks_steady_ >= 30 && thinning_ > 1 && load_ * thinning_ / (thinning_ - 1) < 0.7)
      change(-1);
  }

  [[nodiscard]] std::chrono::nanoseconds last() const { return last_; }
  /// One who is in a crowd gets an update on one tick in so many.
  [[nodiscard]] int thinning() const { return thinning_; }

 private:
  void change(int by) {
    thinning_ += by;
    ticks_steady_ = 0;
  }

  std::chrono::nanoseconds last_{};
  double load_ = 0;
  int thinning_ = 1;
  std::int64_t ticks_steady_ = 0;
};

}  // namespace riposte
