// What this process takes of its machine.
#pragma once

#include <cstdint>

namespace riposte::metrics {

struct Usage {
  double cpu_seconds = 0;
  std::uint64_t resident_bytes = 0;
  std::uint64_t descriptors = 0;
  std::uint64_t max_descriptors = 0;
};

/// What it cannot read is left at 0.
Usage read_usage();

/// The least of the machine's memory, its container's limit and its own.
std::uint64_t usable_memory();

}  // namespace riposte::metrics
