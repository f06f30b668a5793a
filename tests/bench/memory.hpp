// What this process takes from the heap.
#pragma once

#include <cstddef>
#include <cstdint>

namespace riposte::bench {

/// By `new`, on the calling thread.
std::uint64_t allocations();
/// In use, on all threads.
std::size_t heap_bytes();

}  // namespace riposte::bench
