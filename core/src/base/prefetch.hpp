// A large room waits on memory more than on anything else. Asking early lets the waits overlap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace riposte {

inline constexpr std::size_t cache_line = 64;

/// Starts to load the cache line at that address.
inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // Or GCC finds that it does nothing, and drops the call.
}

/// Starts to load every cache line of those values.
template <class Value>
void prefetch(const Value* values, std::size_t count = 1) {
  if (count == 0) return;
  const auto* first = reinterpret_cast<const char*>(values);
  const std::size_t last = (count * sizeof(Value)) - 1;
  for (std::size_t offset = 0; offset < last; offset += cache_line) prefetch_line(first + offset);
  prefetch_line(first + last);
}

template <class Value>
void prefetch(const std::vector<Value>& values) {
  prefetch(values.data(), values.size());
}

/// Starts to load that many lines, from `offset` bytes past an address. They may lie outside its
/// object.
inline void prefetch_lines(const void* address, std::size_t lines, std::size_t offset = 0) {
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(address) + offset;
  for (std::size_t line = 0; line < lines; ++line) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved past its array
    prefetch_line(reinterpret_cast<const void*>(first + (line * cache_line)));
  }
}

/// Starts to load the memory that a growing array will soon write.
inline void prefetch_beyond(const void* end, std::size_t lines = 1) {
  prefetch_lines(end, lines, 1024);
}

/// Gives each item to each stage, in order. A stage runs `lead` items ahead of the next, so what it
/// prefetches has come by the time that one reads it.
template <std::size_t lead, class Item>
void run_pipeline(std::span<Item> items, const auto&... stages) {
  for (std::size_t front = 0; front < items.size() + (lead * (sizeof...(stages) - 1)); ++front) {
    std::size_t index = front;  // It wraps round below 0, and is then past the end.
    ((index < items.size() ? stages(items[index]) : void(), index -= lead), ...);
  }
}

}  // namespace riposte
