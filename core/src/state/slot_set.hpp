// A set of slots that is walked in order, at a cost that follows its size and not the world's.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>
#include <vector>

#include "base/working_set.hpp"
#include "state/entity.hpp"

namespace riposte {

/// It can change during a walk, which sees whatever is then ahead of it.
class SlotSet {
 public:
  class Iterator {
   public:
    explicit Iterator(const SlotSet& set) : set_(&set), slot_(set.first_from_word(0)) {}

    Slot operator*() const { return slot_; }
    Iterator& operator++() {
      slot_ = set_->first_after(slot_);
      return *this;
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return slot_ == past_end; }

   private:
    const SlotSet* set_;
    Slot slot_;
  };

  [[nodiscard]] Iterator begin() const { return Iterator(*this); }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }
  [[nodiscard]] bool contains(SlotRef at) const {
    return (words_[at.slot / word_bits] & mask_of(at.slot)) != 0;
  }

  void insert(SlotRef at) {
    const Slot word = at.slot / word_bits;
    words_[word] |= mask_of(at.slot);
    used_[word / word_bits] |= mask_of(word);
  }
  void erase(SlotRef at) {
    const Slot word = at.slot / word_bits;
    words_[word] &= ~mask_of(at.slot);
    if (words_[word] == 0) used_[word / word_bits] &= ~mask_of(word);
  }
  void clear() {
    for (Slot slot = first_from_word(0); slot != past_end;
         slot = first_from_word((slot / word_bits) + 1))
      words_[slot / word_bits] = 0;
    std::ranges::fill(used_, 0);
  }

  /// It only grows.
  void resize(std::size_t slots) {
    words_.resize((slots / word_bits) + 1);
    used_.resize((words_.size() / word_bits) + 1);
  }
  void reset(Slot slot) { erase(slot); }
  void list_memory(WorkingSet& set) const { set.add_all(used_, words_); }

 private:
  static constexpr Slot word_bits = 64;
  static constexpr Slot past_end = UINT32_MAX;

  static std::uint64_t mask_of(Slot index) { return std::uint64_t{1} << (index % word_bits); }
  static Slot lowest(std::uint64_t bits) { return static_cast<Slot>(std::countr_zero(bits)); }

  [[nodiscard]] Slot first_after(Slot slot) const {
    const std::uint64_t later = words_[slot / word_bits] >> (slot % word_bits) >> 1U;
    return later != 0 ? slot + 1 + lowest(later) : first_from_word((slot / word_bits) + 1);
  }

  [[nodiscard]] Slot first_from_word(Slot first) const {
    std::uint64_t wanted = ~(mask_of(first) - 1);
    for (Slot group = first / word_bits; group < used_.size(); ++group, wanted = UINT64_MAX) {
      if ((used_[group] & wanted) == 0) continue;
      const Slot word = (group * word_bits) + lowest(used_[group] & wanted);
      return (word * word_bits) + lowest(words_[word]);
    }
    return past_end;
  }

  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> used_;  ///< A bit for each word that is not zero.
};

}  // namespace riposte
