#include "bench/memory.hpp"

#include <malloc.h>

#include <cstdlib>
#include <new>

namespace riposte::bench {
namespace {

thread_local std::uint64_t allocation_count = 0;

}  // namespace

std::uint64_t allocations() { return allocation_count; }

std::size_t heap_bytes() {
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace riposte::bench

// Out of line, or GCC takes `free` for a mismatch.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++riposte::bench::allocation_count;
  if (void* memory = std::malloc(size == 0 ? 1 : size)) return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  ++riposte::bench::allocation_count;
  if (void* memory = memalign(static_cast<std::size_t>(alignment), size)) return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/,
                                       std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}
