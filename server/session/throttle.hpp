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
    if (++ticks_steady_ < 8) return;
    if (load_ > 0.85) {
      thin_to(std::min(thinning_ + 1 + (load_ > 1 ? thinning_ / 2 : 0), most_thinning));
    } else if (const int bearable = static_cast<int>(load_ * thinning_) + 1;
               load_ < 0.8 && bearable < thinning_) {
      // It would keep its tick even if its whole cost grew by as much as its updates.
      thin_to(bearable);
    }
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
  double load_ = 0;  ///< The share of its period that a tick takes.
  int thinning_ = 1;
  std::int64_t ticks_steady_ = 0;
};

}  // namespace riposte
