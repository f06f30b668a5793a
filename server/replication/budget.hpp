// How many bytes a client may be sent, and which entities get them when there are too few.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace riposte {

/// What a quiet time saves, up to a quarter of a second's worth, a busy one can spend.
class Budget {
 public:
  Budget(std::size_t bytes_a_second, int tick_rate)
      : income_(static_cast<std::int64_t>(bytes_a_second) / tick_rate),
        most_(std::max(static_cast<std::int64_t>(bytes_a_second) / 4, income_)) {}

  /// Once for each update. Gives the bytes that it may take.
  std::size_t earn() {
    saved_ = std::min(saved_ + income_, most_);
    return static_cast<std::size_t>(std::max<std::int64_t>(saved_, 0));
  }
  /// What must be sent is sent whatever it costs, so this can leave a debt.
  void spend(std::size_t bytes) {
    saved_ = std::max(saved_ - static_cast<std::int64_t>(bytes), -most_);
  }

 private:
  std::int64_t income_;
  std::int64_t most_;
  std::int64_t saved_ = most_;
};

/// One entity's delta, which wants a place in an update.
struct Bid {
  std::uint32_t place = 0;  ///< Among those in sight.
  std::size_t bytes = 0;
  std::uint32_t waited = 0;  ///< Updates that have gone without it.
  float distance = 0;        ///< In metres.
  bool in_reach = false;     ///< Of the player's skills, or the player of its own.
  bool changed = false;      ///< It has appeared, or done more than move.
  bool granted = false;
};

/// Those in reach come first. A share is kept for the rest, among whom the near and the changed
/// come first, and a bid grows as it waits. The top one of those is granted whatever its size, so
/// none starves.
void ration(std::span<Bid> bids, std::size_t bytes);

}  // namespace riposte
