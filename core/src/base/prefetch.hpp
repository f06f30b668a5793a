// A large room waits on memory more than on anything else. Asking early lets the waits overlap.
#pragma once

#include <cstddef>
#include <vector>

namespace riposte {

/// Starts to load the cache line at that address.
inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // Or GCC finds that it does nothing, and drops the call.
}

/// Starts to load every cache line of those values.
template <class Value>
void prefetch(const Value* values, std::size_t count = 1) {
  constexpr std::size_t line = 64;
  if (count == 0) return;
  const auto* first = reinterpret_cast<const char*>(values);
  const std::size_t last = (count * sizeof(Value)) - 1;
  for (std::size_t offset = 0; offset < last; offset += line) prefetch_line(first + offset);
  prefetch_line(first + last);
}

template <class Value>
void prefetch(const std::vector<Value>& values) {
  prefetch(values.data(), values.size());
}

}  // namespace riposte
