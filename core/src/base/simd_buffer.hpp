// A growing array that SIMD code can write whole vectors into, past its end.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/max_lanes.hpp"

namespace riposte {

/// Unlike a vector, it does not fill the values that it grows by, and it never shrinks.
template <class T>
class SimdBuffer {
 public:
  SimdBuffer() = default;
  // Not copyable, and a move keeps the values where they are, so pointers to them stay good.
  SimdBuffer(SimdBuffer&&) noexcept = default;
  SimdBuffer& operator=(SimdBuffer&&) noexcept = default;
  ~SimdBuffer() = default;

  /// Room for `count` more values and a vector past them. `keep_until` says how many were written.
  T* make_room(std::size_t count) {
    const std::size_t needed = size_ + count + max_lanes;
    if (needed > storage_.size()) [[unlikely]]
      grow(needed);
    return storage_.data() + size_;
  }
  void keep_until(const T* end) { size_ = static_cast<std::size_t>(end - storage_.data()); }

  void clear() { size_ = 0; }
  /// Leaves the values unspecified.
  T* reset(std::size_t count) {
    clear();
    make_room(count);
    size_ = count;
    return data();
  }
  void push_back(T value) {
    *make_room(1) = value;
    ++size_;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* data() { return storage_.data(); }
  [[nodiscard]] const T* data() const { return storage_.data(); }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] T* end() { return data() + size_; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size_; }
  T& operator[](std::size_t index) { return storage_[index]; }
  const T& operator[](std::size_t index) const { return storage_[index]; }

 private:
  [[gnu::noinline]] void grow(std::size_t needed) {
    storage_.reserve(needed + (needed / 4));  // Or `resize` would double it.
    storage_.resize(storage_.capacity());
  }

  std::vector<T> storage_;
  std::size_t size_ = 0;
};

}  // namespace riposte
