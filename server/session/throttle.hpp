// How long a room's ticks take, and how far it must thin its crowds' updates to keep them on time.
#pragma once

#include <algorithm>
#include <chrono>

namespace riposte {

class Throttle {
 public:
  /// Those who see no more entities than this get every tick's update, whatever the load.
  static constexpr std::size_t crowd = 100;
  static constexpr int most_thinning = 15;

  void note(std::chrono::nanoseconds taken, std::chrono::nanoseconds period) {
    last_ = taken;
    // One stall is no reason to thin.
    load_ += (std::min(std::chrono::duration<double>(taken) / period, 2.0) - load_) / 8;
    if (++ticks_steady_ >= 8 && load_ > 0.8)
      thin_to(std::min(thinning_ + 1 + (thinning_ / 2), most_thinning));
    // Only so far that the whole cost could grow by as much as the updates would.
    const int bearable = static_cast<int>(load_ * thinning_ / 0.7) + 1;
    if (ticks_steady_ >= 30 && bearable < thinning_) thin_to(bearable);
  }

  [[nodiscard]] std::chrono::nanoseconds last() const { return last_; }
  /// One who is in a crowd gets an update on one tick in so many.
  [[nodiscard]] int thinning() const { return thinning_; }

 private:
  void thin_to(int thinning) {
    thinning_ = thinning;
    ticks_steady_ = 0;
  }

  std::chrono::nanoseconds last_{};
  double load_ = 0;
  int thinning_ = 1;
  std::int64_t ticks_steady_ = 0;
};

}  // namespace riposte
