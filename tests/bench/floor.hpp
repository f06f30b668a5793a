// A bare server that makes the reads and writes of a real one, and does nothing else.
#pragma once

#include <chrono>
#include <cstddef>

#include "bench/callers.hpp"

namespace riposte::bench {

/// What each client sends and is sent on each tick.
struct Traffic {
  Load load;
  bool udp = false;
  std::size_t bytes_up = 0;
  std::size_t bytes_down = 0;
};

/// The CPU time that it takes for that many ticks.
std::chrono::duration<double> measure_floor(const Traffic& traffic, int seconds);

}  // namespace riposte::bench
