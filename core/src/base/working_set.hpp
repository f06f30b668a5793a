// The memory that some work will read, listed ahead of time.
//
// Between two ticks, other work pushes a room out of the caches. Following its pointers then waits
// for memory once for each, while a list of addresses can be loaded many at a time.
#pragma once

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/prefetch.hpp"

namespace riposte {

class WorkingSet {
 public:
  void clear() {
    size_ = 0;
    next_ = 0;
  }

  template <class Value>
  void add(const Value* values, std::size_t count = 1) {
    if (size_ == ranges_.size()) [[unlikely]]
      grow();
    ranges_[size_] = {reinterpret_cast<const char*>(values), count * sizeof *values};
    size_ += count > 0 ? 1 : 0;
  }
  template <std::ranges::contiguous_range... Lists>
  void add_all(const Lists&... lists) {
    (add(std::ranges::data(lists), std::ranges::size(lists)), ...);
  }

  /// Starts to load the next few lines, in the order in which they were added. A processor drops
  /// requests beyond those that it can track, so there should be other work between two calls. The
  /// memory may have been freed since.
  void prefetch_more() {
    std::size_t lines = 0;
    for (; next_ < size_ && lines < lines_at_once; ++next_) {
      Range& range = ranges_[next_];
      prefetch_lines(&range, 1, 4 * cache_line);
      if (const std::size_t most = (lines_at_once - lines + 1) * cache_line; range.size > most) {
        prefetch(range.first, most - cache_line);
        range = {range.first + most - cache_line, range.size - (most - cache_line)};
        return;
      }
      prefetch(range.first, range.size);
      lines += (range.size / cache_line) + 1;
    }
  }

  /// Reads all of it now, which is quick for long ranges. None of it may have been freed.
  void load() const {
    for (const auto [first, size] : std::span(ranges_).first(size_)) {
      for (std::size_t offset = 0; offset < size; offset += cache_line) {
        [[maybe_unused]] const char byte = *static_cast<const volatile char*>(first + offset);
      }
    }
  }

 private:
  static constexpr std::size_t lines_at_once = 16;

  struct Range {
    const char* first = nullptr;
    std::size_t size = 0;
  };

  [[gnu::noinline]] void grow() { ranges_.resize((2 * size_) + 16); }

  std::vector<Range> ranges_;
  std::size_t size_ = 0;  ///< Of those.
  std::size_t next_ = 0;
};

}  // namespace riposte
