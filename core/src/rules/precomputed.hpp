// Values that follow from a few formulas, worked out once for each rank where no attribute matters.
#pragma once

#include <algorithm>
#include <vector>

#include "rules/numbers.hpp"

namespace riposte {

template <class Value>
class Precomputed {
 public:
  Precomputed() = default;
  /// `work_out(numbers)` must read no formulas but those.
  Precomputed(const std::vector<const Formula*>& formulas, const Game& game, const auto& work_out) {
    std::size_t ranks = 1;
    for (const Formula* formula : formulas) {
      if (!formula->ratios.empty()) return;
      ranks = std::max(ranks, formula->base.size());
    }
    for (int rank = 1; index_of(rank) <= ranks; ++rank)
      by_rank_.push_back(work_out(Numbers{game, rank}));
  }

  /// Null if it has to be worked out for these numbers.
  [[nodiscard]] const Value* find(const Numbers& numbers) const {
    if (by_rank_.empty() || numbers.pace != 1) return nullptr;
    return &by_rank_[std::min(index_of(std::max(numbers.rank, 1)), by_rank_.size()) - 1];
  }

 private:
  std::vector<Value> by_rank_;
};

}  // namespace riposte
