// Things in order of their rising numbers, each of which stays where it is in memory.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "base/prefetch.hpp"

namespace riposte {

template <class Number, class Thing>
class OrderedTable {
 public:
  /// Its number is above all the others.
  Thing& add(Number number, Thing thing) {
    return *rows_.emplace_back(Row{number, std::make_unique<Thing>(std::move(thing))}).thing;
  }
  void remove(Number number) { rows_.erase(place_of(number)); }

  /// Null if there is none.
  [[nodiscard]] Thing* find(Number number) const {
    const auto found = place_of(number);
    return found != rows_.end() && found->number == number ? found->thing.get() : nullptr;
  }
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  Thing& operator[](std::size_t place) const { return *rows_[place].thing; }

  /// `visit` can remove the one that it is given.
  void for_each(const auto& visit) {
    constexpr std::size_t ahead = 4;
    for (std::size_t place = 0; place < size();) {
      if (place + ahead < size()) prefetch(&(*this)[place + ahead]);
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

  std::vector<Row> rows_;
};

}  // namespace riposte
