// How many more messages a client may send.
#pragma once

#include <algorithm>
#include <chrono>

#include "ops/limits.hpp"

namespace riposte {

class TokenBucket {
 public:
  [[nodiscard]] bool spend() { return --left_ >= 0; }

  /// A long gap is the server's own stall. What the client sent meanwhile is still to be read, so
  /// it earns more than a burst, and the excess then drains away.
  void earn(std::chrono::duration<double> gap) {
    const double earned = gap.count() * max_messages_per_second;
    const double most =
        gap > stall ? left_ + earned : std::max<double>(left_ - earned, max_message_burst);
    left_ = std::min(left_ + earned, most);
  }

 private:
  static constexpr std::chrono::milliseconds stall{1100};  // Longer than the longest tick.

  double left_ = max_message_burst;
};

}  // namespace riposte
