// Things in order of their rising numbers, each of which stays where it is in memory.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "base/working_set.hpp"

namespace riposte {

template <class Number, class Thing>
class OrderedTable {
 public:
  /// Its number is above all the others.
  Thing& add(Number number, Thing thing) {
    return *rows_.emplace_back(Row{number, std::make_unique<Thing>(std::move(thing))}).thing;
  }
  void remove(Number number) { rows_.erase(place_of(number)); }

  /// Null if there is none. It is quickest when they are found in order, and only one thread can
  /// call it.
  [[nodiscard]] Thing* find(Number number) const {
    if (next_ >= size() || rows_[next_].number != number)
      next_ = static_cast<std::size_t>(place_of(number) - rows_.begin());
    if (next_ == size() || rows_[next_].number != number) return nullptr;
    prefetch_after(next_);
    return rows_[next_++].thing.get();
  }
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  Thing& operator[](std::size_t place) const { return *rows_[place].thing; }

  void list_memory(WorkingSet& set) const {
    set.add_all(rows_);
    for (const Row& row : rows_) set.add(row.thing.get());
  }

  /// `visit` can remove the one that it is given.
  void for_each(const auto& visit) {
    for (std::size_t place = 0; place < size();) {
      prefetch_after(place);
      const Number number = rows_[place].number;
      visit((*this)[place]);
      if (place < size() && rows_[place].number == number) ++place;
    }
  }

 private:
  struct Row {
    Number number;
    std::unique_ptr<Thing> thing;
  };

  [[nodiscard]] auto place_of(Number number) const {
    return std::ranges::lower_bound(rows_, number, {}, &Row::number);
  }

  void prefetch_after(std::size_t place) const {
    if (place + 4 < size()) prefetch(&(*this)[place + 4]);
    if (place + 2 < size()) (*this)[place + 2].prefetch_parts();
  }

  std::vector<Row> rows_;
  mutable std::size_t next_ = 0;  ///< After the last that was found.
};

}  // namespace riposte
