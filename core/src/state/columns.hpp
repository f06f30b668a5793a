// The three ways to keep something for each slot. Each is indexed by an entity or by its slot.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/copy_on_write.hpp"
#include "base/working_set.hpp"
#include "state/entity.hpp"

namespace riposte {

/// One small value for each slot, side by side.
template <class Value>
class SlotColumn {
 public:
  Value& operator[](SlotRef at) { return values_[at.slot]; }
  const Value& operator[](SlotRef at) const { return values_[at.slot]; }
  [[nodiscard]] std::span<Value> all() { return values_; }
  [[nodiscard]] std::span<const Value> all() const { return values_; }

  void resize(std::size_t slots) { values_.resize(slots); }
  void reset(Slot slot) { values_[slot] = {}; }
  void list_memory(WorkingSet& set) const { set.add_all(values_); }

 private:
  std::vector<Value> values_;
};

/// The same number of values for each slot, which the game decides.
template <class Value>
class SlotRows {
 public:
  explicit SlotRows(std::size_t width) : width_(width) {}

  std::span<Value> operator[](SlotRef at) { return {values_.data() + (at.slot * width_), width_}; }
  std::span<const Value> operator[](SlotRef at) const {
    return {values_.data() + (at.slot * width_), width_};
  }

  void resize(std::size_t slots) { values_.resize(slots * width_); }
  void reset(Slot slot) { std::ranges::fill((*this)[slot], Value{}); }
  void list_memory(WorkingSet& set) const { set.add_all(values_); }

 private:
  std::size_t width_;
  std::vector<Value> values_;
};

/// A large value for each slot that needs one. A checkpoint shares these with its world, and the
/// hash looks only at those that have been edited.
template <class Value>
class ComponentPool {
 public:
  const Value& operator[](SlotRef at) const { return *values_[at.slot]; }
  /// It stops sharing the value, so that the reference also shows a later edit. One that was taken
  /// before the slot's first edit does not.
  const Value& operator[](SlotRef at) {
    CopyOnWrite<Value>& value = values_[at.slot];
    return value.shared() ? value.edit() : *value;
  }
  Value& edit(SlotRef at) {
    ++revisions_[at.slot];
    return values_[at.slot].edit();
  }

  /// By slot. Each rises with every edit and reset.
  [[nodiscard]] std::span<const std::uint64_t> revisions() const { return revisions_; }
  void prefetch_index(SlotRef at) const {
    prefetch_line(&values_[at.slot]);
    prefetch_line(&revisions_[at.slot]);
  }
  /// That many bytes from the start of its value.
  void prefetch(SlotRef at, std::size_t bytes = sizeof(Value)) const {
    const auto memory = values_[at.slot].memory(bytes);
    riposte::prefetch(memory.data(), memory.size());
  }
  void list_memory(WorkingSet& set, SlotRef at, std::size_t bytes) const {
    set.add_all(values_[at.slot].memory(bytes));
  }
  /// Without the values.
  void list_memory(WorkingSet& set) const { set.add_all(values_, revisions_); }

  void resize(std::size_t slots) {
    values_.resize(slots);
    revisions_.resize(slots);
  }
  void reset(Slot slot) {
    values_[slot] = {};
    ++revisions_[slot];
  }

 private:
  std::vector<CopyOnWrite<Value>> values_;
  std::vector<std::uint64_t> revisions_;
};

}  // namespace riposte
