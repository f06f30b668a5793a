// Things in order of their rising numbers, each of which stays where it is in memory.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "common/prefetch.hpp"

namespace riposte {

template <class Number, class Thing>
class Ranks {
 public:
  /// Its number is above all the others.
  Thing& add(Number number, Thing thing) {
    return *ranks_.emplace_back(Rank{number, std::make_unique<Thing>(std::move(thing))}).thing;
  }
  void remove(Number number) { ranks_.erase(place_of(number)); }

  /// Null if there is none.
  [[nodiscard]] Thing* find(Number number) const {
    const auto found = place_of(number);
    return found != ranks_.end() && found->number == number ? found->thing.get() : nullptr;
  }
  [[nodiscard]] std::size_t size() const { return ranks_.size(); }
  Thing& operator[](std::size_t place) const { return *ranks_[place].thing; }

  /// `visit` can remove the one that it is given.
  void for_each(const auto& visit) {
    constexpr std::size_t ahead = 4;
    for (std::size_t place = 0; place < size();) {
      if (place + ahead < size()) prefetch(&(*this)[place + ahead]);
      const Number number = ranks_[place].number;
      visit((*this)[place]);
      if (place < size() && ranks_[place].number == number) ++place;
    }
  }

 private:
  struct Rank {
    Number number;
    std::unique_ptr<Thing> thing;
  };

  [[nodiscard]] auto place_of(Number number) const {
    return std::ranges::lower_bound(ranks_, number, {}, &Rank::number);
  }

  std::vector<Rank> ranks_;
};

}  // namespace riposte
