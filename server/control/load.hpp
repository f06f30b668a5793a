// How much of its time a room has lately needed.
#pragma once

#include <algorithm>
#include <chrono>

namespace riposte {

/// Each is a share of the room's time, over about the last second.
struct Load {
  double working = 0;
  double waiting = 0;  ///< For a thread, once a tick was due.

  void note_tick(std::chrono::nanoseconds worked, std::chrono::nanoseconds waited, int tick_rate) {
    const auto blend = [&](double& share, std::chrono::duration<double> time) {
      // One stall is no overload.
      share += (std::min(time.count() * tick_rate, 2.0) - share) / std::max(tick_rate, 8);
    };
    blend(working, worked);
    blend(waiting, waited);
  }
};

}  // namespace riposte
