// The last few large entries that backends are paging through, so that each is decoded once and not
// for every page. Any thread can call it.
#pragma once

#include <algorithm>
#include <deque>
#include <mutex>

#include "results/result.hpp"

namespace riposte {

class ResultCache {
 public:
  using Held = std::shared_ptr<const NumberedResults>;

  /// Null unless it holds that result.
  [[nodiscard]] Held find(const std::string& instance, std::uint64_t sequence) const {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(held_, [&](const Held& results) {
      return results->first() <= sequence && sequence < results->end() &&
             results->origin().instance == instance;
    });
    return found == held_.end() ? nullptr : *found;
  }

  void add(const Held& results) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::count(held_, results) > 0) return;
    std::size_t total = results->size();
    for (const Held& other : held_) total += other->size();
    for (; total > most_results && !held_.empty(); held_.pop_front())
      total -= held_.front()->size();
    held_.push_back(results);
  }

  void remove(const Held& results) {
    const std::scoped_lock lock(mutex_);
    std::erase(held_, results);
  }

 private:
  /// The latest entry stays, however large it is.
  static constexpr std::size_t most_results = 1'000'000;

  mutable std::mutex mutex_;
  std::deque<Held> held_;  ///< Oldest first.
};

}  // namespace riposte
