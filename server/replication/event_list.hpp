// Gathers the events that one client may be told of, from the lists of those whom it sees.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "replication/event_index.hpp"

namespace riposte {

class EventList {
 public:
  /// This thread's, which keeps its memory from one client to the next.
  static EventList& scratch() {
    static thread_local EventList list;
    list.size_ = 0;
    return list;
  }

  void add(std::uint32_t place) {
    *room(1) = place;
    ++size_;
  }
  /// One of an `EventIndex`'s lists by entity. Most are short, and of no foreseeable length.
  void add_filed(EventIndex::List filed) {
    std::uint32_t* end = room(filed.size() + EventIndex::readable);
    std::memcpy(end, filed.data(), EventIndex::readable * sizeof *end);
    if (filed.size() > EventIndex::readable) std::ranges::copy(filed, end);
    size_ += filed.size();
  }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Each once, in order. They are all under `bound`.
  EventIndex::List sorted(std::size_t bound) {
    const std::span<std::uint32_t> all(places_.data(), size_);
    const std::size_t words = (bound / 64) + 1;
    if (words > 2 * size_) {
      if (!std::ranges::is_sorted(all)) std::ranges::sort(all);
      return {all.begin(), std::ranges::unique(all).begin()};
    }
    if (bits_.size() < words) bits_.resize(words);
    for (const std::uint32_t place : all) bits_[place / 64] |= std::uint64_t{1} << (place % 64);
    auto end = all.begin();
    for (std::uint32_t word = 0; word < words; ++word) {
      for (std::uint64_t bits = std::exchange(bits_[word], 0); bits != 0; bits &= bits - 1)
        *end++ = (word * 64) + static_cast<std::uint32_t>(std::countr_zero(bits));
    }
    return {all.begin(), end};
  }

 private:
  std::uint32_t* room(std::size_t count) {
    if (size_ + count > places_.size()) places_.resize(2 * (size_ + count));
    return &places_[size_];
  }

  std::vector<std::uint32_t> places_;
  std::size_t size_ = 0;
  std::vector<std::uint64_t> bits_;  ///< All 0 between calls.
};

}  // namespace riposte
