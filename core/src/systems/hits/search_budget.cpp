#include "systems/hits/search_budget.hpp"

namespace riposte {
namespace {

// Both are for each of the game's `max_hits`.
constexpr std::int64_t unrationed_tests = 16;
constexpr std::size_t rationed_finds = 4;

constexpr std::int64_t least_ration = 8192;

}  // namespace

void SearchBudget::begin_tick(std::optional<int> max_hits) {
  max_hits_ = static_cast<std::size_t>(max_hits.value_or(0));
  left_ = max_hits ? unrationed_tests * *max_hits : INT64_MAX;
  uncounted_.clear();
  most_uncounted_ = 0;
}

void SearchBudget::begin_round(std::size_t sources) {
  share_ = std::max(rationed_finds * max_hits_ / (sources + 1), few_colliders);
  ration_ = std::max(2 * tests_per_find * static_cast<std::int64_t>(share_), least_ration);
}

std::int64_t SearchBudget::left() {
  for (const auto& [grid, bounds] : uncounted_) {
    if (const std::size_t count = grid->count_touching(bounds); count > few_colliders)
      left_ -= static_cast<std::int64_t>(count);
  }
  uncounted_.clear();
  most_uncounted_ = 0;
  return left_;
}

void SearchBudget::charge(std::int64_t tests) {
  (rationed() ? ration_left_ : left_) -= tests;
  if (left_ < most_uncounted_) left_ = left();
}

}  // namespace riposte
