// Groups values by slot with a counting sort, whose cost follows the values and not the world.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/prefetch.hpp"
#include "base/simd_buffer.hpp"
#include "state/slot_set.hpp"

namespace riposte {

template <class Value>
class SlotBuckets {
 public:
  /// `slot_of(value)` is below `slot_count`. Each bucket keeps its values in the order given.
  void fill(std::span<const Value> values, std::size_t slot_count, const auto& slot_of) {
    for (const Slot slot : slots_) ranges_[slot] = {};
    slots_.clear();
    used_.clear();
    if (ranges_.size() < slot_count) {
      ranges_.resize(slot_count);
      used_.resize(slot_count);
    }
    for (const Value& value : values) {
      const Slot slot = slot_of(value);
      ++ranges_[slot].end;
      used_.insert(slot);
    }
    for (std::uint32_t next = 0; const Slot slot : used_) {
      slots_.push_back(slot);
      const std::uint32_t count = ranges_[slot].end;
      ranges_[slot] = {next, next};
      next += count;
    }
    Value* const sorted = sorted_.reset(values.size());
    run_pipeline<16>(
        values, [&](const Value& value) { prefetch_line(&sorted[ranges_[slot_of(value)].end]); },
        [&](const Value& value) { sorted[ranges_[slot_of(value)].end++] = value; });
  }

  /// Those that have any values, in order.
  [[nodiscard]] std::span<const Slot> slots() const { return slots_; }
  [[nodiscard]] bool contains(Slot slot) const { return used_.contains(slot); }
  /// In order of slot.
  [[nodiscard]] std::span<Value> all() { return sorted_; }
  std::span<Value> operator[](Slot slot) {
    return {sorted_.data() + ranges_[slot].begin, sorted_.data() + ranges_[slot].end};
  }
  std::span<const Value> operator[](Slot slot) const {
    return {sorted_.data() + ranges_[slot].begin, sorted_.data() + ranges_[slot].end};
  }

 private:
  struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  SlotSet used_;
  SimdBuffer<Slot> slots_;     ///< The same, as a list.
  std::vector<Range> ranges_;  ///< In `sorted_`, by slot.
  SimdBuffer<Value> sorted_;
};

}  // namespace riposte
